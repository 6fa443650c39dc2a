#include "outline/sharing/survival.h"

#include "support/environment.h"
#include "support/options.h"

namespace peepx
{
namespace
{

const tuning comdat_percent{ "outline-comdat-percent", 50, 0, 100,
                             "how much of a saving counts in a function that "
                             "other units may have too" };
const tuning collected_percent{
  "outline-collected-percent", 90, 0, 100,
  "how much of a saving counts in firmware under "
  "-ffunction-sections, where the linker drops unused functions"
};

} // namespace

int
survival_percent (tree fndecl)
{
  if (in_lto_p || options ().stress)
    return 100;
  /* A section for each function is asked for in order to collect them.  */
  if (flag_function_sections)
    return is_firmware () ? collected_percent.get () : 100;
  if (!DECL_ONE_ONLY (fndecl))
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
