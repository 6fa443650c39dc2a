/* Takes the literals from the ends of Thumb routines, and gives them pools that
   serve all the routines before:

     f:  ldr r0, 1f             f:  ldr r0, uart
         ...                        ...
     1:  .word uart      =>     g:  ldr r2, uart
     g:  ldr r2, 2f                 ...
         ...                    uart:  .word uart
     2:  .word uart

   That also saves the padding before each pool and each routine with one.  A
   string may take the place of the word that holds its address.  */

#pragma once

#include "link/data/strings.h"
#include "link/place/plan.h"

namespace peepx::link
{

/* Adds pieces for the pools, and rewrites the loads.  Each distance is taken to
   be MARGIN more than it seems.  Returns how many words are saved.  */
unsigned share_literals (image &, plan &, const survey &found,
                         const string_finder &, int margin);

} // namespace peepx::link
