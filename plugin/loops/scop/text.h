/* A SCoP as text, for dumps and tests.  Sets and maps are in isl's notation.

     SCoP at line 3
     context: [n] -> {  : n >= 0 }
     magnitude: 2147483648
     semantics: recovers-infinities
     type bool: boolean, size 1
     type float: real, size 4, has NaNs
     constant C0: 0.0
     array A0: memory float a, rank 2, strides * 1
     array A1: memory float b, rank 1, strides 1
     loop L0: counts up
     loop L1: counts down, declared independent
     domain: [n] -> { S0[i0, i1] : 0 <= i0 < n and 0 <= i1 < n }
       line: 5
       loops: L0 L1
       read: [n] -> { S0[i0, i1] -> A0[(i0), (i1)] }
       may-write: [n] -> { S0[i0, i1] -> A1[(i1)] }
       value: v0 = float read 0; v1 = float C0; v2 = bool gt v0 v1;
         if v2, store v0
     assumed: A0 and A1 do not overlap
     end of SCoP

   A line that ends in `;' goes on in the next.  Everything is declared before
   it is used, and numbered in order.  A stride of `*' is known only at run
   time.  A `read:' may end in "if the guard holds".  Other declarations are

     type cf: complex, size 8, of float
     invariant X0: alpha_5(D)
     function F0: sqrtf
     assumed: A0 stays within its rows

   and other values are `float X0', `int i1', `int parameter 0' and
   `float call F0 v1 sets-errno number 12'.  `magnitude:', `semantics:' and
   `line:' may be left out.  */

#pragma once

#include "loops/scop/scop.h"

#include <string_view>
#include <variant>

namespace peepx::loops
{

/* SCOP, from its first line to "end of SCoP".  isl's budget must allow for
   printing.  */
std::string to_text (const scop &scop);

struct text_error
{
  /* Both count from 1.  */
  unsigned line = 0, column = 0;
  std::string problem;

  /* "12:9: no array is called A7".  */
  std::string message () const;
};

/* The SCoP at the start of TEXT, with its objects in ISL; or the first fault.
   What follows "end of SCoP" is ignored, so a dump can be read as it is.  The
   result keeps the contracts of scop.h on numbers, ranks and nesting.  It
   prints as TEXT did, except that isl may respell a union of several pieces. */
std::variant<scop, text_error> from_text (std::string_view text,
                                          const isl::context &isl);

/* NAME with `_' for each character that would end a word of the text.  */
std::string as_word (std::string name);

/* Whether NAME is a keyword to isl, and so cannot name a parameter.  */
bool is_isl_keyword (std::string name);

} // namespace peepx::loops
