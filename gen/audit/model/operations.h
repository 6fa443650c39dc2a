// What RTL's operators give.  Those that are costly to the solver start as
// unknown functions, which is enough where both sides apply them alike.

#pragma once

#include "audit/symbolic/scene.h"

namespace peepx::audit
{

struct argument
{
  rtx *source;
  term bits; // In its own mode; a const_int has 64.
};

class operations
{
public:
  explicit operations (scene &where) : s (where) {}

  // The value of X, given those of its parts.
  term value (rtx *x, const std::vector<argument> &parts);

  // Whether the comparison X holds.
  term truth (rtx *x, const std::vector<argument> &parts);

  // A as a value of BITS bits, which it has unless it is a constant.
  term fitted (const argument &a, unsigned bits);

  // Where the bit-field X starts, counting from the low end.
  term field_position (const std::vector<argument> &parts);

  // FORMULA with each operator's real meaning.
  term made_exact (const term &formula) const;

  // The same as equations, for stand-ins that simplifying has disguised.
  term equations () const;

private:
  using meaning = std::function<term (const std::string &code)>;

  term selector (choice *of);
  term for_each_option (choice *of, const std::string &name, unsigned bits,
                        std::vector<term> key, const meaning &exact);
  term postponed (const term &stand_in, std::function<term ()> exact);
  term uninterpreted (const std::string &code, rtx *x,
                      const std::vector<argument> &parts, unsigned bits);
  term apply (const std::string &code, rtx *x,
              const std::vector<argument> &parts);
  std::optional<term> on_integers (const std::string &code, rtx *x,
                                   const std::vector<argument> &parts);
  term outside_domain (const std::string &code, rtx *x,
                       const std::vector<term> &operands);
  term product (const std::string &code, const term &a, const term &b);
  term compared (rtx *x, const std::vector<argument> &parts);
  term holds (const std::string &code, const std::vector<argument> &parts);
  bool is_integral (choice *mode);
  unsigned shared_width (const std::vector<argument> &parts) const;

  scene &s;
  std::map<choice *, term> m_selectors;
  std::vector<std::pair<term, std::function<term ()>>> m_postponed;
};

} // namespace peepx::audit
