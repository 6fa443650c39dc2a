/* Writes a new function in GIMPLE from structured code: loops, branches and
   assignable variables.  */

#pragma once

#include "support/gcc.h"

#include "loops/schedule/code.h"

namespace peepx::loops
{

/* While it lives, the new function is the current one.  Values are SSA names
   or constants; variables are touched only through read and write.  */
class function_builder
{
public:
  using body = std::function<void ()>;

  /* Starts a local function that returns nothing, named after the current
     one and compiled for the same target.  */
  function_builder (const char *suffix, const std::vector<tree> &types,
                    location_t where);
  function_builder (const function_builder &) = delete;
  function_builder &operator= (const function_builder &) = delete;

  /* Hands the function to GCC, and makes the former one current again.  */
  tree finish ();

  tree parameter (unsigned position);
  tree variable (tree type);
  tree read (tree place);
  void write (tree place, tree value);
  /* The address of BYTES new bytes of stack, aligned for any vector.  */
  tree stack_buffer (unsigned bytes);

  tree compute (tree_code code, tree type, tree a, tree b = NULL_TREE,
                tree c = NULL_TREE);
  /* An operation of the source, as it stands.  */
  tree apply (tree_code code, tree type, const std::vector<tree> &operands);
  tree convert (tree type, tree value);
  tree splat (tree vector_type, tree value);
  tree vector_from (tree vector_type, const std::vector<tree> &lanes);
  /* A vector with the lanes of LOW and then those of HIGH.  */
  tree join (tree low, tree high);
  /* The LANES of A and B, counting through both.  */
  tree shuffle (tree a, tree b, const std::vector<unsigned> &lanes);
  tree lane_of (tree vector, unsigned lane);
  tree offset (tree pointer, tree bytes);
  /* Adds STATEMENT, and returns its result if TYPE is not null.  */
  tree call (gcall *statement, tree type = NULL_TREE);

  enum class cache
  {
    first,
    second
  };
  /* ADDRESS need not be valid.  */
  void prefetch (tree address, cache level);

  void branch (tree condition, const body &then, const body &otherwise = {},
               profile_probability taken = profile_probability::likely ());
  /* Runs EACH for FIRST, FIRST + STEP and so on, up to and including LAST.
     If there are any, BEFORE runs first.  LANES, if not 0, is how many the
     vectorizer should take at once.  */
  void count (tree first, tree last, tree step, loop_kind kind,
              const std::function<void (tree)> &each, const body &before = {},
              unsigned lanes = 0);

  void set_location (location_t where) { m_location = where; }

private:
  struct loop_note
  {
    basic_block header;
    loop_kind kind;
    unsigned lanes;
  };

  void append (gimple_seq statements);
  basic_block new_block ();
  void annotate_loops ();

  tree m_decl;
  tree m_outer_decl;
  location_t m_location;
  basic_block m_block;
  std::vector<tree> m_parameters;
  std::vector<loop_note> m_headers;
};

/* Index arithmetic is done in this signed type, as wide as a pointer.  */
inline tree
index_type ()
{
  return signed_type_for (size_type_node);
}

inline tree
index_constant (std::int64_t value)
{
  return build_int_cst (index_type (), value);
}

} // namespace peepx::loops
