// What GCC knows of an access besides its address: the alias set, the object,
// and whether it is volatile, read-only or free of traps.
//
// A proof sees only addresses, and so does a match_dup.  But in
//
//     t = m;  t = t * x;  m = t
//
// the load and the store may be of different types, as in memory from malloc.
// If the new store had the attributes of the load, the scheduler could move a
// later load above it.

#pragma once

#include "check/effects.h"
#include "emit/rtl_text.h"

namespace peepx
{

// Has nothing to say of a rule that is taken on trust, or whose C++ does more
// than FAIL.
class memory_attributes
{
public:
  memory_attributes (const instance &rule, const rtl_text &text);

  // C++ conditions under which the proof holds for the real accesses.
  std::vector<std::string> conditions () const;

  // Statements that leave in COPY, an rtx for the matched memory MEM, only what
  // is true of all the accesses that it stands for.  Each starts a new line.
  std::string merge_into (const std::string &copy, const expr &mem) const;

  // The same for each operand that the replacement uses and that needs it.
  std::vector<std::string> merge_into_operands () const;

private:
  struct other_access
  {
    std::string rtx;
    const place *where;
  };

  bool may_be_volatile (const expr &mem) const;
  std::string merge (const std::string &copy, const other_access &) const;
  bool is_dropped (std::size_t place, bool writes) const;
  std::vector<other_access> others_behind (const expr &mem) const;

  const instance &m_rule;
  const rtl_text &m_text;
  rule_effects m_effects;
  std::vector<std::size_t> m_matched; // The places that may be memory.
};

} // namespace peepx
