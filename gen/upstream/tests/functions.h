// A function that holds a rule's match, with the operands of an example.

#pragma once

#include "upstream/tests/example.h"

namespace peepx
{

// Why a match cannot be written in such a function.
struct unwritable
{
  std::string reason;
};

// The insns of the match have numbers from this one on.
constexpr std::size_t first_matched_insn = 100;

// These throw unwritable.

// In RTL with hard registers, for the peephole2 pass.
std::string peephole_function (const instance &rule, const example &values,
                               const test_machine &machine);

enum class combine_input
{
  as_written,
  single_operations // Each operator of the match is an insn of its own.
};

// In RTL with pseudos, for the combine pass.
std::string combine_function (const instance &rule, const example &values,
                              const test_machine &machine, combine_input input);

// The one set that combine is to make of those insns.
std::string combined_set (const instance &rule, const example &values,
                          const test_machine &machine);

// In C, for a GIMPLE rule.  With LOADS, the values come from memory.
std::string c_function (const instance &rule, const example &values,
                        bool loads);

} // namespace peepx
