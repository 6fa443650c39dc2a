/* Splits a vector load or store into accesses to its pieces.  */

#pragma once

#include "scalarize/builder.h"
#include "scalarize/operation.h"

namespace peepx::scalarize
{

/* The memory that the load or store OP accesses.  */
tree reference_of (const operation &op);

/* Why the load or store OP has to stay one access, or null if it need not.  */
const char *obstacle_in_access (const operation &op);

/* A reference to element INDEX of REFERENCE, seen as an array of TYPE.  It may
   alias whatever REFERENCE may, and claims no more alignment than follows from
   that of REFERENCE.  */
tree piece_reference (tree reference, tree type, unsigned index);

/* Loads every piece, in form F, where the vector load OP stood.  */
pieces split_load (builder &out, const operation &op, form f);

void split_store (builder &out, const operation &op, const pieces &parts);

} // namespace peepx::scalarize
