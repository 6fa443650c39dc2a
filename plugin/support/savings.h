/* Brings the savings in a report into line with measured sizes.  */

#pragma once

#include <map>

#include "support/report.h"

namespace peepx
{

struct object_size
{
  /* Code, constants, data and unwind tables.  */
  long bytes;
  std::map<std::string, long> symbols;
};

struct measurements
{
  object_size with_all;
  /* The sizes as one pass after another is turned off.  */
  std::vector<std::pair<pass_id, object_size>> without;
};

/* Shares out the saving of each pass among its remarks, to the byte.  */
void correct_savings (unit_report &report, const measurements &sizes);

} // namespace peepx
