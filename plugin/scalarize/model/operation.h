/* A statement that has to do with vectors, reduced to what the later stages
   need: its kind, its result and its operands.

   GIMPLE spells these in many ways.  The operands of a PHI, a call, a
   condition and a constructor are each reached differently, and a cast
   hides its operand inside a reference.  Here they are one list.  */

#pragma once

#include "scalarize/model/layout.h"

namespace peepx::scalarize
{

inline bool
is_mask (tree value)
{
  return VECTOR_BOOLEAN_TYPE_P (TREE_TYPE (value));
}

enum class operation_kind
{
  phi,
  load,
  store,
  regroup, /* Keeps the bits and their order: a copy, cast, constructor or
              extraction.  */
  insert,  /* Replaces part of a vector.  */
  shuffle, /* Picks lanes by a constant mask.  */
  variable_shuffle, /* Picks lanes by a variable mask.  */
  elementwise,    /* Computes each lane from the same lane of the operands.  */
  cross_lane,     /* Widens, narrows or reduces.  */
  gather_scatter, /* Reads or writes memory under a mask, by indices or with a
                stride.  */
  boundary        /* Needs its vectors whole.  */
};

/* It points into the function, and holds only until STMT is rewritten.  */
struct operation
{
  gimple *stmt;
  operation_kind kind;
  tree result;     /* The SSA name that it defines, if any.  */
  pieces operands; /* Vectors and scalars, but not the memory of a load or a
                      store.  */
  const char *refusal = nullptr; /* Why a boundary is one, unless it is a plain
                                     call, return or asm.  */

  /* The code of an assignment, and ERROR_MARK for anything else.  */
  tree_code code () const;
  /* The internal function of a call, and IFN_LAST for anything else.  */
  internal_fn function () const;
  /* The result and the operands that are vectors.  */
  pieces vectors () const;
};

} // namespace peepx::scalarize
