/* Says what a statement does with vectors, or why it has to keep them
   whole.  */

#pragma once

#include "scalarize/layout.h"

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
  regroup,     /* Keeps the bits and their order: a copy, cast, constructor or
                  extraction.  */
  insert,      /* Replaces part of a vector.  */
  shuffle,     /* Picks lanes by a constant mask.  */
  lookup,      /* Picks lanes by a variable mask.  */
  elementwise, /* Computes each lane from the same lane of the operands.  */
  cross_lane,  /* Widens, narrows or reduces.  */
  scattered,   /* Reads or writes memory under a mask, by indices or with a
                  stride.  */
  boundary     /* Needs its vectors whole.  */
};

struct operation
{
  gimple *stmt;
  operation_kind kind;
  tree result;     /* The SSA name that it defines, if any.  */
  pieces operands; /* Vectors and scalars, but not the memory of a load or a
                      store.  */
  const char *obstacle = nullptr; /* Why a boundary is one, unless it is a plain
                                     call, return or asm.  */

  /* The code of an assignment, and ERROR_MARK for anything else.  */
  tree_code code () const;
  /* The internal function of a call, and IFN_LAST for anything else.  */
  internal_fn function () const;
  /* The result and the operands that are vectors.  */
  pieces vectors () const;
};

/* What STMT does, or nothing if it has nothing to do with vectors.  */
std::optional<operation> classify (gimple *stmt);

} // namespace peepx::scalarize
