#pragma once

#include "support/diagnostics.h"

#include <string>
#include <string_view>
#include <vector>

namespace peepx
{

// A fault in the input.  It is caught, and reported, at the nearest place
// from which reading can go on: the next clause, rule or pattern.
struct input_error
{
  source_place where;
  std::string message;
};

// "unknown WHAT 'NAME'", with the nearest of KNOWN if one is near.
inline std::string
unknown (const std::string &what, std::string_view name,
         const std::vector<std::string> &known)
{
  return "unknown " + what + " " + in_quotes (name)
         + suggestion (name, { known.begin (), known.end () });
}

} // namespace peepx
