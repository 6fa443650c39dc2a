#include "rules/facts.h"

namespace peepx::rules
{

// Each list adds itself while the plugin is loaded, in no known order.
static std::vector<const fact_list *> &
fact_lists ()
{
  static std::vector<const fact_list *> all;
  return all;
}

fact_list::fact_list (std::initializer_list<declared_fact> facts)
    : m_facts (facts)
{
  fact_lists ().push_back (this);
}

const declared_fact *
fact_list::first_false () const
{
  for (const declared_fact &fact : m_facts)
    if (!fact.holds ())
      return &fact;
  return nullptr;
}

std::string
fact_list::false_facts ()
{
  std::string lines;
  for (const fact_list *list : fact_lists ())
    for (const declared_fact &fact : list->m_facts)
      if (!fact.holds ())
        lines += std::string (fact.text) + '\n';
  return lines;
}

bool
facts_hold (const rule_info &rule, const rule_place &place)
{
  const declared_fact *fact = rule.facts ? rule.facts->first_false () : nullptr;
  return !fact
         || firing (rule, place)
                .refuse ("it was proved for a target with "
                         + std::string (fact->text));
}

} // namespace peepx::rules
