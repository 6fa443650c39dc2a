/* A loop may have ways out that a correct program never takes:

     for (i = 0; i < n; i++)
       for (j = 0; j < m; j++)
         {
           if (j >= v.size ())           a call that does not return
             throw std::out_of_range ("");
           if (i * m + j >= room)        a jump out of several loops
             return -1;
           ...

   The model leaves such an exit out, and the check confirms that it is never
   taken.  So a wrong guess about an exit costs speed, and nothing else.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* Whether all that can follow BB is a few blocks and then a call that does not
   return, or an exception.  */
bool is_dead_end (basic_block bb);

/* The exits of LOOP that are not error exits.  A loop that has any exit has one
   of these.  */
std::vector<edge> ordinary_exits (const class loop *loop);

/* The other exits of LOOP.  */
std::vector<edge> error_exits (const class loop *loop);

/* Whether TEST, in LOOP, plainly cannot be foreseen: it compares reals, or what
   a call or a moving load gives.  Spares the model the loops that search.  */
bool tests_data (const gimple *test, const class loop *loop);

} // namespace peepx::loops
