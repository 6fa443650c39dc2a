// The commands that write what goes into GCC's own source.

#include "commands/command.h"
#include "commands/load.h"
#include "emit/md.h"
#include "import/md_reader.h"
#include "upstream/description.h"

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

} // namespace

const std::vector<command> upstream_commands = {
  { "md",
    "FILE [--back-end=FILE.md] [--unchecked] [--expand] [-o OUT]",
    "write patterns for a back end, or for match.pd",
    input_use::one,
    output_use::allowed,
    { "--back-end=", "--unchecked", "--expand" },
    run_md },
};

} // namespace peepx
