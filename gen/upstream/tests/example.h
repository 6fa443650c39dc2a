// Finds operands for which a rule's conditions hold, to make a test of.
//
// It changes one choice at a time, and keeps the change unless fewer conditions
// hold.  What it cannot work out, such as C++, it takes to hold: the compiler
// has the last word.

#pragma once

#include "check/rules.h"

namespace peepx
{

struct test_register
{
  std::string name; // As in a dump.
  unsigned number;
};

// One kind of processor that a back end serves.
struct test_machine
{
  std::string back_end;
  std::string selector; // DejaGnu's, for the compilers that take FLAGS.
  std::vector<std::string> flags;
  unsigned word_bits = 64;
  std::vector<test_register> registers; // The first holds a function's result.
  std::string base;                     // Another, for addresses.
  std::string flags_register, float_prefix;
};

// The machines of BACK_END, the commonest first; none if it is not known.
std::vector<test_machine> test_machines (const std::string &back_end);

struct example
{
  struct choice
  {
    operand_kind kind; // For `any', the one that was taken.
    std::size_t reg;   // An index into the machine's registers.
    mpz_class value;   // Of a constant; for a GIMPLE value, a mask or 0.
  };

  struct register_state
  {
    mpz_class value;    // Before the match, where the rule asks for its bits.
    unsigned bits_read; // After the match.
  };

  static constexpr unsigned all_bits = 1024;

  std::vector<choice> operands;
  std::vector<register_state> registers;
};

// The same ATTEMPT gives the same example, and later ones are less plain.
std::optional<example> find_example (const instance &rule,
                                     const test_machine &machine,
                                     unsigned attempt);

// The operands about whose bits RULE asks.
std::vector<std::size_t> operands_of_known_bits (const instance &rule);

} // namespace peepx
