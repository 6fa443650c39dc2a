/* The entry point of peepx.so.  */

#include "support/gcc.h"

#include "support/same-compiler.h"

#include "peepx-config.h"
#include "support/attribute.h"
#include "support/environment.h"
#include "support/measured-copy.h"
#include "support/options.h"
#include "support/pass.h"
#include "support/remarks.h"
#include "support/trials.h"

#pragma GCC visibility push(default)
int plugin_is_GPL_compatible;
#pragma GCC visibility pop

namespace peepx
{
namespace
{

bool
check_compiler (plugin_gcc_version *caller)
{
  if (is_same_compiler (caller))
    return true;
  error ("peepx: this plugin was built for GCC %s for %s, and cannot run in "
         "this GCC %s",
         gcc_version.basever, PEEPX_TRIPLE, caller->basever);
  inform (UNKNOWN_LOCATION, "build one for this compiler with "
                            "%<configure --with-gcc=DRIVER%>");
  return false;
}

void
start_passes (void *, void *trials)
{
  mark_excluded_functions ();
  mark_freestanding_functions ();
  static_cast<size_trials *> (trials)->run ();
}

void
finish_unit (void *, void *trials)
{
  end_measured_copy ();
  static_cast<size_trials *> (trials)->finish ();
  finish_report ();
}

void
register_callbacks (const plugin_name_args &plugin)
{
  static plugin_info about
      = { PEEPX_VERSION, "-fplugin-arg-peepx-help lists the options" };
  register_callback (plugin.base_name, PLUGIN_INFO, nullptr, &about);
  register_attribute_and_macro (plugin_name);
  /* GCC keeps its callbacks, and so this, until it exits.  */
  auto *trials = new size_trials;
  register_callback (plugin_name, PLUGIN_ALL_IPA_PASSES_START, start_passes,
                     trials);
  /* The last callback registered runs first, and the report must follow what
     the passes do at the end of the unit.  */
  register_callback (plugin_name, PLUGIN_FINISH_UNIT, finish_unit, trials);
  register_stages ();
}

} // namespace
} // namespace peepx

__attribute__ ((visibility ("default"))) int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *caller)
{
  if (!peepx::check_compiler (caller) || !peepx::read_options (*plugin))
    return 1;
  if (peepx::options ().help)
    peepx::print_help (stdout);
  peepx::register_callbacks (*plugin);
  return 0;
}
