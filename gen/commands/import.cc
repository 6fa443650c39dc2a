// The commands that read a back end's own patterns.

#include "import/import.h"
#include "audit/batch.h"
#include "audit/report.h"
#include "commands/command.h"
#include "import/description.h"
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

std::vector<const md_node *>
bodies_of (const std::vector<const md_form *> &forms)
{
  std::vector<const md_node *> result;
  result.reserve (forms.size ());
  for (const md_form *form : forms)
    result.push_back (&form->body);
  return result;
}

std::optional<back_end_description>
read_input (const std::string &path, const arguments &given,
            diagnostics &faults)
{
  return read_description (source_file::read (path, faults),
                           given.option ("--target"), faults);
}

void
run_import (const arguments &given, diagnostics &faults)
{
  const std::optional<back_end_description> files
      = read_input (given.inputs[0], given, faults);
  if (!files)
    return;
  import_proofs proofs{ {}, has_proof };
  const std::vector<const md_form *> all = files->peepholes ();
  if (!given.options.count ("--trusted"))
    audit::audit_all (bodies_of (all), *files,
                      [&] (std::size_t index, const audit::verdict &found) {
                        if (found.kind == audit::outcome::proved)
                          proofs.proved.insert (all[index]);
                      });
  const imported_rules result = import_md (*files, proofs, faults);
  if (faults.error_count () > 0)
    return;
  deliver (result.text, given, faults);
  std::cerr << files->source->name () << ": " << result.imported << " of "
            << result.found << " imported, " << result.proved << " proved\n";
}

// Whether FORM is among those that LIST, the value of --only, names as LINE or
// FILE:LINE.
bool
is_selected (const md_form &form, const std::string &list)
{
  const std::string line
      = std::to_string (form.where.line ()),
      file = std::filesystem::path (form.where.file->name ()).filename ();
  const std::string all = "," + list + ",";
  return list.empty () || all.find ("," + line + ",") != all.npos
         || all.find ("," + file + ":" + line + ",") != all.npos;
}

void
run_audit (const arguments &given, diagnostics &faults)
{
  audit::tally everything;
  for (const std::string &path : given.inputs)
    if (const std::optional<back_end_description> files
        = read_input (path, given, faults))
      {
        std::vector<const md_form *> chosen;
        for (const md_form *form : files->peepholes ())
          if (is_selected (*form, given.option ("--only")))
            chosen.push_back (form);
        audit::tally counts;
        audit::audit_all (bodies_of (chosen), *files,
                          [&] (std::size_t index, const audit::verdict &found) {
                            counts.add (found);
                            everything.add (found);
                            const source_place &where = chosen[index]->where;
                            std::cout << where.file->name () << ":"
                                      << where.line () << ": "
                                      << audit::words_for (found) << std::endl;
                          });
        std::cout << path << ": " << counts.text () << std::endl;
      }
  if (given.inputs.size () > 1)
    std::cout << "in all: " << everything.text () << std::endl;
  if (everything.total () == 0 && faults.error_count () == 0
      && given.options.count ("--only"))
    faults.error (given.inputs[0], "no define_peephole2 starts at "
                                       + in_quotes (given.option ("--only")));
}

} // namespace

const std::vector<command> import_commands = {
  { "import",
    "FILE.md [--target=NAME] [--trusted] [-o OUT]",
    "turn define_peephole2 patterns into rules",
    input_use::one,
    output_use::allowed,
    { "--target=", "--trusted" },
    run_import },
  { "audit",
    "FILE.md... [--target=NAME] [--only=[FILE:]LINE,...]",
    "prove a back end's define_peephole2 patterns, or say why not",
    input_use::many,
    output_use::none,
    { "--target=", "--only=" },
    run_audit },
};

} // namespace peepx
