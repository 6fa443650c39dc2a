/* A forked copy of the compiler that finishes the unit, so that the assembler
   can say how large it comes out.  */

#pragma once

#include "support/gcc.h"
#include "support/savings.h"

namespace peepx
{

struct measured_copy
{
  /* A symbol that the unit uses but does not define has no bytes.  */
  object_size size;
  std::string assembly;
  /* What the copy had to say at the end of the unit.  */
  std::string verdict;
};

/* Whether the unit is compiled to code that copies can measure.  */
bool can_measure_copies ();

/* To be called before the first IPA pass.  Forks a copy and waits for it.
   Returns nothing if that fails.  Also returns nothing in the copy, which must
   go back to GCC, calls VERDICT at the end of the unit, and forks no other.  */
std::optional<measured_copy> measure_copy (std::string (*verdict) ());

bool in_measured_copy ();

/* To be called at the end of the unit.  A copy ends here.  */
void end_measured_copy ();

} // namespace peepx
