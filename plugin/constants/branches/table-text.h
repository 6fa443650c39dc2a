/* Writes jump tables of halfwords.

   A back end prints each entry by a macro, which a plugin cannot change.  So
   the entries are printed along with the table's label, and GCC then finds the
   table empty until the function has been written.  */

#pragma once

#include "support/gcc.h"

namespace peepx::constants
{

/* The entries of the table at LABEL are to be distances from the label that the
   assembler knows as ANCHOR.  */
void write_table_as_halfwords (rtx_code_label *label,
                               const std::string &anchor);

/* The assembler's name for the internal label with PREFIX and NUMBER.  */
std::string label_name (const char *prefix, int number);

} // namespace peepx::constants
