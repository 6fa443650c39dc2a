/* The flags of GCC's that the pass may change.  */

#pragma once

#include "support/gcc.h"

#include "settings/plan.h"

namespace peepx::settings
{

size_t row_count ();

/* The flag of ROW, as a user would write it.  */
const char *flag_of (size_t row);

/* The flags of ROWS, for a remark.  */
std::string flags_of (row_set rows);

/* The rows that may be on at the current level of optimization.  */
row_set allowed_rows ();

/* Those of them that are on by default for the current instruction set.  */
row_set default_rows ();

/* The rows under which the optimizers may learn less about values.  */
row_set weakening_rows ();

} // namespace peepx::settings
