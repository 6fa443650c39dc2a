// Runs RTL instructions on the symbolic machine.  executor.cc has the
// instructions, addresses.cc memory, views.cc the parts of values, and
// uninterpreted.cc the operations of unknown meaning.

#pragma once

#include "prove/rtl/memory.h"
#include "prove/rtl/registers.h"

namespace peepx::prove
{

// What one instruction does with each register.
struct register_use
{
  std::vector<term> reads; // As an operand or in an address.
  std::vector<term> kills; // Overwritten whole.
  std::vector<term> sets;  // Overwritten whole or in part.
};

// An access to memory, and what makes it.
struct reference
{
  const expr *source;
  memory_access access;
  std::optional<term> stack_pointer; // Unless the access itself steps it.
  term happens;                      // False in an arm that is not worked out.
  std::size_t barriers;              // How many come before its instruction.
  bool is_store = false;
};

// The result of an unknown function that may trap or raise an exception.
struct risk
{
  term result;
  term happens; // False in an arm that is not worked out.
};

// The machine as a volatile instruction finds it, which may look at any of it.
struct barrier
{
  std::size_t step; // The instruction's index.
  register_file registers;
  prove::memory memory;
  term traps; // Whether a division has trapped by then.
};

class executor : public evaluator
{
public:
  // The machine as it is before the window.
  executor (z3::context &z3, const instance &rule, const layout &where);

  // Runs the match or the replacement.
  void run_match ();
  void run_emit ();

  const register_file &registers () const { return m_registers; }
  const prove::memory &memory () const { return m_memory; }
  const term &next_pc () const { return m_pc; }
  const term &traps () const { return m_traps; }
  const std::vector<register_use> &uses () const { return m_uses; }
  const std::vector<reference> &references () const { return m_references; }
  const std::vector<barrier> &barriers () const { return m_barriers; }
  const std::vector<risk> &risks () const { return m_risks; }

  // The first operation that was taken for an unknown function; or empty.
  const std::string &first_unknown () const { return m_first_unknown; }

  // The stack pointer's value, if the rule names it.
  std::optional<term> stack_pointer () const;

  // Its values at the start and after each instruction; none if it is unnamed.
  const std::vector<term> &stack_levels () const { return m_stack_levels; }
  term needs_alignment () const;

  // Some instruction sets a place twice, or uses one that it also steps: not
  // valid RTL.
  const term &is_malformed () const { return m_malformed; }

  // Some view of a register is one that the generated code gives up on.
  bool is_abandoned () const { return m_is_abandoned; }

  operand_form form_of (const expr &e) const;

  // The registers of E, which has the form of a register.
  register_range range_of (const expr &e) const;

  // Whether E mentions register R, in an address or otherwise.
  term mentions (const expr &e, unsigned r) const;

  // Properties of E, which has the form of a memory reference.
  term is_volatile (const expr &e) const;
  term has_address_space (const expr &e) const;
  term steps (const expr &e, unsigned r) const;
  term steps_any (const expr &e) const;
  memory_access access_of (const expr &e);

  // Two operands of unknown shape have one identity if they are equal rtxes.
  term identity (const expr &e) const;

protected:
  std::optional<term> special_value (const expr &e) override;
  std::optional<term> special_truth (const expr &e) override;
  term run_time_value (const expr &e, const operation &result,
                       const std::vector<term> &operands) override;
  term analysed_value (const expr &e) override;

  const layout &m_layout;
  const sharing m_sharing;

private:
  // The effects of an instruction, which wait until all its parts have been
  // read.  A register counts under the name that the instruction has for it.
  struct pending
  {
    std::vector<std::function<void ()>> writes;
    std::vector<unsigned> named;  // How often each register is an operand.
    std::vector<unsigned> set;    // How often it is a destination.
    std::vector<term> stepped;    // Whether an address steps it, by any name.
    std::vector<term> in_formula; // Whether an operand of unknown shape has it.
    register_use use;
    std::size_t first_reference;
    std::vector<memory_access> stores{};
    bool is_volatile = false;
  };

  void start_insn ();
  void finish_insn ();
  void run (const std::vector<instruction> &insns);
  void run_part (const expr &part);
  void run_set (const expr &destination, const expr &source);
  void run_if (const expr &condition, const expr &part);
  void jump (const expr &target);
  term jump_target (const expr &e);
  void assign (const expr &destination, const term &source);
  void note_set (register_range where, bool is_whole);
  term flag (const expr &e, const std::string &what) const;
  term register_flag (const expr &e, const std::string &what, unsigned r) const;
  term formula (const expr &e, unsigned width);
  term flags_value (const expr &e);
  term selection (const expr &e);
  term is_worked_out () const;
  term stored_truth (const expr &e);
  term outside_domain (const expr &e, const std::vector<term> &operands);

  void note_step (unsigned r, const term &when);
  term address_of (const expr &e);
  term refer_to (const expr &e);
  term stepped_address (const expr &address, unsigned bytes);
  term load (const expr &e);
  term as_loaded (const term &value) const;

  const placed_register &placed (const expr &e) const;
  std::optional<unsigned> lowest_bit (const expr &subreg) const;
  register_range accessed_range (const expr &e);
  bool keeps_sign_extended (register_range where) const;
  term read_register (const expr &e);
  term read_view (const expr &e);
  void assign_register (const expr &destination, const term &source,
                        bool keep_rest);
  std::vector<term> field_operands (const expr &e);
  term outside_field (const expr &e, unsigned width,
                      std::vector<term> operands);
  term read_field (const expr &e);
  void assign_field (const expr &destination, const term &source);

  bool is_uninterpreted (const expr &e) const;
  term uninterpreted_value (const expr &e);

  register_file m_registers;
  prove::memory m_memory;
  term m_pc, m_traps, m_malformed;
  std::vector<term> m_arms; // The conditions of the arms being worked out.
  std::vector<register_use> m_uses;
  std::vector<reference> m_references;
  std::vector<barrier> m_barriers;
  std::vector<term> m_stack_levels;
  std::vector<risk> m_risks;
  std::string m_first_unknown;
  pending m_insn;
  bool m_is_running = false, m_in_emit = false, m_is_abandoned = false;
};

} // namespace peepx::prove
