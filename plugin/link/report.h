/* The report of an image: what it takes, and what plain GCC's would, by region,
   file and function.  doc/reports.md describes the format.  */

#pragma once

#include "link/objects/objects.h"

namespace peepx::link
{

/* Does nothing unless the link or one of its units has the option `report'.
   Also writes the report of each unit, which a compiler cache will not have.
   Returns what went wrong, if anything did.  */
std::optional<std::string> write_reports (const request &, const inputs &,
                                          const trial_link &chosen,
                                          const trial_link &plain);

/* Removes the report of an earlier link, which would pass for this one's.  */
void withdraw_report (const request &);

} // namespace peepx::link
