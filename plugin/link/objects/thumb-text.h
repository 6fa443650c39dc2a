/* What the step reads in the text of a Thumb instruction, and how it writes
   that otherwise.  */

#pragma once

#include "outline/machine/code/program.h"

namespace peepx::link
{

/* A load or a store of one value, at a constant offset from a register.  */
struct based_access
{
  /* The most that a short form reaches.  */
  static constexpr int short_reach = 124;

  unsigned base;
  int offset, size, reach;

  /* Whether DISTANCE can be added to its offset, at no cost in length.  */
  bool may_move (int64_t distance) const
  {
    return offset + distance >= 0 && offset + distance <= reach
           && distance % size == 0;
  }
  void move (machine::operation &, int distance) const;
};

/* Nothing if OP reads its base for another purpose too.  */
std::optional<based_access> as_based_access (const machine::operation &op);

/* A directive by which the linker keeps TARGET for as long as the symbol
   USER.  */
std::string reference_from (const std::string &user, const std::string &target);

/* For a short LOAD of a literal, what gives the address of the literal.  */
std::string address_of_literal (const machine::snippet &load);

/* What a line does to the fact that the flags N and Z are those of r0.  */
enum class flag_effect : uint8_t
{
  none,
  sets,
  spoils,
  /* It is a call, or a jump to another routine.  */
  transfers
};
flag_effect effect_on_result_flags (std::string_view line, bool is_in_branch);

/* BRANCH without its comparison of r0 with zero, if it needs only those.  */
std::optional<machine::snippet>
without_result_test (const machine::snippet &branch);

/* Those that the short forms of push and pop can name, besides lr and pc.  */
constexpr machine::register_set short_list_registers = 0xff;

/* For a push or a pop that ends with lr or pc, its other registers.  */
std::optional<machine::register_set> stack_list (const machine::snippet &);
machine::snippet with_stack_list (const machine::snippet &,
                                  machine::register_set);
/* Each is followed by a comma.  */
std::string names_in_list (machine::register_set);

/* These are for any LINE within a function, even one of inline assembly.  */
bool may_push_or_pop (std::string_view line);
bool may_leave_function (std::string_view line);

} // namespace peepx::link
