/* On RISC-V, GCC starts each string literal on a word, even at -Oz:

       .align 2                    .string "open"
       .string "open"      =>      .string "close"
       .align 2
       .string "close"

   -malign-data=natural stops that, but also moves arrays, which programs cast
   to words.  This does it only for the literals that are used as text.  */

#pragma once

namespace peepx::settings
{

/* To be called before the unit is parsed, since even the front end draws
   conclusions from an alignment.  */
void pack_literals ();

/* Gives their padding back to the literals that need it.  To be called before
   any function is optimized.  */
void review_literals ();

} // namespace peepx::settings
