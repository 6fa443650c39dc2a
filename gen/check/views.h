// The ways in which a rule names a part of a register, or knows two registers
// to be parts of one value.

#pragma once

#include "check/rules.h"

namespace peepx
{

inline bool
is_subreg (const expr &e)
{
  return e.kind == op::other && e.text == "subreg";
}

// E without the lowparts and subregs around it.
inline const expr &
strip_views (const expr &e)
{
  return e.kind == op::lowpart || is_subreg (e) ? strip_views (e.args[0]) : e;
}

// A name that looks like it is enough, since that only adds to what a proof has
// to show.
bool may_be_stack_pointer (const hard_register &reg,
                           const target_facts &target);

// What follows from conditions such as `regno(b) == regno(a) + 1`, and from the
// numbers of hard registers.
class register_distances
{
public:
  register_distances (const instance &rule, const target_facts &target);

  // Whether A and B, which are registers of two names or wider views of them,
  // must share a register.
  bool must_overlap (const expr &a, const expr &b) const;

private:
  // A register's number is that of BASE plus OFFSET.  The base "" is 0.
  struct position
  {
    std::string base;
    mpz_class offset;
  };

  position position_of (const expr &reg) const;
  void learn (const expr &equation);

  const target_facts &m_target;
  unsigned m_widest_word;
  std::vector<std::pair<std::string, position>> m_known;
};

} // namespace peepx
