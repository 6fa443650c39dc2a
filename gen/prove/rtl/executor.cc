#include "prove/rtl/executor.h"

#include "check/condition_list.h"
#include "check/views.h"
#include "prove/flags.h"

#include <algorithm>

namespace peepx::prove
{

namespace
{

// A place to go on at is an address with a one above it, or 0 for the next
// instruction.
constexpr unsigned code_address_bits = 64;

bool
is_sum (const expr &e)
{
  return e.kind == op::add || (e.kind == op::zero_extend && is_sum (e.args[0]));
}

bool
has_quotient (const instance &rule)
{
  const auto divides = [] (const expr &e) {
    return !e.is_constant && (e.kind == op::sdiv || e.kind == op::udiv);
  };
  return !nodes_of (rule.match, divides).empty ()
         || !nodes_of (rule.emit, divides).empty ();
}

} // namespace

executor::executor (z3::context &z3, const instance &rule, const layout &where)
    : evaluator (z3, rule), m_layout (where), m_sharing (z3, where),
      m_registers (z3, where), m_memory (z3, where),
      m_pc (z3.bv_val (0, code_address_bits + 1)),
      m_traps (z3.bool_val (false)), m_malformed (m_traps)
{
  start_insn ();
}

term
executor::flag (const expr &e, const std::string &what) const
{
  return m_z3.bool_const ((text (e) + " " + what).c_str ());
}

term
executor::register_flag (const expr &e, const std::string &what,
                         unsigned r) const
{
  return m_sharing.common (r, [&] (unsigned s) {
    return flag (e, what + " " + std::to_string (s));
  });
}

term
executor::identity (const expr &e) const
{
  return m_z3.bv_const ((text (e) + " identity").c_str (), 8);
}

term
executor::mentions (const expr &e, unsigned r) const
{
  if (form_of (e) == operand_form::reg)
    return m_sharing.contains (range_of (e), r);
  if (e.kind == op::operand && form_of (e) != operand_form::constant)
    {
      // No address is made of flags.
      if (form_of (e) == operand_form::mem && m_layout.is_flags[r])
        return m_z3.bool_val (false);
      for (const placed_register &each : m_layout.registers)
        if (each.range.contains (r) && each.absent_from.count (*e.operand))
          return m_z3.bool_val (false);
      return register_flag (e, "mentions", r);
    }
  term result = m_z3.bool_val (false);
  for (const expr &argument : e.args)
    if (!argument.is_constant)
      result = either (result, mentions (argument, r));
  return result;
}

// The value of E, an operand of unknown shape, or its address.
term
executor::formula (const expr &e, unsigned width)
{
  std::vector<term> inputs{ identity (e) };
  for (unsigned r = 0; r < m_registers.size (); ++r)
    if (term mentioned = mentions (e, r); !mentioned.is_false ())
      {
        const term &contents = m_registers.contents (r);
        inputs.push_back (z3::ite (mentioned, contents,
                                   m_z3.bv_val (0, width_of (contents))));
        m_insn.use.reads[r] = either (m_insn.use.reads[r], mentioned);
        if (form_of (e) == operand_form::formula)
          m_insn.in_formula[r] = either (m_insn.in_formula[r], mentioned);
      }
  return unknown_function (
      form_of (e) == operand_form::mem ? "address" : "formula", width, inputs);
}

term
executor::flags_value (const expr &e)
{
  if (e.type.kind != type_kind::flags)
    throw cannot_model{ "'compare' without a mode of the flags" };
  unsigned width = model_width (e.args[e.args[0].type.bits ? 0 : 1].type);
  term a = value_in (e.args[0], width), b = value_in (e.args[1], width);
  return compare_into_flags (m_layout.target, e.type, a, b,
                             is_sum (e.args[0]) || !e.args[1].is_constant);
}

term
executor::selection (const expr &e)
{
  const unsigned width = model_width (e.type);
  const term taken = truth (e.args[0]);
  m_arms.push_back (taken);
  const term yes = resize (value (e.args[1]), width, true);
  m_arms.back () = !taken;
  const term no = resize (value (e.args[2]), width, true);
  m_arms.pop_back ();
  return z3::ite (taken, yes, no);
}

// Whether the processor gets to the part of an instruction that is being read.
term
executor::is_worked_out () const
{
  term result = m_z3.bool_val (true);
  if (!m_arms.empty () && !m_layout.facts.holds (fact::select_reads_both))
    for (const term &condition : m_arms)
      result = both (result, condition);
  return result;
}

term
executor::stored_truth (const expr &e)
{
  const term one = from_truth (truth (e), e.type.bits);
  if (m_layout.facts.is (fact::store_flag_value, "1"))
    return one;
  if (m_layout.facts.is (fact::store_flag_value, "-1"))
    return -one;
  const term chosen = m_z3.bv_const ("a stored truth", e.type.bits);
  assume (chosen != 0);
  return -one & chosen;
}

std::optional<term>
executor::special_truth (const expr &e)
{
  if (is_uninterpreted (e))
    return uninterpreted_value (e) != 0;
  if (is_comparison (e.kind) && e.args[0].type.kind == type_kind::flags)
    return test_flags (m_layout.target, e.args[0].type, e.kind,
                       value (e.args[0]));
  if (e.kind == op::symbol && e.text == "BYTES_BIG_ENDIAN")
    return m_z3.bool_val (m_layout.facts.holds (fact::bytes_big_endian));
  if (e.kind == op::symbol && e.text == "STRICT_ALIGNMENT")
    return needs_alignment ();
  return std::nullopt;
}

std::optional<term>
executor::special_value (const expr &e)
{
  if (form_of (e) == operand_form::reg)
    return read_register (e);
  if (form_of (e) == operand_form::mem)
    return load (e);
  if (e.kind == op::operand && form_of (e) == operand_form::formula)
    return formula (e, model_width (e.type));
  if ((e.kind == op::lowpart && !e.is_constant) || is_subreg (e))
    return read_view (e);
  if (is_uninterpreted (e))
    return uninterpreted_value (e);
  if (e.kind == op::zero_extract || e.kind == op::sign_extract)
    return read_field (e);
  if (e.kind == op::symbol && e.text == "BITS_PER_WORD")
    return m_z3.bv_val (m_layout.word_bits, model_width (e.type));
  if (e.kind == op::compare)
    return flags_value (e);
  if (is_comparison (e.kind) && !e.is_constant && e.type.bits > 1)
    return stored_truth (e);
  if (e.kind == op::if_then_else && !e.is_constant)
    return selection (e);
  if (e.kind == op::chosen && !e.is_constant
      && e.args[0].type.kind != type_kind::flags)
    return m_risks.emplace_back (risk{ chosen_value (e), is_worked_out () })
        .result;
  if (e.kind == op::pc)
    throw cannot_model{ "the address of an instruction" };
  if (e.kind == op::label_ref)
    return resize (value (e.args[0]), code_address_bits, false);
  return std::nullopt;
}

// Facts are those of the start of the window, wherever the rule uses them.
term
executor::analysed_value (const expr &e)
{
  return executor (m_z3, m_rule, m_layout).value (e);
}

// Outside its domain an operator gives a value that the target fixes and the
// proof does not know.
term
executor::outside_domain (const expr &e, const std::vector<term> &operands)
{
  const unsigned width = model_width (e.type);
  const auto unknown_result = [&] (std::string_view code,
                                   const std::vector<term> &inputs) {
    return unknown_function ("target's " + std::string (code), width, inputs);
  };
  // Whatever it makes of a quotient, the remainder goes with that.
  if ((e.kind == op::smod || e.kind == op::umod) && has_quotient (m_rule))
    return operands[0]
           - unknown_result (e.kind == op::smod ? "div" : "udiv", operands)
                 * operands[1];
  if (e.kind < op::shl || e.kind > op::rotr)
    return unknown_result (e.kind == op::other ? e.text : rtl_code (e.kind),
                           operands);
  const term count = width_of (operands[1]) < 64
                         ? resize (operands[1], 64, false)
                         : operands[1];
  // GCC claims it of every mode, but processors do it only in these.
  if (width >= std::min (32u, m_layout.word_bits) && width <= m_layout.word_bits
      && !m_layout.target.may_have (fact::shift_count_truncated, "0"))
    return operate (e, { operands[0], count & int (width - 1) }).value;
  return unknown_result (rtl_code (e.kind), { operands[0], count });
}

term
executor::run_time_value (const expr &e, const operation &result,
                          const std::vector<term> &operands)
{
  term in_domain = result.in_domain.simplify ();
  if (in_domain.is_true ())
    return result.value;
  if ((e.kind >= op::sdiv && e.kind <= op::umod) || e.text == "ss_div"
      || e.text == "us_div")
    m_traps = either (m_traps, both (is_worked_out (), !in_domain));
  return z3::ite (in_domain, result.value, outside_domain (e, operands));
}

void
executor::note_set (register_range where, bool is_whole)
{
  for (unsigned r = where.first; r < where.end (); ++r)
    {
      ++m_insn.named[r];
      ++m_insn.set[r];
      m_insn.use.sets[r] = m_z3.bool_val (true);
      (is_whole ? m_insn.use.kills : m_insn.use.reads)[r]
          = m_z3.bool_val (true);
    }
}

void
executor::assign (const expr &destination, const term &source)
{
  if (destination.kind == op::zero_extract)
    assign_field (destination, source);
  else if (destination.kind == op::strict_low_part
           && form_of (destination.args[0]) == operand_form::reg)
    assign_register (destination.args[0], source, true);
  else if (destination.kind == op::strict_low_part)
    assign (destination.args[0], source);
  else if (form_of (destination) == operand_form::reg)
    assign_register (destination, source, false);
  else if (const expr &place = destination.kind == op::lowpart
                                   ? destination.args[0]
                                   : destination;
           form_of (place) == operand_form::mem && width_of (source) % 8 == 0)
    {
      term address = refer_to (place), is_seen = is_volatile (place);
      m_references.back ().is_store = true;
      // Nothing says which of two stores in one instruction comes last.
      for (const memory_access &other : m_insn.stores)
        m_malformed = either (
            m_malformed, !are_disjoint (other, m_references.back ().access));
      m_insn.stores.push_back (m_references.back ().access);
      m_insn.writes.push_back (
          [=] { m_memory.store (address, source, is_seen); });
    }
  else
    throw cannot_model{ "storing to '" + text (destination) + "'" };
}

term
executor::jump_target (const expr &e)
{
  if (e.kind == op::pc)
    return m_z3.bv_val (0, code_address_bits + 1);
  if (e.kind != op::if_then_else)
    return z3::concat (m_z3.bv_val (1, 1),
                       resize (value (e), code_address_bits, false));
  const term taken = truth (e.args[0]), there = jump_target (e.args[1]);
  return z3::ite (taken, there, jump_target (e.args[2]));
}

void
executor::jump (const expr &target)
{
  const term place = jump_target (target);
  m_insn.writes.push_back ([=] { m_pc = place; });
}

// Where it is not done, the set must leave no trace: so it is of whole
// registers, and neither loads nor traps.
void
executor::run_if (const expr &condition, const expr &part)
{
  const term is_done = truth (condition), traps = m_traps;
  const std::size_t effects = m_references.size () + m_risks.size ();
  if (part.kind == op::set && form_of (part.args[0]) == operand_form::reg
      && (part.args[0].type.kind == type_kind::flags
          || model_width (part.args[0].type) % m_layout.word_bits == 0))
    {
      const term old = value (part.args[0]),
                 fresh = resize (value (part.args[1]), width_of (old), true);
      if (m_references.size () + m_risks.size () == effects
          && z3::eq (traps, m_traps) && !m_insn.is_volatile)
        return assign (part.args[0], z3::ite (is_done, fresh, old));
    }
  throw cannot_model{ "'cond_exec' of more than a set of a whole register" };
}

void
executor::run_set (const expr &destination, const expr &source)
{
  if (destination.kind == op::pc)
    return jump (source);
  const expr &place = destination.kind == op::strict_low_part
                          ? destination.args[0]
                          : destination;
  term result = value (source);
  if (place.kind != op::zero_extract)
    result = resize (result, model_width (place.type), true);
  if (form_of (destination) == operand_form::reg
      && source.type.kind == type_kind::integer
      && form_of (strip_views (source)) == operand_form::mem)
    result = as_loaded (result);
  assign (destination, result);
}

void
executor::run_part (const expr &part)
{
  const term always = m_z3.bool_val (true);
  if (part.kind == op::set)
    run_set (part.args[0], part.args[1]);
  else if (part.kind == op::clobber
           && form_of (part.args[0]) == operand_form::reg)
    {
      register_range where = accessed_range (part.args[0]);
      note_set (where, true);
      m_insn.writes.push_back ([=] { m_registers.clobber (where); });
    }
  else if (part.kind == op::use)
    m_memory.observe ("use", { value (part.args[0]) }, always);
  else if (part.text == "cond_exec")
    run_if (part.args[0], part.args[1]);
  else if (part.text == "return" || part.text == "simple_return")
    jump (part);
  else if (part.text == "unspec" || part.text == "unspec_volatile"
           || part.text == "prefetch" || part.text == "trap_if")
    m_memory.observe ("mark", { value (part) }, always);
  else if (part.kind != op::clobber || part.args[0].kind != op::other
           || part.args[0].text != "scratch")
    throw cannot_model{ "'" + (part.kind == op::other ? part.text : text (part))
                        + "'" };
}

void
executor::start_insn ()
{
  unsigned count = m_registers.size ();
  std::vector<term> never (count, m_z3.bool_val (false));
  std::vector<unsigned> zeros (count);
  m_insn = { {},
             zeros,
             zeros,
             never,
             never,
             { never, never, never },
             m_references.size () };
  if (const placed_register *sp = m_layout.stack_pointer ())
    m_stack_levels.push_back (m_registers.read (sp->range.first, sp->bits));
}

void
executor::finish_insn ()
{
  if (m_insn.is_volatile)
    {
      // It may care where its operands lie, as an exclusive load does.
      for (std::size_t n = m_insn.first_reference; n < m_references.size ();
           ++n)
        m_memory.observe ("place", { m_references[n].access.address },
                          m_references[n].happens);
      m_barriers.push_back ({ m_uses.size (), m_registers, m_memory, m_traps });
      m_memory.forget ();
    }
  for (const auto &write : m_insn.writes)
    write ();
  register_use &use = m_uses.emplace_back ();
  for (unsigned r = 0; r < m_registers.size (); ++r)
    {
      const term is_set_twice = m_sharing.any_alias (r, [&] (unsigned s) {
        return m_z3.bool_val (m_insn.set[r] && m_insn.set[s] > (s == r));
      });
      if (m_insn.named[r] > 0)
        m_malformed
            = either (m_malformed, either (is_set_twice, m_insn.stepped[r]));
      m_malformed = either (m_malformed,
                            both (m_insn.in_formula[r], m_insn.stepped[r]));
      for (const auto list :
           { &register_use::reads, &register_use::kills, &register_use::sets })
        (use.*list).push_back (m_sharing.any_alias (
            r, [&] (unsigned s) { return (m_insn.use.*list)[s]; }));
    }
}

void
executor::run (const std::vector<instruction> &insns)
{
  m_is_running = true;
  const term next = m_pc;
  for (const instruction &insn : insns)
    {
      if (!z3::eq (m_pc, next))
        throw cannot_model{ "an instruction after a jump" };
      for (const expr &part : insn.parts)
        run_part (part);
      finish_insn ();
      start_insn ();
    }
}

void
executor::run_match ()
{
  run (m_rule.match);
}

void
executor::run_emit ()
{
  m_in_emit = true;
  run (m_rule.emit);
}

} // namespace peepx::prove
