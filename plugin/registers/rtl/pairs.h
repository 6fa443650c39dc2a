/* Takes moves of two words apart, so that each word can have any register.  */

#pragma once

namespace peepx::registers
{

void split_pairs ();

} // namespace peepx::registers
