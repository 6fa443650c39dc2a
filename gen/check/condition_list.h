// Collects the conditions that are derived for a rule, each once.

#pragma once

#include "check/build.h"

#include <algorithm>

namespace peepx
{

// The nodes of INSNS that pass TEST.
template <typename Test>
std::vector<const expr *>
nodes_of (const std::vector<instruction> &insns, Test test)
{
  std::vector<const expr *> found;
  for_each_part (insns, [&] (const expr &part) {
    for_each_node (part, [&] (const expr &e) {
      if (test (e))
        found.push_back (&e);
    });
  });
  return found;
}

class condition_list
{
public:
  explicit condition_list (const instance &rule)
      : m_names (rule.operand_names ())
  {
  }

  void add (expr test, std::string reason)
  {
    if (std::none_of (m_all.begin (), m_all.end (),
                      [&] (const auto &c) { return equal (c.test, test); }))
      m_all.push_back ({ std::move (test), std::move (reason) });
  }

  // Adds the C++ TEST, in which each `$` is the operand REG.
  void require (std::string test, const expr &reg, const char *reason)
  {
    const std::string operand
        = "operands[" + std::to_string (reg.operand.value_or (0)) + "]";
    for (std::size_t at = 0; (at = test.find ('$')) != test.npos;)
      test.replace (at, 1, operand);
    expr condition = make_condition (op::cxx, {}, reg.where);
    condition.text = std::move (test);
    add (std::move (condition), to_text (reg, m_names) + reason);
  }

  const std::vector<side_condition> &all () const { return m_all; }

private:
  const std::vector<std::string> m_names;
  std::vector<side_condition> m_all;
};

} // namespace peepx
