#include "commands/load.h"

#include "audit/rules.h"
#include "check/check.h"
#include "commands/command.h"
#include "emit/cxx.h"
#include "emit/md.h"
#include "prove/prove.h"

#include <iostream>

namespace peepx
{
namespace
{

void
note_what_is_not_emitted (const rule_file &file, diagnostics &faults)
{
  for (const rule &each : file.rules)
    {
      const std::string name = "rule " + in_quotes (each.name);
      if (const auto reason = why_not_in_plugin (each, file))
        faults.note (each.where, "'cxx' and 'plugin' will not take " + name
                                     + ": " + *reason);
      if (const auto reason = why_not_upstream (each, file))
        faults.note (each.where,
                     "'md' leaves out " + name + ", since " + *reason);
    }
}

void
load_file (const source_file &source, load_purpose purpose,
           loaded_rules &loaded, diagnostics &faults)
{
  if (is_policy_file (source))
    {
      if (purpose != load_purpose::rules_only)
        return read_policy (source, loaded.facts, faults);
      return faults.error ({ &source, 0 },
                           "policy is built into peepx.so, by 'cxx'");
    }
  std::optional<rule_file> rules = read_rules (source, faults);
  if (!rules)
    return;
  const bool checking = purpose == load_purpose::check;
  const unsigned errors_before = faults.error_count ();
  proof_summary proofs = prove_rules (*rules, faults, checking);
  audit::prove_with_back_end (*rules, proofs, faults);
  if (checking && faults.error_count () == errors_before)
    note_what_is_not_emitted (*rules, faults);
  if (checking)
    std::cout << source.name () << ": " << proofs.proved << " proved, "
              << proofs.trusted << " trusted" << std::endl;
  loaded.rules.push_back (std::move (*rules));
}

void
run_check (const arguments &given, diagnostics &faults)
{
  load_rules (given.inputs, load_purpose::check, faults);
}

} // namespace

loaded_rules
load_rules (const std::vector<std::string> &paths, load_purpose purpose,
            diagnostics &faults)
{
  loaded_rules loaded;
  for (const std::string &path : paths)
    if (std::unique_ptr<source_file> source = source_file::read (path, faults))
      {
        load_file (*source, purpose, loaded, faults);
        loaded.sources.push_back (std::move (source));
      }
  return loaded;
}

const std::vector<command> check_commands = {
  { "check",
    "FILE...",
    "read and prove; show a counterexample for a wrong rule",
    input_use::many,
    output_use::none,
    {},
    run_check },
};

} // namespace peepx
