// Writes a test for a rule in the form of GCC's own test suite.
//
// Examples are tried on a real compiler, and one is taken only if the rule is
// seen to apply to it, and if the test fails without the rule.

#pragma once

#include "check/rules.h"
#include "support/process.h"

#include <variant>

namespace peepx
{

struct test_compiler
{
  std::string driver;
  std::string plugin;  // Applies the rules.
  process_words flags; // The user's, which each test gets too.
};

struct test_refusal
{
  std::string reason;
};

// Whether the test for R is found with the plugin's help.
bool test_needs_plugin (const rule &r, const rule_file &file);

std::variant<std::string, test_refusal>
dejagnu_test (const rule &r, const rule_file &file, const test_compiler &gcc);

} // namespace peepx
