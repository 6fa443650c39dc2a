/* Puts rows of the table into force for a while.

   Only GCC's variables change, and not the options that are recorded with a
   function.  So functions still inline into one another and share bodies, and
   nothing reaches a precompiled header or an LTO object.  */

#pragma once

#include "settings/table.h"

namespace peepx::settings
{

/* Those of ROWS that would change something in the current function: GCC knows
   the flag, the user has not given it either way, and it does not hold already.
 */
row_set open_rows (row_set rows);

class overridden_flags
{
public:
  /* ROWS must be open.  */
  explicit overridden_flags (row_set rows);
  overridden_flags (const overridden_flags &) = delete;
  ~overridden_flags ();

private:
  /* Each variable, and its former bytes.  */
  std::vector<std::pair<void *, std::string>> m_saved;
};

} // namespace peepx::settings
