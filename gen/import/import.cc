#include "import/import.h"

#include "audit/source/instances.h"
#include "check/check.h"
#include "check/scope.h"
#include "import/layout.h"
#include "import/rule_writer.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <filesystem>
#include <sstream>

namespace peepx
{
namespace
{

namespace fs = std::filesystem;

bool
is_back_end (const std::string &name)
{
  const std::vector<std::string> &known = target_names ();
  return name != "gimple"
         && std::find (known.begin (), known.end (), name) != known.end ();
}

// FILE-LINE, which says where the rule came from.
std::string
rule_name (const source_place &where)
{
  std::string name;
  for (const char c : fs::path (where.file->name ()).stem ().string ())
    name += syntax::is_name_character (c) ? c : '_';
  if (name.empty () || (name[0] >= '0' && name[0] <= '9'))
    name = "md_" + name;
  return name + "-" + std::to_string (where.line ());
}

std::string
comment_lines (const std::string &comment)
{
  std::istringstream text (comment);
  std::vector<std::string> words;
  for (std::string word; text >> word;)
    if (word.find ('\0') == std::string::npos)
      words.push_back (word);
  std::string lines = words.empty () ? "" : filled ("# ", words, " ", "", "# ");
  for (std::size_t at = 0; (at = lines.find ("\n ", at)) != lines.npos; ++at)
    lines.erase (at + 1, lines.find ('#', at) - at - 1);
  return lines;
}

// One instance of a pattern as a pattern, with its iterators' conditions.
md_node
written_out (audit::pattern_instance instance)
{
  std::string &condition = instance.body.items[1].text;
  for (const std::string &each : instance.conditions)
    condition = "(" + each + ")"
                + (condition.empty () ? "" : " && (" + condition + "\n)");
  return std::move (instance.body);
}

class importer
{
public:
  importer (const back_end_description &files, const import_proofs &proofs)
      : m_files (files), m_target (built_in_facts (files.target)),
        m_proofs (proofs), m_heading ("target " + files.target + "\n")
  {
    if (!is_back_end (files.target))
      m_heading += "word 8 16 32 64\n";
    for (const md_node *form : files.all_forms ())
      {
        m_definitions.add (*form);
        m_iterators.add (*form);
      }
  }

  void add (const md_form &form, diagnostics &report)
  {
    ++m_result.found;
    std::string name = rule_name (form.where);
    if (const unsigned earlier = m_name_counts[name]++)
      name += "-" + std::to_string (earlier + 1);
    const bool is_proved = m_proofs.proved.count (&form);
    try
      {
        m_rules += "\n" + comment_lines (form.comment)
                   + rules_for (form.body, name, is_proved);
        ++m_result.imported;
        m_result.proved += is_proved;
      }
    catch (const refusal &why)
      {
        const std::string message = name + " is not imported: " + why.reason;
        report.warning (form.where, message);
        m_rules += "\n" + comment_lines (message);
      }
  }

  imported_rules finish ()
  {
    std::error_code ignored;
    if (m_needs_back_end)
      m_heading
          += "backend "
             + rule_string (fs::absolute (m_files.source->name (), ignored)
                                .lexically_normal ()
                                .string ())
             + "\n";
    m_result.text = m_heading + m_definitions.declarations (m_used) + m_rules;
    return std::move (m_result);
  }

private:
  // Where a rule cannot use an iterator as the pattern does, there is a rule
  // for each of its values.
  std::string rules_for (const md_node &peephole, const std::string &name,
                         bool is_proved)
  {
    if (!is_peephole_shaped (peephole))
      throw refusal{ "expected [patterns] \"condition\" [replacement] and "
                     "perhaps \"statements\"" };
    try
      {
        return rule_for (peephole, name, is_proved);
      }
    catch (const refusal &)
      {
        const std::vector<audit::pattern_instance> all
            = m_iterators.instances_of (peephole);
        if (all.empty () || all[0].label.empty ())
          throw;
        std::string text;
        for (std::size_t i = 0; i < all.size (); ++i)
          text += (i ? "\n" : "") + comment_lines ("With " + all[i].label + ".")
                  + rule_for (written_out (all[i]),
                              name + "-case" + std::to_string (i + 1),
                              is_proved);
        return text;
      }
  }

  std::string rule_for (const md_node &peephole, const std::string &name,
                        bool is_proved)
  {
    const std::vector<md_node> &fields = peephole.items;
    const outline patterns
        = outline_of (fields[0].items, fields[2].items, m_target);
    const std::string clauses = rule_clauses (
        patterns, fields[1].text, fields.size () == 4 ? fields[3].text : "",
        m_definitions, m_target);
    std::set<std::string> used;
    m_definitions.collect_names (peephole, used);

    const std::string header = "rule " + name + " verbatim";
    const std::string start
        = m_heading + m_definitions.declarations (used) + header;
    read_back ({ name, start + " trusted\n" + clauses }, patterns);
    if (is_proved && !m_needs_back_end)
      m_needs_back_end
          = !stands_alone ({ name, start + "\n" + clauses }, patterns);
    m_used.merge (used);
    return header + (is_proved ? "\n" : " trusted\n") + clauses;
  }

  bool stands_alone (const source_file &text, const outline &patterns) const
  {
    try
      {
        const rule_file file = read_back (text, patterns);
        return needs_nothing_added (file) && m_proofs.stands_alone (file);
      }
    catch (const refusal &)
      {
        return false;
      }
  }

  // Whether the patterns have all that a proof takes for granted.  If not, the
  // file names its back end, which keeps the rule as the back end has it.
  static bool needs_nothing_added (const rule_file &file)
  {
    for (const instance &proved : file.rules[0].instances)
      {
        instance trusted = proved;
        trusted.unmodelled.emplace ();
        trusted.derived.clear ();
        const peephole with = lower (proved, file.target, host::back_end),
                       without = lower (trusted, file.target, host::back_end);
        if (with.conditions != without.conditions
            || with.preparation != without.preparation)
          return false;
      }
    return true;
  }

  rule_file read_back (const source_file &text, const outline &patterns) const
  {
    std::ostringstream messages;
    diagnostics faults (messages);
    std::optional<rule_file> file = read_rules (text, faults);
    if (!file)
      {
        const std::string all = messages.str (), mark = "error: ";
        const std::size_t begin = all.find (mark) + mark.size ();
        throw refusal{ all.substr (begin, all.find ('\n', begin) - begin) };
      }
    if (file->rules.size () == 1)
      {
        const rule &r = file->rules[0];
        const peephole lowered
            = lower ((r.folded.empty () ? r.instances : r.folded)[0],
                     file->target, host::back_end);
        if (outline_of (lowered.match, lowered.emit, m_target) == patterns)
          return std::move (*file);
      }
    throw refusal{ "as a rule it would not give the same patterns" };
  }

  const back_end_description &m_files;
  const target_facts m_target;
  const import_proofs &m_proofs;
  back_end m_definitions;
  audit::iterator_table m_iterators;
  std::string m_heading, m_rules;
  std::set<std::string> m_used;
  std::map<std::string, unsigned> m_name_counts;
  bool m_needs_back_end = false;
  imported_rules m_result;
};

} // namespace

imported_rules
import_md (const back_end_description &files, const import_proofs &proofs,
           diagnostics &report)
{
  importer rules (files, proofs);
  for (const md_form *form : files.peepholes ())
    rules.add (*form, report);
  return rules.finish ();
}

} // namespace peepx
