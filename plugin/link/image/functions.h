/* The recorded functions that are in the image, and may be changed.  */

#pragma once

#include "link/image/symbols.h"

namespace peepx::link
{

struct live_function
{
  definition place;
  /* Its index in its object's `code'.  */
  uint32_t index;
  const statement *zone;
};

/* In the order of the objects, and of each one's text.  */
std::vector<live_function>
live_functions (const inputs &, const symbol_table &,
                const std::set<std::string> &data_symbols, request &);

} // namespace peepx::link
