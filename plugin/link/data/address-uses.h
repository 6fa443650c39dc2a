/* Follows the address that a literal gives, to the accesses that it serves.  */

#pragma once

#include "link/image/control-flow.h"
#include "link/objects/thumb-text.h"

namespace peepx::link
{

/* By the index of the instruction.  */
using access_map = std::map<uint32_t, based_access>;

/* LOADS are all those of one word in FUNCTION.  Returns nothing unless the
   value serves only as the base of accesses that have no other base.  */
std::optional<access_map> accesses_from (const machine::program &,
                                         const machine::routine &function,
                                         const control_flow &,
                                         const std::vector<uint32_t> &loads);

} // namespace peepx::link
