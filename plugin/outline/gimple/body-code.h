/* Builds the blocks and statements of a body.  */

#pragma once

#include "outline/gimple/signature.h"

namespace peepx::outline
{

/* Fills the current function, which is empty, with the region that DESCRIPTIONS
   spell out.  */
void build_body_code (const listing &code, const signature &interface,
                      const std::vector<description> &descriptions);

/* The count of BLOCK as a guess: a body runs for all its copies.  */
profile_count local_count (basic_block block);

} // namespace peepx::outline
