// The commands that read a back end's own patterns.

#include "import/import.h"
#include "commands/command.h"
#include "prove/prove.h"

#include <iostream>
#include <sstream>

namespace peepx
{
namespace
{

bool
has_proof (const rule_file &rules)
{
  std::ostringstream unheard;
  diagnostics faults (unheard);
  return prove_rules (rules, faults, false).proved == rules.rules.size ();
}

void
run_import (const arguments &given, diagnostics &faults)
{
  const std::unique_ptr<source_file> source
      = source_file::read (given.inputs[0], faults);
  if (!source)
    return;
  const imported_rules result
      = import_md (*source, given.option ("--target"), has_proof, faults);
  if (faults.error_count () > 0)
    return;
  deliver (result.text, given, faults);
  std::cerr << source->name () << ": " << result.imported << " of "
            << result.found << " imported, " << result.proved << " proved\n";
}

} // namespace

const std::vector<command> import_commands = {
  { "import",
    "FILE.md [--target=NAME] [-o OUT]",
    "turn define_peephole2 patterns into rules",
    input_use::one,
    output_use::allowed,
    { "--target=" },
    run_import },
};

} // namespace peepx
