/* Unrolls a loop, and jams the copies of the loop inside it.

     for (i...) {                          for (I in blocks of 4) {
       t = b[i];                             for (i in I) t[i] = b[i];
       for (k = 0; k < i; k++)               for (k = 0; k < I.first; k++)
         t -= a[i][k] * b[k];                  4 times t[i] -= a[i][k] * b[k];
       b[i] = t;                             for (i in I) {
     }                                         the other k; b[i] = t[i];
                                           } }

   The copies share b[k], and their sums do not wait for each other.  The
   iterations that not all copies have go before the jammed loop or after it,
   whichever keeps the dependences.  */

#pragma once

#include "loops/schedule/ast/context.h"

namespace peepx::loops
{

struct jammed_loop
{
  code steps;
  /* The same in the order of the source.  */
  code plain;
  /* The temporaries that need a cell for each copy.  */
  std::vector<const array *> expanded;
};

/* STMTS, which share one loop and are two deep, with FACTOR copies of the loop
   around the dominant one.  */
std::optional<jammed_loop>
unroll_and_jam (const group &stmts, const ast_context &where, unsigned factor);

} // namespace peepx::loops
