/* Writes a new function in GIMPLE from structured code: loops, branches and
   assignable variables.  */

#pragma once

#include "support/gcc.h"

#include "loops/schedule/code.h"

namespace peepx::loops
{

/* Tells GCC that arrays do not overlap.  Clique 1 is kept for `restrict'.  */
constexpr unsigned short array_clique = 2;

/* While it lives, the new function is the current one.  Values are SSA names
   or constants; variables are touched only through read and write.  */
class function_builder
{
public:
  using body = std::function<void ()>;

  /* Starts a local function, named after the current one and compiled for the
     same target.  */
  function_builder (const char *suffix, tree result_type,
                    const std::vector<tree> &types, location_t where);
  function_builder (const function_builder &) = delete;
  function_builder &operator= (const function_builder &) = delete;

  /* Ends the function, and makes the former one current again.  GCC compiles
     it only if it is then given to add_function.  */
  tree finish (tree result = NULL_TREE);

  tree parameter (unsigned position);
  tree variable (tree type);
  tree read (tree place);
  void write (tree place, tree value);
  /* The address of BYTES new bytes of stack, aligned to ALIGNMENT bytes.  */
  tree stack_buffer (unsigned bytes, unsigned alignment);

  tree compute (tree_code code, tree type, tree a, tree b = NULL_TREE,
                tree c = NULL_TREE);
  /* An operation of the source, as it stands.  */
  tree apply (tree_code code, tree type, const std::vector<tree> &operands);
  tree convert (tree type, tree value);
  /* The atomic built-in function WHICH, on the 32 bits at ADDRESS.  Returns
     their former value, unless it is a plain store.  */
  tree atomic (built_in_function which, tree address, tree value,
               memmodel order);
  /* An asm that no access to memory moves across, with an OUTPUT variable or
     an INPUT value under CONSTRAINT.  */
  void assemble (const char *text, const std::string &constraint, tree output,
                 tree input);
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
  /* Runs EACH once, and again for as long as it returns at most LAST.  */
  void repeat (loop_kind kind, tree last, const std::function<tree ()> &each,
               unsigned lanes = 0);
  /* Keeps GCC from vectorizing the loops around the present place.  */
  void keep_loops_scalar ();
  /* Runs EACH for FIRST, FIRST + STEP and so on, up to and including LAST.
     If there are any, BEFORE runs first.  LANES, if not 0, is how many the
     vectorizer should take at once.  */
  void count (tree first, tree last, tree step, loop_kind kind,
              const std::function<void (tree)> &each, const body &before = {},
              unsigned lanes = 0);

  /* If WHERE is unknown, the present location stays.  */
  void set_location (location_t where);

private:
  struct loop_note
  {
    basic_block header;
    loop_kind kind;
    unsigned lanes;
    bool is_open = true, is_scalar = false;
  };

  void append (gimple_seq statements);
  basic_block new_block ();
  void annotate_loops ();
  tree without_nans (tree value, tree is_unordered);
  tree compare_quietly (tree_code code, tree type, tree a, tree b);

  tree m_decl;
  tree m_outer_decl;
  location_t m_location = DECL_SOURCE_LOCATION (current_function_decl);
  basic_block m_block;
  std::vector<tree> m_parameters;
  std::vector<loop_note> m_headers;
};

/* Whether FNDECL came from a function_builder.  */
bool is_generated (tree fndecl);

/* Has GCC compile FNDECL, which is finished, at the end of the unit.  */
void add_function (tree fndecl);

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
