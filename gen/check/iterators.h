// The iterators and attributes that a back end defines and a rule may use.

#pragma once

#include "check/scope.h"

namespace peepx
{

// The back end's iterators that RULE mentions.
std::vector<const syntax::named_list *> iterators_of (const syntax::rule &rule,
                                                      const file_scope &scope);

// What the attributes are for one choice of the iterators.
class attribute_values
{
public:
  explicit attribute_values (const file_scope &scope) : m_scope (scope) {}

  void bind (const std::string &iterator, const std::string &value)
  {
    m_iterated.emplace_back (iterator, value);
  }

  // TEXT with each <NAME> that has a value replaced by it.
  std::string substituted (std::string text) const;

private:
  std::optional<std::string> find (std::string_view name) const;

  const file_scope &m_scope;
  std::vector<std::pair<std::string, std::string>> m_iterated;
};

} // namespace peepx
