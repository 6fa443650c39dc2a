#include "prove/interactions.h"

#include "prove/binding.h"
#include "prove/verdict.h"

#include <algorithm>
#include <map>
#include <set>

namespace peepx::prove
{

namespace
{

// An instance is compared with at most this many others, so that the time is
// linear.
constexpr std::size_t max_candidates = 8;

struct entry
{
  const rule *owner;
  const instance *subject;
};

// Finds the patterns that may match a shape: a trie over their nodes in prefix
// order, in which an operand stands for any tree.
class pattern_index
{
public:
  void add (const entry &added)
  {
    std::size_t at = 0;
    for (const token &next : flatten (match_shape (*added.subject)))
      {
        at = m_nodes[at]
                 .children.try_emplace (next.name, m_nodes.size ())
                 .first->second;
        if (at == m_nodes.size ())
          m_nodes.emplace_back ();
      }
    m_nodes[at].entries.push_back (added);
  }

  // Those that may match TREES, or only its first few.
  std::vector<entry> candidates (const shape &trees) const
  {
    std::vector<entry> found;
    search (0, flatten (trees), 0, found);
    return found;
  }

private:
  static constexpr const char *any = "*";

  struct token
  {
    std::string name;
    std::size_t end; // Where its tree ends.
  };

  struct node
  {
    std::map<std::string, std::size_t> children;
    std::vector<entry> entries;
  };

  static void flatten (const expr &e, std::vector<token> &tokens)
  {
    std::size_t at = tokens.size ();
    tokens.push_back ({ e.kind == op::operand
                            ? any
                            : std::to_string (int (e.kind)) + " " + e.type.name
                                  + " " + e.text + " " + e.value.get_str (),
                        0 });
    for (const expr &argument : e.args)
      flatten (argument, tokens);
    tokens[at].end = tokens.size ();
  }

  static std::vector<token> flatten (const shape &trees)
  {
    std::vector<token> tokens;
    for (const expr &tree : trees)
      flatten (tree, tokens);
    return tokens;
  }

  void search (std::size_t at, const std::vector<token> &tokens,
               std::size_t position, std::vector<entry> &found) const
  {
    const node &here = m_nodes[at];
    std::size_t taken
        = std::min (here.entries.size (), max_candidates - found.size ());
    found.insert (found.end (), here.entries.begin (),
                  here.entries.begin () + taken);
    if (position == tokens.size () || found.size () == max_candidates)
      return;
    const token &next = tokens[position];
    if (auto child = here.children.find (any); child != here.children.end ())
      search (child->second, tokens, next.end, found);
    if (auto child = here.children.find (next.name);
        next.name != any && child != here.children.end ())
      search (child->second, tokens, position + 1, found);
  }

