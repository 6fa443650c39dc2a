// The C++ that tests an RTL rule's conditions and works out its constants.

#pragma once

#include "emit/peephole.h"

namespace peepx
{

// Each result binds as a primary expression does, except as noted.
class rtl_text
{
public:
  rtl_text (const instance &rule, const target_facts &target, host where)
      : m_rule (rule), m_target (target), m_host (where)
  {
  }

  // It binds as an arm of && does.
  std::string condition (const expr &e) const;

  // The constant E as a HOST_WIDE_INT, and as an unsigned one.
  std::string as_signed (const expr &e) const;
  std::string as_unsigned (const expr &e) const;

  // The rtx for a matched operand, mem or register.
  std::string rtx (const expr &e) const;

  // The rtx for each place in the match where E stands.
  std::vector<std::string> occurrences (const expr &e) const;

  // The number of the register E.
  std::string regno (const expr &e) const;

  // The test that NARROW, a REG, is the low part of the register WIDE.
  static std::string is_lowpart (const std::string &narrow,
                                 const std::string &wide);

private:
  std::string bits_of (const expr &e) const;
  std::string shift (const expr &e) const;
  std::string division (const expr &e) const;
  std::string bit_count (const expr &e) const;
  std::string register_fact (const expr &e) const;
  std::string comparison (const expr &e) const;
  std::string negated (const expr &e) const;
  std::string register_relation (const expr &e) const;
  std::string memory_property (const expr &e) const;
  std::string may_alias (const expr &e) const;
  bool is_any (const expr &e) const;
  bool are_registers_in_two_modes (const expr &a, const expr &b) const;

  const instance &m_rule;
  const target_facts &m_target;
  host m_host;
};

std::string operand_text (std::size_t index);
std::string mode_text (const value_type &type);

} // namespace peepx
