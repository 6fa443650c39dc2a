#include "check/iterators.h"

#include "syntax/cxx_text.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <cctype>

namespace peepx
{

using syntax::node;

namespace
{

void
collect_iterators (const node &n, const file_scope &scope,
                   std::vector<const syntax::named_list *> &found)
{
  for (const std::string &word : { n.text, n.mode })
    if (const auto entry = scope.iterators.find (word);
        entry != scope.iterators.end ()
        && std::find (found.begin (), found.end (), entry->second)
               == found.end ())
      found.push_back (entry->second);
  for (const node &arg : n.args)
    collect_iterators (arg, scope, found);
}

} // namespace

std::vector<const syntax::named_list *>
iterators_of (const syntax::rule &rule, const file_scope &scope)
{
  std::vector<const syntax::named_list *> found;
  if (scope.iterators.empty ())
    return found;
  const auto collect
      = [&] (const node &n) { collect_iterators (n, scope, found); };
  for (const syntax::declaration &d : rule.declarations)
    if (d.mode)
      collect (*d.mode);
  for (const syntax::definition &let : rule.lets)
    collect (let.body);
  syntax::for_each_expression (rule, collect);
  return found;
}

// The value of <NAME> or <ITERATOR:NAME>, as GCC's reader finds it.
std::optional<std::string>
attribute_values::find (std::string_view name) const
{
  const std::size_t colon = name.find (':');
  const std::string_view owner
      = name.substr (0, colon == std::string_view::npos ? 0 : colon);
  name.remove_prefix (colon + 1);
  const auto table = m_scope.attributes.find (name);
  for (const auto &[iterator, value] : m_iterated)
    {
      if (!owner.empty () && owner != iterator)
        continue;
      const bool is_mode = std::isupper (static_cast<unsigned char> (value[0]));
      if (name == (is_mode ? "MODE" : "CODE"))
        return upper_case (value);
      if (name == (is_mode ? "mode" : "code"))
        return lower_case (value);
      if (table != m_scope.attributes.end ())
        for (const node &entry : table->second->values)
          if (entry.args[0].text == value)
            return entry.args[1].text;
    }
  return std::nullopt;
}

std::string
attribute_values::substituted (std::string text) const
{
  if (m_iterated.empty ())
    return text;
  for (std::size_t open = 0;
       (open = text.find ('<', open)) != std::string::npos; ++open)
    {
      std::size_t close = open + 1;
      while (syntax::is_name_character (text[close]) || text[close] == ':')
        ++close;
      if (text[close] != '>')
        continue;
      if (auto value = find (text.substr (open + 1, close - open - 1)))
        {
          text.replace (open, close + 1 - open, *value);
          open += value->size () - 1;
        }
    }
  return text;
}

} // namespace peepx
