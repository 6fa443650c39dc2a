/* What a trial made of each function, as its assembly shows.  */

#pragma once

#include <set>

#include "settings/plan.h"
#include "support/savings.h"

namespace peepx::settings
{

using name_set = std::set<std::string>;

/* A function together with its clones.  */
struct compiled_function
{
  /* With a share of each body that it calls.  */
  long bytes = 0;
  std::string section;
  /* The functions and undefined symbols that it names, itself or in the bodies
     of the outliners that it calls.  */
  name_set uses;
};

struct outcome
{
  long bytes = 0;
  std::map<std::string, compiled_function> functions;
  /* The functions that must gain no call at all.  */
  name_set sealed;
  long warnings = 0;

  /* Zero if FUNCTION was not written out.  */
  long bytes_of (const std::string &function) const;
};

outcome read_outcome (const object_size &size, std::string_view assembly);

/* Whether FUNCTION depends on something in TRIAL that it did not in PLAIN, and
   that may be out of its reach: an undefined symbol, which may exist nowhere or
   lie in flash, or in FIRMWARE a function in another section.  */
bool gains_dependence (const std::string &function, const outcome &trial,
                       const outcome &plain, bool firmware);

} // namespace peepx::settings
