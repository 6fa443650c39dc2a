// Runs one side of a peephole on registers and memory of unknown contents.

#pragma once

#include "audit/model/memory.h"
#include "audit/model/operations.h"
#include "audit/model/registers.h"

namespace peepx::audit
{

enum class side
{
  match,
  replacement
};

// One way in which a peephole could be wrong.
struct fault
{
  term occurs;
  std::string message;
  std::vector<std::pair<std::string, term>> details;
};

class machine
{
public:
  machine (scene &where, operations &meanings, side which,
           unsigned address_bits);

  void run (const std::vector<rtx *> &insns);

  register_writes registers;
  memory_events memory;
  term next_pc;

  // What no instruction may do.  The match is taken to do none of it.
  std::vector<fault> misdeeds;

  // The stack pointer before each instruction and at the end, if it is named.
  std::vector<term> stack_levels;
  std::optional<unsigned> stack_pointer_bits;

private:
  // What the current instruction has done, and will do once it has read all.
  struct pending
  {
    std::vector<register_writes::write> writes;
    std::vector<event> stores;
    std::vector<term> named; // Registers that stand outside addresses.
    std::vector<rtx *> steppers;
    std::map<rtx *, term> addresses, values;
  };

  void run_part (rtx *part);
  void run_open_effect (rtx *part);
  void finish_insn ();
  void forbid (const term &occurs, const std::string &message);

  // evaluation.cc
  term value_of (rtx *x);
  term value_in (rtx *x, unsigned bits);
  term truth_in (rtx *x);
  term selected (rtx *x, const std::function<term (rtx *)> &arm);
  term target_of (rtx *x);
  std::vector<argument> arguments_of (rtx *x);
  term computed (rtx *x);
  term open_value (rtx *x, unsigned bits);
  term constant_value (rtx *x, unsigned bits);
  term address_of (rtx *memory);
  term stepped_address (rtx *address, unsigned bytes);
  term load (rtx *memory);
  term read_register (rtx *x);

  std::vector<term> registers_by_weight (rtx *x);
  rtx *plain_place (rtx *x);
  void assign (rtx *place, rtx *source);
  void assign_field (rtx *field, rtx *source);
  void put (rtx *place, const term &bits, bool keeps_rest);
  void set_register (rtx *x, const std::optional<term> &bits, bool keeps_rest);
  term as_loaded (rtx *place, const term &bits);
  void clobber (rtx *place);
  term volatility (rtx *memory);
  void note (const std::string &kind, const term &when, std::vector<term> data);

  scene &s;
  operations &m_meanings;
  const side m_side;
  const unsigned m_address_bits;
  std::size_t m_insn = 0;
  unsigned m_address_depth = 0;
  term m_when;   // The condition of a cond_exec.
  term m_in_arm; // Whether the arm of an if_then_else is worked out.
  pending m_now;
  std::map<rtx *, std::size_t> m_first_use;
};

} // namespace peepx::audit
