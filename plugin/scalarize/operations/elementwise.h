/* Operations that compute each lane from the same lane of their operands:

     r = a + b;      =>      r0 = a0 + b0;  r1 = a1 + b1;  ...

   Most have a scalar form of the same name.  The rest are internal
   functions that only the vectorizer makes, such as a rounding average,
   which are spelt out in plain arithmetic.  Each lane gets the very bits
   that the vector would have had, and no lane is undefined where the vector
   was not.  */

#pragma once

#include "scalarize/emit/lane-builder.h"
#include "scalarize/model/operation.h"

namespace peepx::scalarize
{

/* Whether OP is an assignment or an internal function of this kind.  */
bool is_elementwise (const operation &op);

/* One lane, of type TYPE, of the result of OP.  OPERANDS holds that lane of
   each vector operand, and each scalar operand as it is.  */
tree compute_lane (lane_builder &out, const operation &op, tree type,
                   const pieces &operands);

/* The same for the scalar form of the tree code CODE.  */
tree compute_lane (lane_builder &out, tree_code code, tree type,
                   pieces operands);

/* The same for the internal function FUNCTION, which has_scalar_form.  */
tree compute_lane (lane_builder &out, internal_fn function, tree type,
                   const pieces &operands);

bool has_scalar_form (internal_fn function, tree type);

/* A, which is an integer, in a type of twice its width and the same sign.  */
tree widened (lane_builder &out, tree a);

} // namespace peepx::scalarize
