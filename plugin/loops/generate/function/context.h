/* What one generated function knows, and the GIMPLE for expressions over it.

   A plan speaks of symbols, arrays and invariants by number.  The context binds
   each number to a value of the function that is being written:

     plan                       bindings               GIMPLE
     A0[i + 1][j] = ...         bases[0]   = c         _1 = (i + 1) * pitch;
                                strides[0] = pitch, 4  _2 = _1 + j * 4;
                                symbols[0] = i         MEM[c + _2] = ...;
                                symbols[1] = j  */

#pragma once

#include "loops/generate/function/builder.h"
#include "loops/schedule/plan.h"
#include "loops/scop-trees.h"

namespace peepx::loops
{

/* A value that is not known is null.  */
struct bindings
{
  /* By symbol: coordinates, parameters, and the counters of enclosing loops. */
  std::vector<tree> symbols;
  /* By array: the address of its first cell, in memory or in scratch.  */
  std::vector<tree> bases;
  /* By array and dimension, in bytes.  */
  std::vector<std::vector<tree>> strides;
  /* By array: the value of a temporary on entry.  */
  std::vector<tree> temporaries;
  /* What stands here for each of scop::invariants.  */
  std::vector<tree> invariants;

  /* The values that another function would have to be given: all that are known
     and not constant.  Overwriting them with what it receives makes these the
     bindings of that function.  */
  std::vector<tree *> to_pass ();
};

/* How to divide on a machine that has no instruction for it.  */
enum class division
{
  /* For bounds, which the source did not compute.  */
  without_library,
  /* For subscripts, which divide only where the source's do, and often.  */
  as_in_source
};

class function_context
{
public:
  /* SLOT is the address of the pool's slot that the function holds, or null if
     its buffers are on the stack.  THREAD_FUNCTIONS collects the functions that
     are made for teams of threads.  */
  function_context (const scop &scop, const scop_trees &trees, const plan &plan,
                    function_builder &out, bindings given, tree slot,
                    std::vector<tree> &thread_functions);

  /* E in the index type, and as a boolean.  Its symbols must be bound.  */
  tree index (const index_expr &e, division how = division::without_library);
  tree condition (const index_expr &e,
                  division how = division::without_library);
  /* E in sizetype, which wraps.  */
  tree subscript (const index_expr &e);

  tree element_of (const cell &place) const
  {
    return trees.element_of (model.arrays[place.array]);
  }

  /* These work on one instance of an assignment, whose coordinates must be
     bound to the first symbols.  */

  tree address (const cell &place);
  /* A reference to the TYPE, perhaps a vector, that lies BYTES_ON past ADDRESS
     in the array of PLACE.  */
  tree memory (const cell &place, tree address, tree type, int bytes_on = 0);
  tree load (const cell &place) { return out.assign (place_of (place)); }
  void store (const cell &place, tree value);
  /* The value of node ONE of WHAT, given those of its operands.  */
  tree evaluate (const assignment &what, const node &one,
                 const std::vector<tree> &operands);
  /* The whole of WHAT.  GIVEN has the values of the nodes that are done
     already, and else nulls.  */
  void run (const assignment &what, const std::vector<tree> &given = {});

  /* The addresses of this function's buffers, each aligned for any vector: for
     packed operands, for expanded temporaries, and for the BYTES of sums that a
     tile cannot load or store directly.  */
  tree panel ();
  tree scratch ();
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
  tree place_of (const cell &place);

  /* By array: the variable of a temporary.  */
  std::vector<tree> m_variables;
  /* Made on first use, where there is no slot.  */
  tree m_stack_buffers = NULL_TREE;
};

} // namespace peepx::loops
