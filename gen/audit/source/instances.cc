#include "audit/source/instances.h"

#include "audit/source/tokens.h"

namespace peepx::audit
{

void
iterator_table::add (const md_node &form)
{
  if (form.items.size () != 2)
    return;
  for (const std::string kind : { "mode", "code", "int" })
    if (form.text == "define_" + kind + "_iterator")
      m_iterators.emplace (form.items[0].text, table{ kind, &form.items[1] });
    else if (form.text == "define_" + kind + "_attr")
      m_attributes.emplace (form.items[0].text, table{ kind, &form.items[1] });
}

void
iterator_table::collect (const md_node &node, selection &used) const
{
  if (node.form != md_node::shape::string)
    for (const std::string &name : { node.text, node.mode })
      if (m_iterators.count (name))
        used[name];
  for (const md_node &item : node.items)
    collect (item, used);
}

// REFERENCE is ATTRIBUTE or ITERATOR:ATTRIBUTE.
std::optional<std::string>
iterator_table::attribute (const std::string &reference,
                           const selection &chosen) const
{
  const std::size_t colon = reference.find (':');
  const std::string name = reference.substr (colon + 1);
  for (const auto &[iterator, value] : chosen)
    {
      const std::string &kind = m_iterators.at (iterator).kind;
      if (colon != reference.npos && iterator != reference.substr (0, colon))
        continue;
      if (kind != "int" && name == kind)
        return in_lower_case (value);
      if (kind != "int" && name == in_upper_case (kind))
        return in_upper_case (value);
      for (auto [at, end] = m_attributes.equal_range (name); at != end; ++at)
        for (const md_node &entry : at->second.members->items)
          if (at->second.kind == kind && entry.text == value)
            return entry.items.empty () ? "" : entry.items[0].text;
    }
  return std::nullopt;
}

std::string
iterator_table::substituted (const std::string &text,
                             const selection &chosen) const
{
  std::string result;
  for (std::size_t at = 0; at < text.size ();)
    {
      const std::size_t close
          = text[at] == '<' ? text.find_first_of ("<> ", at + 1) : text.npos;
      const std::optional<std::string> value
          = close != text.npos && text[close] == '>'
                ? attribute (text.substr (at + 1, close - at - 1), chosen)
                : std::nullopt;
      if (value)
        result += *value;
      else
        result += text[at];
      at = value ? close + 1 : at + 1;
    }
  return result;
}

void
iterator_table::substitute (md_node &node, const selection &chosen) const
{
  for (std::string *text : { &node.text, &node.mode })
    if (const auto found = chosen.find (*text);
        found != chosen.end () && node.form != md_node::shape::string)
      *text = found->second;
    else
      *text = substituted (*text, chosen);
  for (md_node &item : node.items)
    substitute (item, chosen);
}

std::vector<pattern_instance>
iterator_table::instances_of (const md_node &pattern) const
{
  selection chosen;
  collect (pattern, chosen);
  std::size_t count = 1;
  for (const auto &[name, value] : chosen)
    if ((count *= m_iterators.at (name).members->items.size ())
        > most_instances)
      return {};
  std::vector<pattern_instance> result (count, { pattern, "", {} });
  for (std::size_t n = 0; n < count; ++n)
    {
      pattern_instance &made = result[n];
      std::size_t rest = n;
      for (auto &[name, value] : chosen)
        {
          const std::vector<md_node> &members
              = m_iterators.at (name).members->items;
          const md_node &member = members[rest % members.size ()];
          rest /= members.size ();
          value = member.text;
          made.label
              += (made.label.empty () ? "" : ", ") + name + " = " + value;
          if (!member.items.empty () && !member.items[0].text.empty ())
            made.conditions.push_back (member.items[0].text);
        }
      substitute (made.body, chosen);
      for (std::string &condition : made.conditions)
        condition = substituted (condition, chosen);
    }
  return result;
}

} // namespace peepx::audit
