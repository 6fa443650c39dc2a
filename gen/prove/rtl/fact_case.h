// One value for each fact about the target that a claim depends on.  A fact is
// chosen when it is first asked for, so a rule is tried in just the cases that
// it can tell apart.

#pragma once

#include "check/choice_path.h"
#include "check/facts.h"

#include <map>

namespace peepx::prove
{

class fact_case
{
public:
  explicit fact_case (const target_facts &target) : m_target (target) {}

  bool is (fact which, std::string_view value);

  // Of a fact whose values are 0 and 1, or "as that other fact".
  bool holds (fact which);

  // Forgets the choices, and makes the next ones differ.  False after the last.
  bool advance ();

  // What a counterexample should say of the choices.
  std::vector<std::string> description () const;

private:
  const target_facts &m_target;
  choice_path m_path;
  std::map<fact, const fact_value *> m_chosen;
};

} // namespace peepx::prove
