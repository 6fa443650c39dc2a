// A define_peephole2 with its operands declared apart from its patterns, as a
// rule has them.  Two peepholes with equal outlines match and emit the same.

#pragma once

#include "import/back_end.h"

namespace peepx
{

struct outlined_operand
{
  std::string declared_by; // "match_operand" and so on; empty if prepared.
  std::string mode;
  std::string detail; // The predicate, or a scratch's constraint.
  std::size_t free_from = 0, free_to = 0;
  bool is_only_label = true; // It stands only in label_refs.
};

struct outline
{
  // Each operand is a match_dup here, and each operator a match_op_dup.
  std::vector<md_node> match, emit;
  std::vector<outlined_operand> operands;
};

// Throws refusal.
outline outline_of (const std::vector<md_node> &match,
                    const std::vector<md_node> &emit,
                    const target_facts &target);

bool operator== (const outline &a, const outline &b);

// The number of the operand that a match_dup, or the like, stands for.
std::size_t operand_number (const md_node &node);

} // namespace peepx
