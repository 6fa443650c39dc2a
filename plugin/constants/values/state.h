/* What the general registers hold at one point, after register allocation.

   A value is a base and an offset.  A base is zero, a symbol, or something
   unknown that has been given a number.  So the state knows constants, and also
   which registers lie at a fixed distance from one another:

     ldr   r3, [r0]         r3 = #7, and so is the word at r0
     adds  r2, r3, #4       r2 = #7 + 4
     movs  r1, #9           r1 = 9  */

#pragma once

#include "support/gcc.h"

namespace peepx::constants
{

struct value
{
  static constexpr unsigned no_base = 0;

  unsigned base = no_base;
  /* Nothing is known of the bits beyond it.  Void if nothing is known.  */
  machine_mode mode = VOIDmode;
  HOST_WIDE_INT offset = 0;

  explicit operator bool () const { return mode != VOIDmode; }
  bool is_number () const { return *this && base == no_base; }
  value plus (HOST_WIDE_INT distance) const;
  /* How far it lies beyond OTHER, if that is known.  */
  std::optional<HOST_WIDE_INT> distance_from (const value &other) const;
  bool is (const value &other) const { return distance_from (other) == 0; }
};

/* Gives out the bases of one function.  */
class base_numbers
{
public:
  value unknown (machine_mode mode) { return { ++count, mode }; }
  value of_symbol (const_rtx symbol, machine_mode);
  /* Of the upper half of the address WHOLE.  */
  value of_upper_half (const value &whole);

private:
  unsigned count = value::no_base;
  /* GCC keeps one copy of each name.  */
  std::unordered_map<const char *, unsigned> symbols;
  std::map<std::pair<unsigned, HOST_WIDE_INT>, unsigned> upper_halves;
};

/* The registers that a state can describe, ascending.  */
std::vector<unsigned> tracked_registers ();

/* Whether X is one of them, in the mode of an integer.  */
bool is_tracked (const_rtx x);

class register_state
{
public:
  /* Each register holds an unknown of its own.  */
  explicit register_state (base_numbers &);

  /* The value of the register REGNO or of the expression X, read in MODE.  */
  value of_register (unsigned regno, machine_mode mode) const;
  value of (const_rtx x, machine_mode mode) const;

  /* Turns the state before INSN into the state after it.  */
  void step (rtx_insn *insn);

  /* Adds that the register REG holds NUMBER.  */
  void assume (const_rtx reg, const value &number);

  /* Forgets REGISTERS, and all of memory.  */
  void forget (const HARD_REG_SET &registers);

  /* Keeps what OTHER knows too.  */
  void meet (const register_state &other);

private:
  /* What the load of a MODE at ADDRESS gives, with EXTENSION or as a MEM.  */
  struct cell
  {
    value address;
    machine_mode mode;
    rtx_code extension;
    bool is_spill;
    value content;
  };

  std::optional<cell> cell_of (const_rtx load) const;
  value of_operation (const_rtx x, machine_mode mode) const;
  void forget_register (unsigned regno);
  void forget_overwritten (const_rtx memory);
  void remember (const std::optional<cell> &, const value &content);

  base_numbers *bases;
  std::array<value, std::min (FIRST_PSEUDO_REGISTER, 48)> registers;
  std::vector<cell> cells;
};

} // namespace peepx::constants
