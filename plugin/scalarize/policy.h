/* The tables that peepx-gen writes from the scalarizer's policy rules.  */

#pragma once

#include <string_view>
#include <vector>

namespace peepx
{

/* `lanewise NAME as SCALAR [keep N...]'.  */
struct lanewise_call
{
  std::string_view name;
  std::string_view scalar;
  /* The arguments, counted from 1, that stay scalar.  */
  std::vector<unsigned> kept_arguments;
};

extern const std::vector<lanewise_call> lanewise_calls;

} // namespace peepx
