#include "import/import.h"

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

// The back end that PATH's folder or name tells; empty if neither does.
std::string
target_of (const fs::path &path)
{
  std::error_code ignored;
  const std::string stem = path.stem ().string ();
  for (const std::string &name :
       { fs::absolute (path, ignored)
             .lexically_normal ()
             .parent_path ()
             .filename ()
             .string (),
         stem.substr (0, stem.find_first_of ("-_.")) })
    if (is_back_end (name))
      return name;
  return "";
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

class importer
{
public:
  importer (const std::string &target, const back_end &definitions,
            const proof_test &has_proof)
      : m_target (built_in_facts (target)), m_definitions (definitions),
        m_has_proof (has_proof), m_heading ("target " + target + "\n")
  {
    if (!is_back_end (target))
      m_heading += "word 8 16 32 64\n";
  }

  void add (const md_form &form, diagnostics &report)
  {
    ++m_result.found;
    std::string name = rule_name (form.where);
    if (const unsigned earlier = m_name_counts[name]++)
      name += "-" + std::to_string (earlier + 1);
    try
      {
        m_rules
            += "\n" + comment_lines (form.comment) + rule_for (form.body, name);
        ++m_result.imported;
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
    m_result.text = m_heading + m_definitions.declarations (m_used) + m_rules;
    return std::move (m_result);
  }

private:
  std::string rule_for (const md_node &peephole, const std::string &name)
  {
    using shape = md_node::shape;
    const std::vector<md_node> &fields = peephole.items;
    if (fields.size () < 3 || fields.size () > 4
        || fields[0].form != shape::vector || fields[1].form != shape::string
        || fields[2].form != shape::vector
        || (fields.size () == 4 && fields[3].form != shape::string))
      throw refusal{ "expected [patterns] \"condition\" [replacement] and "
                     "perhaps \"statements\"" };
    const outline patterns
        = outline_of (fields[0].items, fields[2].items, m_target);
    const std::string clauses = rule_clauses (
        patterns, fields[1].text, fields.size () == 4 ? fields[3].text : "",
        m_definitions, m_target);
    std::set<std::string> used;
    m_definitions.collect_names (peephole, used);

    const std::string header = "rule " + name + " verbatim";
    const source_file text (name, m_heading + m_definitions.declarations (used)
                                      + header + "\n" + clauses);
    const rule_file file = read_back (text, patterns);
    const bool is_proved = needs_nothing_added (file) && m_has_proof (file);
    m_result.proved += is_proved;
    m_used.merge (used);
    return header + (is_proved ? "\n" : " trusted\n") + clauses;
  }

  // Whether the patterns have all that a proof takes for granted.  If not, the
  // rule is marked `trusted', which keeps it as the back end has it.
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

  const target_facts m_target;
  const back_end &m_definitions;
  const proof_test &m_has_proof;
  std::string m_heading, m_rules;
  std::set<std::string> m_used;
  std::map<std::string, unsigned> m_name_counts;
  imported_rules m_result;
};

} // namespace

imported_rules
import_md (const source_file &source, std::string target,
           const proof_test &has_proof, diagnostics &report)
{
  const unsigned errors_before = report.error_count ();
  const machine_description description = read_md (source, report);
  if (report.error_count () != errors_before)
    return {};
  const fs::path path = source.name ();
  if (target.empty ())
    target = target_of (path);
  if (target.empty ())
    {
      target = "unknown";
      report.warning ({ &source, 0 }, "the path names no back end; say which "
                                      "it is with '--target=NAME'");
    }

  // A part of a description takes its iterators and predicates from the whole.
  back_end definitions;
  definitions.add (description);
  const fs::path whole_path = path.parent_path () / (target + ".md");
  std::ostringstream unheard;
  diagnostics silent (unheard);
  std::unique_ptr<source_file> whole_source;
  machine_description whole;
  if (whole_path != path
      && (whole_source = source_file::read (whole_path, silent)))
    definitions.add (whole = read_md (*whole_source, silent));

  importer rules (target, definitions, has_proof);
  for (const md_form &form : description.forms)
    if (form.body.text == "define_peephole2")
      rules.add (form, report);
  return rules.finish ();
}

} // namespace peepx
