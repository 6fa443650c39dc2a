/* Writes a new function from structured code: loops, branches and variables
   that can be assigned to again and again.

     function_builder out ("loops", void_type_node, { index_type () }, where);
     tree total = out.variable (index_type ());
     out.store (total, index_constant (0));
     out.count (index_constant (1), out.parameter (0), index_constant (1),
                loop_kind::plain, [&] (tree i) {
                  out.store (total, out.sum (out.assign (total), i));
                });
     add_function (out.finish ());

   The caller never sees a block or a PHI.  It must only not use a value outside
   the branch or loop that computed it; a variable carries it out.  */

#pragma once

#include "support/gimple-builder.h"

#include "loops/schedule/code.h"

namespace peepx::loops
{

/* Two accesses in one dependence clique that have different bases do not
   overlap, for GCC's alias analysis.  Clique 1 is kept for `restrict'.  */
constexpr unsigned short array_clique = 2;

/* Counters, bounds and subscripts have this signed type, as wide as a pointer.
   The scheduler has shown that they do not overflow it.  */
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

/* From its construction until `finish', the new function is the current one.
   Builders may nest.  */
class function_builder : public gimple_builder
{
public:
  using body = std::function<void ()>;

  /* See declare_function; the model is the current function.  */
  function_builder (const char *suffix, tree result_type,
                    const std::vector<tree> &types, location_t where);
  function_builder (const function_builder &) = delete;
  function_builder &operator= (const function_builder &) = delete;

  /* Ends the function, returning RESULT, and makes the former one current
     again. GCC compiles it only if it is then given to add_function.  */
  tree finish (tree result = NULL_TREE);

  /* Gives later statements the line of WHERE, unless that is unknown.  */
  void move_to (location_t where);

  tree parameter (unsigned position);
  /* It is written with `store' and read with `assign', and is no operand.  */
  tree variable (tree type);
  /* The address of BYTES new bytes of stack, aligned to ALIGNMENT bytes.  */
  tree stack_buffer (unsigned bytes, unsigned alignment);

  /* Control flow.  */

  /* If CONDITION is a constant, only the arm that it picks is written.  */
  void branch (tree condition, const body &then, const body &otherwise = {},
               profile_probability taken = profile_probability::likely ());
  /* Runs EACH once, and again for as long as it returns at most LAST.  LANES,
     if not 0, is how many iterations the vectorizer should take at once.  */
  void repeat (loop_kind kind, tree last, const std::function<tree ()> &each,
               unsigned lanes = 0);
  /* Runs EACH for FIRST, FIRST + STEP and so on, up to and including LAST.  If
     there are any, BEFORE runs first.  */
  void count (tree first, tree last, tree step, loop_kind kind,
              const std::function<void (tree)> &each, const body &before = {},
              unsigned lanes = 0);
  /* Keeps every access to memory on its side of the present place.  */
  void barrier ();
  /* Keeps GCC from vectorizing the loops around the present place.  */
  void keep_loops_scalar ();

  /* Arithmetic in the index type, in arithmetic.cc.  */

  /* A divisor must be positive.  No division calls libgcc.  */
  tree arithmetic (tree_code code, tree a, tree b);
  tree sum (tree a, tree b) { return arithmetic (PLUS_EXPR, a, b); }
  tree sum (tree a, std::int64_t b) { return sum (a, index_constant (b)); }
  tree difference (tree a, tree b) { return arithmetic (MINUS_EXPR, a, b); }
  tree scale (tree a, std::int64_t factor);
  /* The quotient rounded up, but at least 1.  */
  tree divide_up (tree dividend, tree divisor);
  tree select (tree condition, tree then, tree otherwise);

  /* Conditions, of a boolean type.  The operands may have any type.  */
  tree compare (tree_code code, tree a, tree b);
  tree both (tree a, tree b);

private:
  /* GCC finds the loops only when the function is finished.  Until then, this
     is what it is to be told of each.  */
  struct loop_note
  {
    basic_block header;
    loop_kind kind;
    unsigned lanes;
    /* Its body is still being written.  */
    bool is_open = true;
    bool is_scalar = false;
  };

  basic_block new_block ();
  void annotate_loops ();
  tree divide_bit_by_bit (tree_code code, tree dividend, tree divisor);

  tree m_decl;
  std::vector<tree> m_parameters;
  std::vector<loop_note> m_loops;
};

/* The TYPE at BYTES_ON past ADDRESS, in memory of the generated code's own. GCC
   is told that it overlaps no array of the source.  */
tree buffer_memory (tree address, tree type, int bytes_on = 0);

} // namespace peepx::loops
