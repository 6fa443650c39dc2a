/* Emits the pieces of one vector operation, in the form that the plan chose for
   it.  */

#pragma once

#include "scalarize/emit/values.h"
#include "scalarize/model/operation.h"

namespace peepx::scalarize
{

/* The pieces of the result of OP, which is not a PHI: one if that is a scalar,
   none for a store.  */
pieces lower (lane_builder &out, value_table &values, const operation &op,
              form f);

} // namespace peepx::scalarize
