/* A value of the current function, as near as can be to how its author would
   write it.  GCC's temporaries are replaced by their definitions:

     _1 = *n_7(D);  _2 = (long) _1;        n           (Fortran)
     _3 = m_4(D)->rows;  _5 = _3 + -1;     m->rows - 1
     _6 = (*a_8(D)).dim[1].ubound;         ubound (a, 2)  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

std::string source_text (tree value);

/* The array that POINTER points into.  */
std::string array_text (tree pointer);

/* The DIFFERENCE of two pointers; `v.size ()' for the ends of a vector.  */
std::string distance_text (const std::string &difference);

/* TEXT, in parentheses if it is a sum or the like.  */
std::string as_operand (const std::string &text);

} // namespace peepx::loops
