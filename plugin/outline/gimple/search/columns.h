/* A column is what the copies have in one place, an argument for each.  This
   says whether a column of constants can stand in a table, and how wide it is
   there:

       set (&a, 3);  set (&b, 9);  set (&a, 700);

   has the columns (&a, &b, &a), an index of one byte into a list of two
   addresses, and (3, 9, 700), two bytes.  rewrite/table.h lays the rows out. */

#pragma once

#include "outline/gimple/search/plan.h"

namespace peepx::outline
{

/* The number that WHAT stands for: an integer, or a constant pointer.  */
HOST_WIDE_INT number_in (const argument &what);

/* The bits and the sign of the narrowest integer that holds LEAST to MOST, or
   all the numbers of COLUMN.  */
std::pair<unsigned, signop> narrowest (HOST_WIDE_INT least, HOST_WIDE_INT most);
std::pair<unsigned, signop> narrowest (const std::vector<argument> &column);

/* Whether the field for COLUMN is an index into the list of addresses.  */
bool lists_addresses (const std::vector<argument> &column);

/* Whether the constants of COLUMN, of type TYPE, can stand in a table of code
   that is compiled under MODEL.  */
bool fits_table (tree type, const std::vector<argument> &column,
                 const addressing &model);

/* The bytes that each row needs for COLUMN; for an index, the least.  */
unsigned field_bytes (tree type, const std::vector<argument> &column);

} // namespace peepx::outline
