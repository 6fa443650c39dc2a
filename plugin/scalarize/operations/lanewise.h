/* Calls that the policy rules declare to work lane by lane.  Given the line

     lanewise vec_scale as scale keep 2

   in plugin/scalarize.rules,

     r = vec_scale (v, k);      =>      r0 = scale (v0, k);
                                        r1 = scale (v1, k);  ...

   The rule vouches for the meaning.  The types are checked here, since a
   pattern can match a function that its author never saw.  */

#pragma once

#include "scalarize/emit/lane-builder.h"
#include "scalarize/model/operation.h"
#include "scalarize/operations/lane-operations.h"

namespace peepx::scalarize
{

/* What stands in for such a call, once for each lane.  */
struct scalar_form
{
  std::string_view name;
  const lane_operation *built_in; /* Null if NAME is that of a function.  */

  tree compute_lane (lane_builder &out, tree type,
                     const pieces &operands) const;
};

/* The scalar form of OP, if it is a call for which a rule gives one that fits
   its operands.  */
std::optional<scalar_form> scalar_form_of (const operation &op);

/* Whether a rule names the callee of OP, whether or not it fits.  */
bool has_lanewise_rule (const operation &op);

/* Whether a rule declares OP to be a `masked-gather` or a `masked-scatter`.  */
bool is_gather_or_scatter_intrinsic (const operation &op);

/* Stops GCC from dropping FUNCTION, if it is a scalar form, before any call of
   it exists.  */
void keep_if_scalar_form (tree function);

} // namespace peepx::scalarize
