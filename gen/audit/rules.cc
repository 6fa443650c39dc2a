#include "audit/rules.h"

#include "audit/batch.h"
#include "audit/report.h"

namespace peepx::audit
{
namespace
{

md_node
as_define_peephole2 (const peephole &lowered)
{
  using shape = md_node::shape;
  std::string condition, statements;
  for (const std::string &each : lowered.conditions)
    condition += (condition.empty () ? "" : "\n&& ") + each;
  for (const std::string &each : lowered.preparation)
    statements += each + "\n";
  return { shape::rtx,
           "define_peephole2",
           "",
           { { shape::vector, "", "", lowered.match },
             { shape::string, condition, "", {} },
             { shape::vector, "", "", lowered.emit },
             { shape::string, statements, "", {} } } };
}

} // namespace

void
prove_with_back_end (rule_file &file, proof_summary &summary,
                     diagnostics &faults)
{
  std::vector<rule *> subjects;
  std::vector<md_node> patterns;
  std::vector<std::size_t> owners;
  for (rule &each : file.rules)
    if (each.is_audited)
      {
        for (const instance &one : each.instances)
          {
            patterns.push_back (
                as_define_peephole2 (lower (one, file.target, host::back_end)));
            owners.push_back (subjects.size ());
          }
        subjects.push_back (&each);
      }
  if (subjects.empty ())
    return;
  summary.trusted -= subjects.size ();
  const std::optional<back_end_description> files = read_description (
      source_file::read (std::filesystem::path (file.path).parent_path ()
                             / file.back_end,
                         faults),
      file.target.name, faults);
  if (!files)
    return faults.note (
        subjects[0]->where,
        "this rule is proved with the 'backend' that the file names");

  std::vector<const md_node *> all;
  all.reserve (patterns.size ());
  for (const md_node &each : patterns)
    all.push_back (&each);
  std::vector<bool> is_refused (subjects.size ()), can_apply (subjects.size ());
  audit_all (all, *files, [&] (std::size_t index, const verdict &found) {
    const rule &owner = *subjects[owners[index]];
    if (found.kind == outcome::proved)
      can_apply[owners[index]] = true;
    // An instance may never apply, so long as another does.
    const bool is_last
        = index + 1 == owners.size () || owners[index + 1] != owners[index];
    if (found.kind == outcome::proved || is_refused[owners[index]]
        || (found.reason == never_applies
            && (can_apply[owners[index]] || !is_last)))
      return;
    is_refused[owners[index]] = true;
    faults.error (owner.where,
                  "rule " + in_quotes (owner.name)
                      + (found.kind == outcome::refuted ? " is wrong"
                                                        : " cannot be proved"));
    faults.note (owner.where, words_for (found));
  });
  for (std::size_t i = 0; i < subjects.size (); ++i)
    {
      subjects[i]->trusted = false;
      summary.proved += !is_refused[i];
    }
}

} // namespace peepx::audit
