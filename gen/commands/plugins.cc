// The commands that turn rules into the C++ of a plugin.

#include "commands/command.h"
#include "commands/load.h"
#include "emit/cxx.h"
#include "emit/plugin.h"
#include "support/output.h"

#include <filesystem>

namespace peepx
{
namespace
{

void
run_cxx (const arguments &given, diagnostics &faults)
{
  const loaded_rules loaded
      = load_rules (given.inputs, load_purpose::peepx_so, faults);
  if (faults.error_count () > 0)
    return;
  std::vector<output_file> files = emit_cxx (loaded.rules, faults);
  files.push_back ({ "policy.cc", write_policy (loaded.facts) });
  if (faults.error_count () > 0)
    return;
  const std::filesystem::path folder = given.output;
  for (output_file &file : files)
    file.path = folder / file.path;
  // If this fails, so does the writing, with the reason.
  std::error_code ignored;
  std::filesystem::create_directories (folder, ignored);
  write_files (files, faults);
}

void
run_plugin (const arguments &given, diagnostics &faults)
{
  const loaded_rules loaded
      = load_rules (given.inputs, load_purpose::rules_only, faults);
  if (faults.error_count () == 0)
    build_plugin (loaded.rules, given.option ("--gcc", "gcc"), given.output,
                  faults);
}

} // namespace

const std::vector<command> plugin_commands = {
  { "cxx",
    "FILE... -o DIR",
    "write the generated sources of peepx.so",
    input_use::many,
    output_use::required,
    {},
    run_cxx },
  { "plugin",
    "FILE... [--gcc=DRIVER] -o OUT.so",
    "build a plugin that applies the rules",
    input_use::many,
    output_use::required,
    { "--gcc=" },
    run_plugin },
};

} // namespace peepx
