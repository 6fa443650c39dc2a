/* The steps that shorten constants and addresses, in their order.  */

#pragma once

#include "support/gcc.h"

namespace peepx::constants
{

/* Each says whether it changed anything.  This one runs before registers are
   allocated, and the others after.  */
bool share_address_bases (function *);
bool reuse_held_values (function *);
bool add_helper_registers (function *);

} // namespace peepx::constants
