// The commands that write what goes into GCC's own source.

#include "commands/command.h"
#include "commands/load.h"
#include "emit/md.h"
#include "emit/plugin.h"
#include "import/md_reader.h"
#include "upstream/description.h"
#include "upstream/tests/dejagnu.h"

#include <algorithm>

namespace peepx
{
namespace
{

// The forms of the machine description at PATH and of those that it includes,
// but for OUTPUT, whose old names are not the back end's.
std::vector<md_node>
forms_of_back_end (const std::string &path, const rule_file &rules,
                   diagnostics &faults)
{
  const std::unique_ptr<source_file> source = source_file::read (path, faults);
  if (!source)
    return {};
  machine_description description = read_md (*source, faults);
  const std::string sentence = generated_text (rules),
                    mark = sentence.substr (0, sentence.rfind (':') + 1);
  std::vector<md_node> forms;
  for (md_form &form : description.forms)
    if (form.where.file->text ().substr (0, 400).find (mark) == mark.npos)
      forms.push_back (std::move (form.body));
  return forms;
}

void
run_md (const arguments &given, diagnostics &faults)
{
  const loaded_rules loaded
      = load_rules (given.inputs, load_purpose::rules_only, faults);
  if (faults.error_count () > 0)
    return;
  md_options options;
  options.expands = given.options.count ("--expand") > 0;
  options.checks_new_insns = given.options.count ("--unchecked") == 0;
  if (given.options.count ("--back-end"))
    options.back_end = forms_of_back_end (given.option ("--back-end"),
                                          loaded.rules[0], faults);
  if (faults.error_count () == 0)
    deliver (emit_md (loaded.rules[0], options), given, faults);
}

// The rules of FILE that the user asked for.
std::vector<const rule *>
rules_to_test (const rule_file &file, const arguments &given,
               diagnostics &faults)
{
  const std::string wanted = given.option ("--rule");
  std::vector<const rule *> chosen;
  std::vector<std::string_view> names;
  for (const rule &each : file.rules)
    {
      names.push_back (each.name);
      if (wanted.empty () || wanted == each.name)
        chosen.push_back (&each);
    }
  if (chosen.empty ())
    faults.error (file.path,
                  "there is no rule"
                      + (wanted.empty () ? ""
                                         : " " + in_quotes (wanted)
                                               + suggestion (wanted, names)));
  return chosen;
}

void
run_test (const arguments &given, diagnostics &faults)
{
  const loaded_rules loaded
      = load_rules (given.inputs, load_purpose::rules_only, faults);
  if (faults.error_count () > 0)
    return;
  const rule_file &file = loaded.rules[0];
  const std::vector<const rule *> chosen = rules_to_test (file, given, faults);
  const temporary_folder scratch;
  const bool has_plugin = given.options.count ("--plugin") > 0;
  const test_compiler gcc{ given.option ("--gcc", "gcc"),
                           std::filesystem::absolute (given.option (
                               "--plugin", scratch.path / "rules.so")),
                           given.rest };
  if (has_plugin && !std::filesystem::exists (gcc.plugin))
    faults.error (given.option ("--plugin"), "there is no such plugin");
  if (!has_plugin
      && std::any_of (chosen.begin (), chosen.end (), [&] (const rule *r) {
           return test_needs_plugin (*r, file);
         }))
    build_plugin (loaded.rules, gcc.driver, gcc.plugin, faults, gcc.flags);
  else if (!run_process ({ gcc.driver, "--version" }, scratch.path / "version"))
    faults.error (gcc.driver, "cannot run this compiler");
  if (faults.error_count () > 0)
    return;

  const std::filesystem::path folder = given.output;
  std::vector<output_file> tests;
  for (const rule *r : chosen)
    if (auto test = dejagnu_test (*r, file, gcc); test.index () == 0)
      tests.push_back ({ folder / (r->name + ".c"), std::get<0> (test) });
    else
      faults.warning (r->where,
                      "rule " + in_quotes (r->name)
                          + " gets no test: " + std::get<1> (test).reason);
  if (tests.empty ())
    return faults.error (file.path, "no test was written");
  // If this fails, so does the writing, with the reason.
  std::error_code ignored;
  std::filesystem::create_directories (folder, ignored);
  write_files (tests, faults);
}

} // namespace

const std::vector<command> upstream_commands = {
  { "md",
    "FILE [--back-end=FILE.md] [--unchecked] [--expand] [-o OUT]",
    "write patterns for a back end, or for match.pd",
    input_use::one,
    output_use::allowed,
    { "--back-end=", "--unchecked", "--expand" },
    run_md },
  { "test",
    "FILE [--gcc=DRIVER] [--rule=NAME] [--plugin=SO] -o DIR [-- FLAG...]",
    "write a DejaGnu test for each rule",
    input_use::one,
    output_use::required,
    { "--gcc=", "--rule=", "--plugin=", "--" },
    run_test },
};

} // namespace peepx
