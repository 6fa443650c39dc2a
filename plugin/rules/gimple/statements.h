// Turns a rule's replacement into statements.
//
// The proof says that each operation which the rule builds is defined.  It does
// not say so of a part of the match, which may come from an arm of a branch:
//
//     if (x < 9)                    t = (int) ((unsigned) x + 1);
//       t = x + 1;         =>       r = ... t ...;
//     r = PHI <t, 0>
//
// Such a part is computed again, in a way that cannot trap or overflow.

#pragma once

#include "support/gcc.h"

namespace peepx::rules
{

class statement_writer
{
public:
  // Statements go before POINT, and are added to WRITTEN.  BUILT holds the
  // operations that the rule built.
  statement_writer (gimple *point, const std::vector<tree> &built,
                    std::vector<gimple *> &written)
      : m_point (point), m_built (built), m_written (written)
  {
  }

  // Why VALUE cannot be computed there, or null.  It changes nothing.
  const char *refusal (tree value) const;

  // Computes VALUE, and gives its name or the constant.
  tree name (tree value);

  // Computes all but the last step of VALUE, and gives the statement for that.
  gassign *assignment (tree result, tree value);

private:
  bool is_built (tree value) const;
  const char *refusal (tree value, unsigned &steps_left) const;
  tree without_overflow (tree value);

  gimple *const m_point;
  const std::vector<tree> &m_built;
  std::vector<gimple *> &m_written;
  std::map<tree, tree> m_names;
};

} // namespace peepx::rules
