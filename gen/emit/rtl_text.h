// The C++ that tests an RTL rule's conditions and works out its constants.

#pragma once

#include "emit/peephole.h"

namespace peepx
{

struct value_span
{
  mpz_class least, greatest;
};

// A constant that signed arithmetic in C++ works out with no overflow.
struct plain_value
{
  std::string text;
  value_span span;
  bool is_wide; // A HOST_WIDE_INT; otherwise an int or an unsigned int.

  std::string widened () const;
};

// The locals that the test for may_alias needs, in a back end.
inline const std::string offset_declaration = "poly_int64 offset1, offset2;";

// Each result binds as a primary expression does, except as noted.
class rtl_text
{
public:
  rtl_text (const instance &rule, const target_facts &target, host where)
      : m_rule (rule), m_target (target), m_host (where)
  {
  }

  // Lets the text from now on count on TEST, which has been seen to hold.
  void assume (const expr &test);

  // Makes the text for 64 bits like that for fewer, so that one pattern can
  // serve several modes.
  void spell_modes_alike () { m_spells_modes_alike = true; }

  // It binds as an arm of && does.
  std::string condition (const expr &e) const;

  // The constant E as a HOST_WIDE_INT, and as an unsigned one.
  std::string as_signed (const expr &e) const;
  std::string as_unsigned (const expr &e) const;

  // The CONST_INT for the constant E.
  std::string const_int (const expr &e) const;

  // The rtx for a matched operand, mem or register.
  std::string rtx (const expr &e) const;

  // The rtx for each place in the match where E stands.
  std::vector<std::string> occurrences (const expr &e) const;

  // The number of the register E.
  std::string regno (const expr &e) const;

  // The test that NARROW, a REG, is the low part PART of another.
  std::string is_lowpart (const std::string &narrow, const expr &part) const;

private:
  std::optional<plain_value> plain (const expr &e) const;
  std::optional<plain_value> plain_operation (const expr &e) const;
  std::optional<std::pair<expr, value_span>>
  bound_set_by (const expr &test) const;
  std::optional<std::string> range_test (const expr &e) const;
  bool is_host_wide (const value_type &type) const;
  std::string bits_of (const expr &e) const;
  std::string shift (const expr &e) const;
  std::string division (const expr &e) const;
  std::string bit_count (const expr &e) const;
  std::string register_fact (const expr &e) const;
  std::string comparison (const expr &e) const;
  std::string negated (const expr &e) const;
  std::string register_relation (const expr &e) const;
  std::string memory_property (const expr &e, bool holds) const;
  std::string may_alias (const expr &e) const;
  bool is_any (const expr &e) const;
  bool are_registers_in_two_modes (const expr &a, const expr &b) const;

  const instance &m_rule;
  const target_facts &m_target;
  host m_host;
  bool m_spells_modes_alike = false;
  std::vector<std::pair<expr, value_span>> m_known;
};

std::string operand_text (std::size_t index);
std::string mode_text (const value_type &type);

} // namespace peepx
