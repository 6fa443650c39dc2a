// One instance of a rule as C++: the part that RTL and GIMPLE share.

#pragma once

#include "check/rules.h"
#include "matchers/decision-tree.h"
#include "syntax/input_error.h"

#include <functional>

namespace peepx
{

struct cxx_matcher
{
  // The shape of the match, for the decision tree.
  std::vector<match_test> tests;

  // Statements that check the rest and rewrite.  They may use `info'.
  std::string body;

  // The first thing in the rule that no matcher can do.
  std::optional<input_error> refusal;

  // How many of the rule's conditions the body tests so far.
  unsigned conditions = 0;

  void add (const std::string &statement);
  void require (const std::string &condition);

  // As `require', where a failure is a near miss that TEXT explains.
  void require (const std::string &condition, const std::string &site,
                const std::string &text);

  // Declares `peepx_firing' and adds the cost guards and warnings of RULE.
  // SITE is the matcher's parameter.  TO_CXX writes a cost or a condition.
  void add_firing (const instance &rule, const rule_file &,
                   const std::string &site,
                   const std::function<std::string (const expr &)> &to_cxx);
};

// CXX with `$x' in the place of each operand of RULE.
std::string with_names (std::string cxx, const instance &rule);

// Why RULE does not apply where a condition fails, in its author's terms.
std::string explain (const expr &condition, const instance &rule);
std::string explain (const side_condition &, const instance &rule);

// NAME with what C++ does not allow in an identifier made `_'.
std::string cxx_identifier (std::string_view name);
std::string upper_case (std::string_view text);

// The variable that holds a tunable.
std::string cxx_variable (const tunable &);

// Their parameters are `peepx_window' and `site'.
cxx_matcher rtl_matcher (const instance &, const rule_file &);
cxx_matcher gimple_matcher (const instance &, const rule_file &);

} // namespace peepx