  std::vector<node> m_nodes{ 1 };
};

bool
match_all (binding &bound, const shape &patterns, const shape &subjects)
{
  return patterns.size () <= subjects.size ()
         && std::equal (
             patterns.begin (), patterns.end (), subjects.begin (),
             [&] (const expr &p, const expr &s) { return bound.match (p, s); });
}

// Adds CONDITION to ALL, in terms of the other rule's operands.  Returns
// whether it could.
bool
translate (const binding &bound, const expr &condition, std::vector<expr> &all)
{
  std::optional<expr> translated = bound.substitute (condition);
  if (translated)
    all.push_back (*translated);
  return translated.has_value ();
}

// Whether SUBJECT can apply when all of EXTRA hold as well.
std::optional<bool>
can_apply_with (instance subject, const std::vector<expr> &extra, judge &oracle)
{
  subject.emit.clear ();
  subject.replacement = subject.pattern;
  subject.assertions.clear ();
  subject.conditions.insert (subject.conditions.end (), extra.begin (),
                             extra.end ());
  return oracle.can_apply (subject);
}

// Whether EARLIER fires on everything that LATER would.
bool
hides (const entry &earlier, const entry &later, judge &oracle)
{
  const instance &general = *earlier.subject;
  if (!general.guards.empty () || !general.preparation.empty ()
      || (later.owner->early && !earlier.owner->early))
    return false;
  binding bound (general, *later.subject);
  if (!match_all (bound, match_shape (general), match_shape (*later.subject))
      || !bound.match_scratches ())
    return false;
  std::vector<expr> needed = bound.requirements ();
  for (const expr &condition : general.conditions)
    if (!translate (bound, condition, needed))
      return false;
  for (const side_condition &condition : general.derived)
    if (!translate (bound, condition.test, needed))
      return false;
  return needed.empty ()
         || can_apply_with (*later.subject,
                            { make_condition (
                                op::logical_not,
                                { make_condition (op::logical_and, needed) }) },
                            oracle)
                == false;
}

std::set<std::string>
cxx_in (const std::vector<expr> &conditions)
{
  std::set<std::string> texts;
  for (const expr &condition : conditions)
    for_each_node (condition, [&] (const expr &e) {
      if (e.kind == op::cxx)
        texts.insert (e.text);
    });
  return texts;
}

// Whether SECOND can turn what FIRST emits back into what it matched.
bool
undoes (const entry &second, const entry &first, judge &oracle)
{
  if (first.owner->early != second.owner->early)
    return false;
  shape start = match_shape (*first.subject),
        middle = emit_shape (*first.subject);
  shape pattern = match_shape (*second.subject),
        end = emit_shape (*second.subject);
  binding bound (*second.subject, *first.subject);
  if (pattern.size () != middle.size () || end.size () != start.size ()
      || !match_all (bound, pattern, middle))
    return false;
  for (std::size_t i = 0; i < end.size (); ++i)
    if (auto restored = bound.substitute (end[i]);
        !restored || !bound.equate (*restored, start[i]))
      return false;

  std::vector<expr> needed = bound.requirements ();
  for (const expr &condition : second.subject->conditions)
    if (!translate (bound, condition, needed))
      return false;
  // Different C++ on each side may well say "for size" and "for speed".
  std::set<std::string> ours = cxx_in (first.subject->conditions),
                        theirs = cxx_in (needed);
  if (!ours.empty () && !theirs.empty () && ours != theirs)
    return false;
  return can_apply_with (*first.subject, needed, oracle) == true;
}

// The rules in INDEX that between them hide every instance of LATER; none if
// some is left.
std::vector<const rule *>
find_hiders (const rule &later, const pattern_index &index, judge &oracle)
{
  std::vector<const rule *> hiders;
  for (const instance &subject : later.instances)
    {
      std::vector<entry> found = index.candidates (match_shape (subject));
      auto hider = std::find_if (
          found.begin (), found.end (), [&] (const entry &earlier) {
            return hides (earlier, { &later, &subject }, oracle);
          });
      if (hider == found.end ())
        return {};
      if (std::find (hiders.begin (), hiders.end (), hider->owner)
          == hiders.end ())
        hiders.push_back (hider->owner);
    }
  return hiders;
}

void
report_undoing (const rule_file &file, const pattern_index &index,
                judge &oracle, diagnostics &faults)
{
  std::set<std::pair<const rule *, const rule *>> reported;
  for (const rule &first : file.rules)
    for (const instance &subject : first.instances)
      for (const entry &second : index.candidates (emit_shape (subject)))
        {
          std::pair<const rule *, const rule *> pair
              = std::minmax (&first, second.owner);
          if (reported.count (pair)
              || !undoes (second, { &first, &subject }, oracle))
            continue;
          reported.insert (pair);
          if (second.owner == &first)
            faults.warning (first.where, "rule " + in_quotes (first.name)
                                             + " undoes itself");
          else
            faults.warning (pair.second->where,
                            "rules " + in_quotes (pair.first->name) + " and "
                                + in_quotes (pair.second->name)
                                + " undo each other");
        }
}

} // namespace

void
report_interactions (const rule_file &file, diagnostics &faults)
{
  judge oracle (file.target);
  pattern_index index;
  for (const rule &r : file.rules)
    {
      std::string names;
      for (const rule *hider : find_hiders (r, index, oracle))
        names += (names.empty () ? "" : " and ") + in_quotes (hider->name);
      if (!names.empty ())
        faults.warning (r.where,
                        "rule " + in_quotes (r.name)
                            + " never fires: it is hidden by the earlier "
                            + names);
      for (const instance &subject : r.instances)
        index.add ({ &r, &subject });
    }
  report_undoing (file, index, oracle, faults);
}

} // namespace peepx::prove
