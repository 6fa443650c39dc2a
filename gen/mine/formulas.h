// What may be said of a window at compile time: the constants that a
// replacement can be made from, and the conditions that a rule can have.  Each
// is both text for the rule and a function of an occurrence.

#pragma once

#include "mine/survey.h"

#include <functional>

namespace peepx::mine
{

struct formula
{
  std::string text;
  std::function<word (const occurrence &)> value;
  bool is_linear = false; // Fit for an offset.
};

struct condition
{
  std::string text;
  std::function<bool (const occurrence &)> holds;
};

// The names of a shape's variables in a rule.
std::string register_name (const shape &, unsigned index, unsigned bits);
std::string constant_name (unsigned index);

// The width in which the register is declared.
unsigned declared_bits (const shape &, unsigned index);

// Constants of BITS bits, the plainest first.  EXAMPLE says which registers
// have a known value.
std::vector<formula> formulas_for (const shape &, const occurrence &example,
                                   unsigned bits);

// What is true of EXAMPLE, the most particular first.  WRITTEN is a mask of the
// registers that either side changes.
std::vector<condition> conditions_of (const shape &, const occurrence &example,
                                      unsigned written);

} // namespace peepx::mine
