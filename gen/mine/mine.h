// Finds peephole rules in a program:
//
//     survey      the compiler writes down each window of up to three insns
//     search      for the frequent ones, try instructions that the program has
//     trial       on sample values
//     compiler    says which of the survivors exist, and their sizes
//     draft       constants become formulas, and the prover picks the
//     conditions
//
// Short windows go first, so that a long one is not credited with the saving of
// a part of it.

#pragma once

#include "mine/compiler.h"

namespace peepx::mine
{

struct effort
{
  std::size_t windows; // How many to search, of each length.
  int least_saving;    // In bytes, for a rule to be worth a proof.
};

// A rule file, with the rule that saves most first.
std::string find_rules (survey &program, compiler &, const effort &);

} // namespace peepx::mine
