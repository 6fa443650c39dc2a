#include "outline/sharing/survival.h"

#include "support/options.h"

namespace peepx
{
namespace
{

const tuning comdat_percent{ "outline-comdat-percent", 50, 0, 100,
                             "how much of a saving counts in a function that "
                             "other units may have too" };

} // namespace

int
survival_percent (tree fndecl)
{
  /* A section for each function is asked for in order to collect them.  */
  if (!DECL_ONE_ONLY (fndecl) || flag_function_sections || in_lto_p
      || options ().stress)
    return 100;
  const char *file = DECL_SOURCE_FILE (fndecl);
  return file && strcmp (file, main_input_filename) == 0
             ? 100
             : comdat_percent.get ();
}

bool
may_be_missing (tree decl)
{
  return VAR_OR_FUNCTION_DECL_P (decl) && DECL_WEAK (decl)
         && ((DECL_EXTERNAL (decl) && !DECL_COMDAT (decl))
             || lookup_attribute ("weakref", DECL_ATTRIBUTES (decl)));
}

} // namespace peepx
