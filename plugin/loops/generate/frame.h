/* The values that generated code works with, and the GIMPLE for expressions
   over them.  */

#pragma once

#include "loops/generate/builder.h"
#include "loops/schedule/plan.h"
#include "loops/scop-trees.h"

namespace peepx::loops
{

/* What one function knows.  A value that is not known is null.  */
struct bindings
{
  std::vector<tree> symbols;
  /* By array: the address of its first cell, in memory or in scratch.  */
  std::vector<tree> bases;
  std::vector<std::vector<tree>> strides;
  /* By array: the value of a temporary on entry.  */
  std::vector<tree> temporaries;
  /* What stands here for each of scop::invariants.  */
  std::vector<tree> invariants;

  /* The values that another function would have to be given.  */
  std::vector<tree *> to_pass ();
};

class frame
{
public:
  /* SLOT is the address of the pool's slot that the function holds, or null if
     its buffers are on the stack.  THREAD_FUNCTIONS collects the functions that
     are made for teams of threads.  */
  frame (const scop &scop, const scop_trees &trees, const plan &plan,
         function_builder &out, bindings known, tree slot,
         std::vector<tree> &thread_functions);

  tree index (const index_expr &e);
  tree condition (const index_expr &e);
  /* Arithmetic in the index type.  */
  tree add (tree a, tree b) { return arithmetic (PLUS_EXPR, a, b); }
  tree add (tree a, std::int64_t b) { return add (a, index_constant (b)); }
  tree subtract (tree a, tree b) { return arithmetic (MINUS_EXPR, a, b); }
  tree scale (tree a, std::int64_t factor);
  tree arithmetic (tree_code code, tree a, tree b);
  tree compare (tree_code code, tree a, tree b);
  tree both (tree a, tree b);

  /* These take the coordinates from the symbols.  */

  tree address (const cell &place);
  /* The cells from ADDRESS on, of the array of PLACE, as a TYPE.  */
  tree memory (const cell &place, tree address, tree type, int bytes_on = 0);
  /* The value of node ONE of WHAT, given those of its operands.  */
  tree evaluate (const assignment &what, const node &one,
                 const std::vector<tree> &operands);
  /* GIVEN has the values of the reads that are done already, and else nulls. */
  void run (const assignment &what, const std::vector<tree> &given = {});
  tree load (const cell &place) { return out.read (place_of (place)); }

  /* The addresses of this function's buffers.  */
  tree panel ();
  tree scratch ();
  /* Room for the BYTES that the sums of one tile take.  */
  tree staging (unsigned bytes);
  /* The bindings, with the present values of temporaries.  */
  bindings snapshot ();

  const scop &model;
  const scop_trees &trees;
  const plan &schedule;
  function_builder &out;
  bindings known;
  tree slot;
  std::vector<tree> &thread_functions;

private:
  tree buffer (unsigned offset);
  tree divide_bit_by_bit (tree_code code, tree dividend, tree divisor);
  tree wrapping_index (const index_expr &e);
  tree place_of (const cell &place);

  std::vector<tree> m_variables;
  bool m_is_in_subscript = false;
  tree m_stack_buffers = NULL_TREE;
};

/* The TYPE at BYTES_ON past ADDRESS in a buffer of the generated function.  */
tree buffer_memory (tree address, tree type, int bytes_on = 0);

} // namespace peepx::loops
