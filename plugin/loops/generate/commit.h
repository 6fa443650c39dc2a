/* Makes the new code of a function part of the unit, less any that would take
   more stack than is allowed.  */

#pragma once

#include "loops/generate/generate.h"

namespace peepx::loops
{

/* What has been put beside one nest.  */
struct new_code
{
  /* To make it true sends every call to the original nest.  */
  gcond *first_test = nullptr;
  /* The fastest comes first.  */
  std::vector<version> versions;
  location_t location = UNKNOWN_LOCATION;
  int last_line = 0;
};

/* Takes the versions that need too much stack out of NESTS and out of the
   current function, and adds the others to the unit.  Returns false in a copy
   of the compiler that measures frames, which must leave the pass at once.  */
bool commit (std::vector<new_code> &nests);

} // namespace peepx::loops
