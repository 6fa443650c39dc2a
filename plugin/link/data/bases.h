/* Reaches neighbouring variables from one address, so that they need one
   literal.  A compiler does that only for variables that it has laid out
   itself, and so never under -fdata-sections:

     ldr  r3, =count             ldr  r3, =count
     ldr  r0, [r3]        =>     ldr  r0, [r3]
     ldr  r2, =limit             ldr  r2, =count
     ldr  r1, [r2]               ldr  r1, [r2, #8]

   The variables stay where the linker puts them.  */

#pragma once

#include "link/data/variables.h"
#include "link/image/image.h"

namespace peepx::link
{

/* What the new code relies on: VARIABLE lies DISTANCE bytes after BASE.  */
struct fixed_distance
{
  variable_address variable, base;
  int64_t distance;
};

/* Changes the functions, before any has a site.  FIRST has their variables.  */
std::vector<fixed_distance> share_bases (image &, const trial_link &first);

bool keeps_distances (const inputs &, const std::vector<fixed_distance> &,
                      const trial_link &);

} // namespace peepx::link
