// One instance of a GIMPLE rule in the language of match.pd, with a cell in
// place of each type, number and operator, so that instances can be compared.

#pragma once

#include "check/rules.h"

#include <map>
#include <set>

namespace peepx
{

enum class pd_cell : char
{
  type = 't',      // As C++; its value is a name such as "u32".
  type_name = 'v', // As a variable, which is all that `convert:' takes.
  precision = 'p',
  sign = 's', // SIGNED or UNSIGNED.
  number = 'n',
  code = 'c'
};

// A cell is these two around its kind and its value.
constexpr char pd_cell_start = '\1', pd_cell_end = '\2';

// A value whose type does not follow from the other values'.
struct pd_typed_value
{
  std::string tree; // "type", "TREE_TYPE (@1)".
  value_type type;
  bool may_overflow = false; // The match does arithmetic in this type.
};

struct pd_text
{
  std::string pattern, result;
  std::vector<pd_typed_value> typed;
  std::vector<std::string> declarations;
  std::vector<std::string> statements; // They may count on the types.
  std::vector<std::string> conditions;
};

// Why an instance has no such form.
struct pd_obstacle
{
  std::string reason;
};

// Throws pd_obstacle.
pd_text pd_text_of (const instance &rule, const rule_file &file);

// The C++ for a rule's conditions and constants, which are wide_ints.
class pd_values
{
public:
  explicit pd_values (const instance &rule) : m_rule (rule) {}

  std::string condition (const expr &e);
  std::string constant (const expr &e);
  std::string widest (const expr &e);

  // The name of the part or operand E of the match, such as "@1".
  std::string capture (const expr &e);

  // CAPTURES has a number for each operand that is captured so far.
  std::map<std::size_t, std::size_t> captures;
  // Constants that are only shift counts, which come in any type.
  std::set<std::size_t> counts;
  std::vector<std::string> declarations, statements, requirements;

private:
  struct bounds
  {
    std::string least, greatest; // widest_ints.
  };

  std::string number (const expr &e);
  std::string literal (const expr &e);
  std::string operation (const expr &e);
  std::string comparison (const expr &e);
  std::string fact (const expr &e);
  std::string cxx (const expr &e);
  std::string range (const expr &e);
  bounds bounds_of (const expr &e);
  std::string step_fits (const expr &e);
  std::string no_wrap (const expr &e);
  bool is_captured (const expr &e) const;

  const instance &m_rule;
  std::vector<const expr *> m_ranges;
  std::set<std::string> m_bounded;
};

std::string pd_cell_text (pd_cell kind, const std::string &value);
std::string pd_cell_text (pd_cell kind, const value_type &type);

} // namespace peepx
