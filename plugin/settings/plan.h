/* How a unit is to be compiled, where that differs from the defaults.  */

#pragma once

#include <map>
#include <string>

#include "support/pass-id.h"

namespace peepx::settings
{

/* Rows of the table of settings.  */
using row_set = std::bitset<64>;

enum class call_choice
{
  call,
  expand
};

/* A function goes by its symbol up to the first dot, so that clones such as
   f.part.0, which come and go between trials, answer to their origin.  */
inline std::string
origin_of (std::string_view symbol)
{
  return std::string (symbol.substr (0, symbol.find ('.')));
}

struct plan
{
  /* By function, the rows that are on if they are off by default, and the
     reverse.  */
  std::map<std::string, row_set> flipped;
  /* By function, what becomes of all its calls.  */
  std::map<std::string, call_choice> calls;
  pass_set passes_off;
};

} // namespace peepx::settings
