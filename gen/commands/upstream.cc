// The commands that write what goes into GCC's own source.

#include "commands/command.h"
#include "commands/load.h"
#include "emit/md.h"

namespace peepx
{
namespace
{

void
run_md (const arguments &given, diagnostics &faults)
{
  const loaded_rules loaded
      = load_rules (given.inputs, load_purpose::rules_only, faults);
  if (faults.error_count () > 0)
    return;
  if (loaded.rules[0].target.is_gimple ())
    return faults.error ({ loaded.sources[0].get (), 0 },
                         "GIMPLE rules have no .md form; use 'plugin'");
  deliver (emit_md (loaded.rules[0]), given, faults);
}

} // namespace

const std::vector<command> upstream_commands = {
  { "md",
    "FILE [-o OUT]",
    "write define_peephole2 patterns",
    input_use::one,
    output_use::allowed,
    {},
    run_md },
};

} // namespace peepx
