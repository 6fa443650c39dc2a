// The whole of a plugin that `peepx-gen plugin' makes from a user's rules.  It
// is one unit because reading GCC's headers is most of the cost of a file.

#include "support/gcc.h"

#include "support/same-compiler.h"

// NOLINTBEGIN(bugprone-suspicious-include)
#include "rules/dataflow/equations.cc"
#include "rules/dataflow/known-bits.cc"
#include "rules/dataflow/needed-bits.cc"
#include "rules/dataflow/segments.cc"
#include "rules/evidence.cc"
#include "rules/facts.cc"
#include "rules/gimple/branches.cc"
#include "rules/gimple/pass.cc"
#include "rules/gimple/ranges.cc"
#include "rules/gimple/readings.cc"
#include "rules/gimple/site.cc"
#include "rules/gimple/statements.cc"
#include "rules/gimple/values.cc"
#include "rules/rtl/forms.cc"
#include "rules/rtl/motion.cc"
#include "rules/rtl/pass.cc"
#include "rules/rtl/replacement.cc"
#include "rules/rtl/window.cc"
#include "rules/rule.cc"
#include "support/attribute.cc"
#include "support/compiler-copy.cc"
#include "support/gate.cc"
#include "support/options.cc"
#include "support/pass.cc"
#include "support/remarks.cc"

#include "gimple-matchers.cc"
#include "placement.cc"
#include "rtl-matchers.cc"
// NOLINTEND(bugprone-suspicious-include)

// A unit has one report, and that is peepx.so's.
std::optional<std::string>
peepx::write_report (const unit_report &, const std::string &)
{
  return "only peepx.so writes reports";
}

std::string
peepx::unit_report::id () const
{
  return {};
}

std::string
peepx::count_path (const unit_report &, const std::string &, unsigned)
{
  return {};
}

#pragma GCC visibility push(default)

int plugin_is_GPL_compatible;

int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *caller)
{
  using namespace peepx;
  if (!peepx::is_same_compiler (caller))
    {
      error ("%qs was built for another GCC; build it again with "
             "%<peepx-gen plugin --gcc=DRIVER%>",
             plugin->full_name);
      return 1;
    }
  std::vector<plugin_argument> arguments;
  std::copy_if (plugin->argv, plugin->argv + plugin->argc,
                std::back_inserter (arguments), [] (const auto &argument) {
                  return !rules::read_evidence_option (argument);
                });
  plugin_name_args rest = *plugin;
  rest.argv = arguments.data ();
  rest.argc = arguments.size ();
  if (!read_options (rest))
    return 1;
  if (options ().help)
    print_help (stdout);
  register_attribute_and_macro (plugin->base_name);
  register_callback (
      plugin->base_name, PLUGIN_FINISH_UNIT,
      [] (void *, void *) {
        finish_report ();
        rules::write_evidence ();
      },
      nullptr);
  register_stages ();
  return 0;
}

#pragma GCC visibility pop
