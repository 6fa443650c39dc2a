#include "import/back_end.h"

#include "check/build.h"
#include "import/layout.h"
#include "syntax/cxx_text.h"

#include <algorithm>

namespace peepx
{
namespace
{

bool
is_one_of (std::string_view word, std::initializer_list<std::string_view> words)
{
  return std::find (words.begin (), words.end (), word) != words.end ();
}

std::set<std::string>
names_in (const std::string &list)
{
  const std::vector<std::string> names = split_outside_brackets (list, ",");
  return { names.begin (), names.end () };
}

} // namespace

void
back_end::add (const md_node &n)
{
  if (n.items.size () < 2)
    return;
  if (is_one_of (n.text, { "define_mode_iterator", "define_code_iterator",
                           "define_int_iterator" }))
    m_iterators.emplace (n.items[0].text, &n.items[1]);
  else if (is_one_of (n.text, { "define_mode_attr", "define_code_attr",
                                "define_int_attr" }))
    m_attributes.emplace (n.items[0].text, &n.items[1]);
  else if (is_one_of (n.text,
                      { "define_predicate", "define_special_predicate" }))
    m_predicates.emplace (n.items[0].text, codes_of (n.items[1]));
}

back_end::code_set
back_end::codes_of (const std::string &predicate) const
{
  if (predicate == "register_operand")
    return names_in ("reg,subreg");
  if (is_one_of (predicate,
                 { "memory_operand", "push_operand", "pop_operand" }))
    return names_in ("mem");
  if (predicate == "const_int_operand")
    return names_in ("const_int");
  const auto found = m_predicates.find (predicate);
  return found == m_predicates.end () ? std::nullopt : found->second;
}

back_end::code_set
back_end::codes_of (const md_node &test) const
{
  if (test.text == "match_code" && test.items.size () == 1)
    return names_in (test.items[0].text);
  if (test.text == "match_operand" && test.items.size () >= 2)
    return codes_of (test.items[1].text);
  code_set result;
  if (test.text == "and")
    for (const md_node &arm : test.items)
      if (const code_set codes = codes_of (arm);
          codes && (!result || codes->size () < result->size ()))
        result = codes;
  if (test.text != "ior" && test.text != "if_then_else")
    return result;
  result.emplace ();
  for (std::size_t i = test.text != "ior"; i < test.items.size (); ++i)
    if (const code_set codes = codes_of (test.items[i]))
      result->insert (codes->begin (), codes->end ());
    else
      return std::nullopt;
  return result;
}

operand_kind
back_end::kind_accepted_by (const std::string &name) const
{
  code_set codes = codes_of (name);
  // After register allocation a subreg of a register has been resolved.
  if (codes)
    codes->erase ("subreg");
  if (!codes || codes->size () != 1)
    return operand_kind::any;
  return codes->count ("reg")         ? operand_kind::reg
         : codes->count ("mem")       ? operand_kind::mem
         : codes->count ("const_int") ? operand_kind::constant
                                      : operand_kind::any;
}

void
back_end::collect_names (const md_node &node, std::set<std::string> &used) const
{
  if (node.form != md_node::shape::string && m_iterators.count (node.text))
    used.insert (node.text);
  if (!node.mode.empty () && node.mode[0] != '<'
      && !find_type (node.mode, false))
    used.insert (node.mode);
  for (const std::string &text : { node.text, node.mode })
    for (std::size_t close = 0;
         (close = text.find ('>', close + 1)) != text.npos;)
      {
        const std::size_t open = text.find_last_of ("<:>", close - 1);
        if (const std::string name = text.substr (open + 1, close - open - 1);
            open != text.npos && m_attributes.count (name))
          used.insert ("<" + name + ">");
      }
  for (const md_node &item : node.items)
    collect_names (item, used);
}

std::string
back_end::declarations (const std::set<std::string> &used) const
{
  std::string iterators, attributes;
  std::set<std::string> values;
  for (const std::string &name : used)
    if (name[0] != '<')
      {
        std::vector<std::string> members;
        if (m_iterators.count (name))
          for (const md_node &member : m_iterators.at (name)->items)
            {
              values.insert (member.text);
              const std::string test = member.items.empty ()
                                           ? ""
                                           : reflowed (member.items[0].text);
              members.push_back (test.empty () ? member.text
                                               : "(" + member.text + ", "
                                                     + backquoted (test) + ")");
            }
        iterators
            += filled ("iterator " + name + (members.empty () ? "" : " = "),
                       members, " ", ",");
      }
  for (const std::string &name : used)
    if (name[0] == '<')
      {
        const std::string bare = name.substr (1, name.size () - 2);
        std::vector<std::string> entries;
        for (const md_node &entry : m_attributes.at (bare)->items)
          if (values.count (entry.text) && !entry.items.empty ())
            entries.push_back ("(" + entry.text + ", "
                               + rule_string (entry.items[0].text) + ")");
        if (!entries.empty ())
          attributes += filled ("attribute " + bare + " = ", entries, " ", ",");
      }
  return iterators + attributes;
}

} // namespace peepx
