/* Where generated code keeps packed operands and expanded scalars.

   The buffers of a nest may fill L2, which is more than the whole stack of
   many a thread.  Nor can they come from malloc or mmap: a signal handler may
   not call the one, a sandbox may forbid the other, and a program without a C
   library has neither.  So a hosted program gets a pool of slots in .bss, which
   costs no memory until a slot is used:

     for each slot, starting from one that depends on the thread
       if (atomic_exchange (&taken[slot], 1) == 0)
         {
           run the nest in that slot;
           atomic_store (&taken[slot], 0);
           return true;
         }
     return false;

   Nothing here calls or waits, so a signal handler can run a nest in the middle
   of another.  A slot that is never given back, after a longjmp or in the child
   of a fork, merely stays taken.  */

#pragma once

#include "loops/generate/function/builder.h"

namespace peepx::loops
{

/* In bytes, and enough for any vector.  */
constexpr unsigned buffer_alignment = 64;

/* A slot has room for a plan's buffers and for the sums of one tile.  */
unsigned slot_bytes ();

/* Runs BODY with the address of a slot, and returns whether there was one.
   BODY must not leave by a jump.  If HELD is given, and at run time is not a
   null pointer, that slot is used and none is taken.  */
tree with_slot (function_builder &out, tree held,
                const std::function<void (tree)> &body);

} // namespace peepx::loops
