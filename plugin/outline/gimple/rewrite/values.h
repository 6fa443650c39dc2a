/* The listing's values, as GIMPLE operands.  Nothing is folded on the way: a
   late body goes straight to expansion, and must be what was priced.  */

#pragma once

#include "outline/gimple/search/plan.h"
#include "support/gimple-builder.h"

namespace peepx::outline
{

/* WHAT, a constant or the address of an object, as a TYPE.  That takes no
   statement.  The object becomes addressable.  */
tree invariant (tree type, const argument &what);

/* Any value WHAT as a TYPE.  */
tree materialize (gimple_builder &out, tree type, const argument &what);

/* OPERAND + AMOUNT.  An integer wraps: the sum was a constant in each copy, so
   it must not overflow where the parts would.  */
tree displace (gimple_builder &out, tree operand, HOST_WIDE_INT amount);

/* A reference to the TYPE at POINTER + OFFSET.  It may alias anything, since
   the copies may have read objects of different types.  */
tree memory_at (tree type, tree pointer, HOST_WIDE_INT offset);

} // namespace peepx::outline
