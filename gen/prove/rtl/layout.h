// One case of an RTL rule: the width of a word, what each operand is, and where
// each register is.

#pragma once

#include "prove/claim.h"
#include "prove/rtl/fact_case.h"

#include <set>

namespace peepx::prove
{

enum class operand_form
{
  constant, // Also labels, and operands that are not used.
  reg,
  mem,
  formula // Any other rtx: some function of the registers that it mentions.
};

struct register_range
{
  unsigned first = 0, count = 0;

  unsigned end () const { return first + count; }
  bool contains (unsigned r) const { return r >= first && r < end (); }
  bool overlaps (const register_range &o) const
  {
    return first < o.end () && o.first < end ();
  }
};

// An operand or a hard register that lives in registers.
struct placed_register
{
  std::string name;
  register_range range; // In its own mode; a wider lowpart reaches further.
  unsigned bits;
  bool is_matched;
  std::optional<unsigned> number;
  bool is_stack_pointer = false;
  std::set<std::size_t>
      absent_from{}; // Operands that a condition keeps it out of.
};

struct layout
{
  const target_facts &target;
  fact_case &facts;
  unsigned word_bits = 0;
  unsigned address_bits = 0;
  std::vector<operand_form> forms{}; // For each operand.
  std::vector<placed_register> registers{};

  // For each register of the machine.  Those past the placed ones stand for
  // whatever else the addresses mention.
  std::vector<unsigned> widths{};
  std::vector<bool> is_flags{};
  std::vector<unsigned> groups{}; // Of the placed ones only; see placement.

  // The pairs of registers, the lower first, that may turn out to be one.  A
  // layout that has some stands for all the ways in which they can.
  std::set<std::pair<unsigned, unsigned>> may_coincide{};

  // A rule that cannot see an order is as right in the one as in the other.
  bool sees_word_order = false, sees_byte_order = false;

  // Whether the replacement writes a part of a word more than once.
  bool has_several_rests = false;

  // Whether the first register of a wide value holds its highest word.
  bool has_high_word_first () const
  {
    return sees_word_order && facts.holds (fact::reg_words_big_endian);
  }

  const placed_register &find (const std::string &name) const;
  const placed_register *stack_pointer () const;
};

// Calls VISIT with each layout of RULE, in each case of the facts that VISIT
// asks for, until it returns false.
void for_each_layout (const instance &rule, const target_facts &target,
                      arrangements how,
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

} // namespace peepx::prove
