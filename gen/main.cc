// peepx-gen, the rule compiler.

#include "check/check.h"
#include "command_line.h"
#include "emit/cxx.h"
#include "emit/md.h"
#include "emit/plugin.h"
#include "import/import.h"
#include "peepx-config.h"
#include "policy/policy.h"
#include "prove/prove.h"
#include "support/output.h"

#include <filesystem>
#include <iostream>
#include <sstream>

namespace peepx
{
namespace
{

// The inputs of one run, read, checked and proved.
struct program
{
  std::vector<std::unique_ptr<source_file>> sources;
  std::vector<rule_file> rules;
  policy facts;
};

void
load_file (const source_file &source, command action, program &loaded,
           diagnostics &faults)
{
  if (is_policy_file (source))
    {
      if (action == command::check || action == command::cxx)
        return read_policy (source, loaded.facts, faults);
      return faults.error ({ &source, 0 },
                           "policy is built into peepx.so, by 'cxx'");
    }
  std::optional<rule_file> rules = read_rules (source, faults);
  if (!rules)
    return;
  if (action == command::md && rules->target.is_gimple ())
    return faults.error ({ &source, 0 },
                         "GIMPLE rules have no .md form; use 'plugin'");
  const proof_summary proofs
      = prove_rules (*rules, faults, action == command::check);
  if (action == command::check)
    std::cout << source.name () << ": " << proofs.proved << " proved, "
              << proofs.trusted << " trusted" << std::endl;
  loaded.rules.push_back (std::move (*rules));
}

program
load (const command_line &line, diagnostics &faults)
{
  program loaded;
  for (const std::string &path : line.inputs)
    if (std::unique_ptr<source_file> source = source_file::read (path, faults))
      {
        load_file (*source, line.action, loaded, faults);
        loaded.sources.push_back (std::move (source));
      }
  return loaded;
}

void
deliver (const std::string &text, const command_line &line, diagnostics &faults)
{
  if (!line.output.empty ())
    write_files ({ { line.output, text } }, faults);
  else if (!(std::cout << text << std::flush))
    faults.error ("peepx-gen", "cannot write to the standard output");
}

void
write_sources (const program &loaded, const std::filesystem::path &folder,
               diagnostics &faults)
{
  std::vector<output_file> files = emit_cxx (loaded.rules, faults);
  files.push_back ({ "policy.cc", write_policy (loaded.facts) });
  if (faults.error_count () > 0)
    return;
  for (output_file &file : files)
    file.path = folder / file.path;
  // If this fails, so does the writing, with the reason.
  std::error_code ignored;
  std::filesystem::create_directories (folder, ignored);
  write_files (files, faults);
}

bool
has_proof (const rule_file &rules)
{
  std::ostringstream unheard;
  diagnostics faults (unheard);
  return prove_rules (rules, faults, false).proved == rules.rules.size ();
}

void
import_file (const command_line &line, diagnostics &faults)
{
  const std::unique_ptr<source_file> source
      = source_file::read (line.inputs[0], faults);
  if (!source)
    return;
  const imported_rules result
      = import_md (*source, line.target, has_proof, faults);
  if (faults.error_count () > 0)
    return;
  deliver (result.text, line, faults);
  std::cerr << source->name () << ": " << result.imported << " of "
            << result.found << " imported, " << result.proved << " proved\n";
}

void
run (const command_line &line, diagnostics &faults)
{
  if (line.action == command::help)
    return deliver (help_text, line, faults);
  if (line.action == command::version)
    return deliver ("peepx-gen " PEEPX_VERSION "\n", line, faults);

  if (line.action == command::import)
    return import_file (line, faults);

  const program loaded = load (line, faults);
  if (faults.error_count () > 0)
    return;
  if (line.action == command::md)
    deliver (emit_md (loaded.rules[0]), line, faults);
  else if (line.action == command::cxx)
    write_sources (loaded, line.output, faults);
  else if (line.action == command::plugin)
    build_plugin (loaded.rules, line.driver, line.output, faults);
}

} // namespace
} // namespace peepx

int
main (int argc, char **argv)
{
  const std::optional<peepx::command_line> line
      = peepx::read_command_line ({ argv + 1, argv + argc }, std::cerr);
  if (!line)
    return 2;
  peepx::diagnostics faults (std::cerr);
  peepx::run (*line, faults);
  return faults.error_count () > 0;
}
