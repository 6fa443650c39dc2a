// Every way in which the register operands of a rule can share hard registers.

#pragma once

#include <optional>
#include <set>
#include <vector>

namespace peepx::prove
{

struct register_need
{
  unsigned span = 1;     // How many consecutive registers it takes.
  unsigned own_span = 1; // The same, without its wider views.
  bool is_flags = false; // Flags share only with flags.
  std::optional<unsigned> number;
  std::set<std::size_t> apart; // The needs whose own spans never meet its own.
};

// Registers are numbered from 0 with no gaps.  Needs that overlap, directly or
// through others, form a group; the order of the groups means nothing.
struct placement
{
  std::vector<unsigned> first; // For each need.
  std::vector<unsigned> group; // For each register: the lowest need in it.
};

// Whether word A_WORD of A can be word B_WORD of B, the need at B_INDEX.
bool may_share (const register_need &a, unsigned a_word, const register_need &b,
                std::size_t b_index, unsigned b_word);

// The placement in which nothing is shared.
placement side_by_side (const std::vector<register_need> &needs);

// That one, and then the others; nothing if there may be more than MOST.
std::optional<std::vector<placement>>
all_placements (const std::vector<register_need> &needs, std::size_t most);

} // namespace peepx::prove
