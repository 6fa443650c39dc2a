/* Operations that compute each lane from the same lane of their operands.  */

#pragma once

#include "scalarize/builder.h"
#include "scalarize/operation.h"

namespace peepx::scalarize
{

/* Whether OP is an assignment or an internal function of this kind.  */
bool is_elementwise (const operation &op);

/* One lane, of type TYPE, of the result of OP.  OPERANDS holds that lane of
   each vector operand, and each scalar operand as it is.  */
tree compute_lane (builder &out, const operation &op, tree type,
                   const pieces &operands);

/* The same for the scalar form of the tree code CODE.  */
tree compute_lane (builder &out, tree_code code, tree type, pieces operands);

/* The same for the internal function FUNCTION, which has_scalar_form.  */
tree compute_lane (builder &out, internal_fn function, tree type,
                   const pieces &operands);

bool has_scalar_form (internal_fn function, tree type);

/* A, which is an integer, in a type of twice its width and the same sign.  */
tree widened (builder &out, tree a);

} // namespace peepx::scalarize
