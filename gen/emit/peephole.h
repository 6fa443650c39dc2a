// An RTL rule lowered to the parts of a define_peephole2.  The .md emitter
// prints this form and the C++ emitter compiles it, so the two cannot differ.

#pragma once

#include "check/rules.h"

namespace peepx
{

// An rtx as a machine description writes it: (CODE:MODE FIELDS...).
//
//   (match_operand:SI 0 "pred")   (match_dup 0)   (match_scratch:SI 2 "r")
//   (match_operator:SI 3 "pred" [a b])   (match_op_dup 3 [a b])
//   (const_int -4)   (reg:CC FLAGS_REG)   (parallel [a b])   (plus:SI a b)
struct md_node
{
  enum class shape
  {
    rtx,    // TEXT is the code; ITEMS are the fields.
    vector, // ITEMS.
    word,   // TEXT is a number or the name of a constant.
    string  // TEXT, without quotes or escapes.
  };

  shape form = shape::rtx;
  std::string text;
  std::string mode; // "SI"; empty for VOIDmode.
  std::vector<md_node> items;
};

// C++ here may use operands[], peep2_next_insn, peep2_reg_dead_p,
// peep2_regno_dead_p and what rtl.h and the back end declare.  Operand N of
// the instance, unless it is a `part`, is operands[N]; further ones hold what
// PREPARATION computes.
struct peephole
{
  // The insns, and the match_scratch and match_dup that delimit scratches.
  std::vector<md_node> match;
  std::vector<std::string> conditions; // All must hold; each binds as &&'s arm.
  std::vector<md_node> emit;
  std::vector<std::string> preparation; // Statements; may FAIL or be DONE.
  std::size_t operand_count = 0;
};

// Who runs the C++.  Facts about bits come from peepx_known_zero and its kin in
// the plugin, and in a back end from md/recog-helpers.cc.
enum class host
{
  back_end,
  plugin
};

enum class mode_spelling
{
  shortest,
  alike // The C++ for one mode differs from another's only in names and
        // numbers.
};

// Guards and warnings are left to the caller.
peephole lower (const instance &rule, const target_facts &target, host where,
                mode_spelling modes = mode_spelling::shortest);

// C++ for a condition, or for a constant as a sign-extended HOST_WIDE_INT.
std::string lower_constant (const expr &e, const instance &rule,
                            const target_facts &target, host where);

} // namespace peepx
