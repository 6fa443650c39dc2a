/* Keeps one of each set of equal constant objects whose addresses no code can
   tell apart, such as a table that a header gives to each file.  Their sections
   are marked as holding one constant each, and the linker then merges them as
   it does numbers and strings.  */

#pragma once

#include "link/image/image.h"

namespace peepx::link
{

/* Returns how many are expected to go.  */
unsigned merge_constants (image &, const script_editor &);

} // namespace peepx::link
