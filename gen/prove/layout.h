// One case of an RTL rule: the width of a word, what each operand is, and where
// each register is.

#pragma once

#include "prove/machine.h"
#include "prove/placement.h"

namespace peepx::prove
{

enum class operand_form
{
  constant, // Also labels, and operands that are not used.
  reg,
  mem,
  formula // Any other rtx: some function of the registers that it mentions.
};

// An operand or a hard register that lives in registers.
struct placed_register
{
  std::string name;
  register_range range; // In its own mode; a wider lowpart reaches further.
  unsigned bits;
  bool is_matched;
  std::optional<unsigned> number;
};

struct layout
{
  const target_facts &target;
  unsigned word_bits;
  unsigned address_bits;
  std::vector<operand_form> forms; // For each operand.
  std::vector<placed_register> registers;

  // For each register of the machine.  Those past the placed ones stand for
  // whatever else the addresses mention.
  std::vector<unsigned> widths;
  std::vector<bool> is_flags;
  std::vector<unsigned> groups; // Of the placed ones only; see placement.

  bool is_big_endian = false;

  const placed_register &find (const std::string &name) const;
};

// Calls VISIT with each layout of RULE until it returns false.
void for_each_layout (const instance &rule, const target_facts &target,
                      const std::function<bool (const layout &)> &visit);

// Calls VISIT on every node of INSNS.
template <typename visitor>
void
for_each_insn_node (const std::vector<instruction> &insns, visitor &&visit)
{
  for (const instruction &insn : insns)
    for (const expr &part : insn.parts)
      for_each_node (part, visit);
}

// E without the lowparts around it.
const expr &strip_lowparts (const expr &e);

} // namespace peepx::prove
