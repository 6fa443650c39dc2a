// The commands that turn rules into the C++ of a plugin.

#include "commands/command.h"
#include "commands/load.h"
#include "emit/cxx.h"
#include "emit/plugin.h"
#include "evidence/table.h"
#include "support/output.h"

#include <algorithm>
#include <filesystem>
#include <iostream>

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
                  faults, given.rest);
}

void
warn_of_unoptimized (const std::vector<compile_unit> &units)
{
  const auto count
      = std::count_if (units.begin (), units.end (),
                       [] (const auto &unit) { return !unit.is_optimized (); });
  if (count > 0)
    std::cerr << "peepx-gen: warning: no rule runs at -O0 or -Og, as in "
              << count << " of " << units.size ()
              << " commands; end the line with '-- -Os' to change that\n";
}

void
run_evidence (const arguments &given, diagnostics &faults)
{
  const auto is_rules = [] (const std::filesystem::path &input) {
    return input.extension () == ".rules";
  };
  // If no name tells, the first file holds the rules.
  std::vector<std::string> rule_files, sources;
  std::partition_copy (given.inputs.begin (), given.inputs.end (),
                       std::back_inserter (rule_files),
                       std::back_inserter (sources), is_rules);
  if (rule_files.empty ())
    {
      rule_files = { sources.front () };
      sources.erase (sources.begin ());
    }
  const std::vector<compile_unit> units
      = read_units (sources, given.option ("--gcc"), given.rest, faults);
  if (faults.error_count () > 0)
    return;
  if (units.empty ())
    return faults.error ("peepx-gen",
                         "there is nothing to compile; name sources, "
                         "or a compile_commands.json that has some");
  const loaded_rules loaded
      = load_rules (rule_files, load_purpose::rules_only, faults);
  if (faults.error_count () > 0)
    return;
  warn_of_unoptimized (units);
  const evidence found = measure (loaded.rules, units, faults);
  // After a fault no file is touched, but the rest is worth showing.
  if (found.units > 0 && (faults.error_count () == 0 || given.output.empty ()))
    deliver (evidence_table (loaded.rules, found), given, faults);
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
    "FILE... [--gcc=DRIVER] -o OUT.so [-- FLAG...]",
    "build a plugin that applies the rules",
    input_use::many,
    output_use::required,
    { "--gcc=", "--" },
    run_plugin },
  { "evidence",
    "FILE... SOURCE... [--gcc=DRIVER] [-o OUT] [-- FLAG...]",
    "run the rules over sources or a compile_commands.json; count what they do",
    input_use::many,
    output_use::allowed,
    { "--gcc=", "--" },
    run_evidence },
};

} // namespace peepx
