// What a back end's options imply for each other.

#pragma once

#include "audit/source/library.h"

namespace peepx::audit
{

// C++ conditions that hold once the back end has settled its options.  They
// come from statements of that hook such as
//
//   if (TARGET_64BIT)
//     target_flags |= MASK_V9;
//
// where nothing later clears the flag, or sets one that the `if` has tested.
std::vector<std::string> implied_options (library &code);

} // namespace peepx::audit
