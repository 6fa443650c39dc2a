#include "check/check.h"

#include "check/expand.h"
#include "check/instance.h"
#include "check/operators.h"
#include "check/slips.h"
#include "syntax/limits.h"
#include "syntax/parser.h"

#include <algorithm>
#include <set>

namespace peepx
{
namespace
{

struct multiplied
{
  std::vector<instance> instances;
  std::vector<input_error> errors; // Of the first expansion that has any.
};

class file_checker
{
public:
  file_checker (const syntax::file &file, diagnostics &report)
      : m_file (file), m_scope (make_scope (file, report)), m_report (report)
  {
    m_result.back_end = m_file.back_end;
    m_result.target = m_scope.target;
    m_result.tunables = m_scope.tunables;
  }

  rule_file run ()
  {
    std::map<std::string, source_place> names;
    for (const syntax::rule &written : m_file.rules)
      {
        const syntax::node &name = written.name;
        if (const auto [first, is_new] = names.emplace (name.text, name.where);
            !is_new)
          {
            m_report.error (name.where,
                            "there is already a rule " + in_quotes (name.text));
            m_report.note (first->second, "it is here");
          }
        check_rule (written);
        if (m_nodes > limits::nodes_per_file)
          break;
      }
    return std::move (m_result);
  }

private:
  void add_expansion (const syntax::rule &written, choice_path &path,
                      folding keep, multiplied &result)
  {
    const expansion expanded = expand (written, m_scope, path, keep);
    checked_instance checked
        = check_instance (expanded.rule, m_scope, m_result.target);
    for (input_error &error : checked.errors)
      result.errors.push_back (
          { error.where, error.message
                             + (expanded.label.empty ()
                                    ? ""
                                    : " (with " + expanded.label + ")") });
    m_nodes
        += expanded.size * std::max<std::size_t> (checked.orders.size (), 1);
    if (m_nodes > limits::nodes_per_file)
      throw input_error{ written.name.where,
                         "a file may expand to at most "
                             + std::to_string (limits::nodes_per_file)
                             + " operators and operands" };
    for (instance &each : checked.orders)
      {
        each.label = expanded.label;
        result.instances.push_back (std::move (each));
      }
  }

  multiplied multiply (const syntax::rule &written, folding keep)
  {
    multiplied result;
    choice_path path;
    std::size_t ways = 0;
    try
      {
        do
          {
            add_expansion (written, path, keep, result);
            if (std::max ({ ++ways, result.instances.size (),
                            path.ways_like_this () })
                > limits::instances_per_rule)
              throw input_error{ written.name.where,
                                 "a rule may stand for at most "
                                     + std::to_string (
                                         limits::instances_per_rule)
                                     + " choices of its iterators and "
                                       "alternatives" };
          }
        while (result.errors.empty () && path.advance ());
      }
    catch (const input_error &error)
      {
        result.errors.push_back (error);
      }
    return result;
  }

  // Whether GCC can match each `one of` in WRITTEN with one match_operator:
  // its codes take the same operands.
  static bool can_fold_operators (const syntax::rule &written)
  {
    bool any = false;
    for (const syntax::declaration &d : written.declarations)
      {
        std::set<signature> shapes;
        for (const syntax::node &choice : d.choices)
          {
            const operator_info *info = choice_operator (choice.text);
            if (!info || !info->is_rtl || info->shape == signature::special)
              return false;
            shapes.insert (info->shape);
          }
        if (shapes.size () > 1)
          return false;
        any |= !shapes.empty ();
      }
    return any;
  }

  // The shortest form that says just what INSTANCES do, or none.
  std::vector<instance> fold (const syntax::rule &written,
                              const std::vector<instance> &instances)
  {
    const bool iterates = !iterators_of (written, m_scope).empty ();
    if (m_scope.target.is_gimple ())
      return {};
    // Side conditions depend on the mode, so only a verbatim rule that has none
    // can leave its modes to the back end.
    if (iterates && written.verbatim
        && std::all_of (
            instances.begin (), instances.end (),
            [] (const instance &each) { return each.derived.empty (); }))
      if (multiplied folded = multiply (written, { true, false });
          folded.errors.empty ())
        return std::move (folded.instances);
    if (!can_fold_operators (written))
      return {};
    multiplied folded = multiply (written, { false, true });
    std::size_t choices = folded.instances.size ();
    for (const syntax::declaration &d : written.declarations)
      choices *= std::max<std::size_t> (d.choices.size (), 1);
    if (!folded.errors.empty () || choices != instances.size ())
      return {};
    return std::move (folded.instances);
  }

  void check_rule (const syntax::rule &written)
  {
    const source_place where = written.name.where;
    const std::string name = "rule " + in_quotes (written.name.text);
    if (written.match.empty ())
      return m_report.error (where, name + " has no 'match'");
    if (written.emit.empty ()
        && (written.preparation.empty () || m_scope.target.is_gimple ()))
      return m_report.error (where, name + " has no 'emit'");

    std::set<std::string> names;
    for (const syntax::declaration &each : written.declarations)
      names.insert (each.name.text);
    for (const syntax::definition &let : written.lets)
      if (!names.insert (let.name.text).second)
        return m_report.error (let.name.where, in_quotes (let.name.text)
                                                   + " is declared twice");

    multiplied all = multiply (written, {});
    for (const input_error &error : all.errors)
      m_report.error (error.where, error.message);
    if (!all.errors.empty ())
      return;
    if (all.instances.empty ())
      return m_report.error (where, name
                                        + " can never match: its condition is "
                                          "always false");
    warn_of_likely_slips (written, all.instances, m_result.target, m_report);
    rule result{
      written.name.text,    written.comment,   where, written.trusted,
      written.verbatim,     written.early,     {},    {},
      written.trust_reason, written.is_audited
    };
    result.folded = fold (written, all.instances);
    result.instances = std::move (all.instances);
    m_result.rules.push_back (std::move (result));
  }

  const syntax::file &m_file;
  const file_scope m_scope;
  diagnostics &m_report;
  rule_file m_result;
  std::size_t m_nodes = 0;
};

} // namespace

std::optional<rule_file>
read_rules (const source_file &source, diagnostics &report)
{
  const unsigned errors_before = report.error_count ();
  if (!source.is_plain_text (report))
    return std::nullopt;
  const syntax::file file = syntax::parse (source, report);
  if (!file.target)
    {
      if (report.error_count () == errors_before)
        report.error ({ &source, 0 }, "this file names no target; start it "
                                      "as in 'target i386'");
      return std::nullopt;
    }
  rule_file result = file_checker (file, report).run ();
  result.path = source.name ();
  if (report.error_count () != errors_before)
    return std::nullopt;
  return result;
}

} // namespace peepx
