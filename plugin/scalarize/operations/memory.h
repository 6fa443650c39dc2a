/* Splits a vector load or store into accesses to its pieces:

     v = MEM<v4si> [p + 16];      =>      v0 = MEM<int> [p + 16];
                                          v1 = MEM<int> [p + 20];  ...

   Each piece keeps the alias set of the vector.  An `int' access of its own
   type would promise GCC more than the source did.  */

#pragma once

#include "scalarize/emit/lane-builder.h"
#include "scalarize/model/operation.h"

namespace peepx::scalarize
{

/* The memory that the load or store OP accesses.  */
tree reference_of (const operation &op);

/* Why the load or store OP has to stay one access, or null if it need not.  */
const char *refusal_of_access (const operation &op);

/* A reference to element INDEX of REFERENCE, seen as an array of TYPE.  It may
   alias whatever REFERENCE may, and claims no more alignment than follows from
   that of REFERENCE.  */
tree piece_reference (tree reference, tree type, unsigned index);

/* Loads every piece, in form F, where the vector load OP stood.  */
pieces split_load (lane_builder &out, const operation &op, form f);

/* Stores PARTS, in either form, where the vector store OP stood.  */
void split_store (lane_builder &out, const operation &op, const pieces &parts);

} // namespace peepx::scalarize
