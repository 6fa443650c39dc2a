#include "prove/executor.h"

#include "prove/flags.h"

namespace peepx::prove
{

namespace
{

constexpr unsigned label_bits = 16;

// On these back ends GCC relies on a narrow load filling its register
// (LOAD_EXTEND_OP).
term
as_loaded (const term &value, const layout &where)
{
  const std::string &target = where.target.name;
  if ((target != "arm" && target != "riscv")
      || width_of (value) >= where.word_bits)
    return value;
  return resize (value, where.word_bits,
                 target == "riscv" && width_of (value) == 32);
}

} // namespace

executor::executor (z3::context &z3, const instance &rule, const layout &where)
    : evaluator (z3, rule), m_layout (where), m_registers (z3, where.widths),
      m_memory (z3, where.is_big_endian), m_pc (z3.bv_val (0, label_bits)),
      m_traps (z3.bool_val (false)), m_malformed (m_traps)
{
  start_insn ();
}

operand_form
executor::form_of (const expr &e) const
{
  switch (e.kind)
    {
    case op::operand:
      return m_layout.forms[*e.operand];
    case op::hard_reg:
      return operand_form::reg;
    case op::mem:
      return operand_form::mem;
    case op::lowpart:
      if (form_of (e.args[0]) == operand_form::reg)
        return operand_form::reg;
      [[fallthrough]];
    default:
      return e.is_constant ? operand_form::constant : operand_form::formula;
    }
}

register_range
executor::range_of (const expr &e) const
{
  const expr &base = strip_lowparts (e);
  const std::string &name = base.kind == op::hard_reg
                                ? base.text
                                : m_rule.operands[*base.operand].name;
  return m_registers.range (m_layout.find (name).range.first,
                            model_width (e.type));
}

term
executor::flag (const expr &e, const std::string &what) const
{
  return m_z3.bool_const ((text (e) + " " + what).c_str ());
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
    return m_z3.bool_val (range_of (e).contains (r));
  if (e.kind == op::operand && form_of (e) != operand_form::constant)
    {
      // No address is made of flags.
      if (form_of (e) == operand_form::mem && m_layout.is_flags[r])
        return m_z3.bool_val (false);
      return flag (e, "mentions " + std::to_string (r));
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
      }
  return unknown_function (
      form_of (e) == operand_form::mem ? "address" : "formula", width, inputs);
}

term
executor::read_register (const expr &e, unsigned bits)
{
  register_range where = range_of (e);
  for (unsigned r = where.first; r < where.end (); ++r)
    {
      m_insn.use.reads[r] = m_z3.bool_val (true);
      ++m_insn.named[r];
    }
  return m_registers.read (where.first, bits);
}

term
executor::flags_value (const expr &e)
{
  for (const expr &argument : e.args)
    if (argument.type.kind != type_kind::integer
        && argument.type.kind != type_kind::none)
      throw cannot_model{ "'compare' in mode " + argument.type.name };
  if (e.type.kind != type_kind::flags)
    throw cannot_model{ "'compare' without a mode of the flags" };
  unsigned width = model_width (e.args[e.args[0].type.bits ? 0 : 1].type);
  term a = value_in (e.args[0], width), b = value_in (e.args[1], width);
  return compare_into_flags (m_layout.target, e.type, a, b);
}

std::optional<term>
executor::special_truth (const expr &e)
{
  if (is_comparison (e.kind) && e.args[0].type.kind == type_kind::flags)
    return test_flags (m_layout.target, e.args[0].type, e.kind,
                       value (e.args[0]));
  if (e.kind == op::symbol && e.text == "BYTES_BIG_ENDIAN")
    return m_z3.bool_val (m_layout.is_big_endian);
  if (e.kind == op::symbol && e.text == "STRICT_ALIGNMENT")
    return needs_alignment ();
  return std::nullopt;
}

std::optional<term>
executor::special_value (const expr &e)
{
  if (form_of (e) == operand_form::reg)
    return read_register (e, model_width (e.type));
  if (form_of (e) == operand_form::mem)
    return load (e);
  if (e.kind == op::operand
      && m_rule.operands[*e.operand].kind == operand_kind::label)
    return z3::concat (m_z3.bv_val (1, 1),
                       resize (unknown (e), label_bits - 1, false));
  if (e.kind == op::operand && form_of (e) == operand_form::formula)
    return formula (e, model_width (e.type));
  if (e.kind == op::lowpart && !e.is_constant)
    return read_lowpart (e);
  if (e.kind == op::symbol && e.text == "BITS_PER_WORD")
    return m_z3.bv_val (m_layout.word_bits, model_width (e.type));
  if (e.kind == op::compare)
    return flags_value (e);
  if (is_comparison (e.kind) && !e.is_constant && e.type.bits > 1
      && m_layout.target.may_have (fact::store_flag_value, "-1"))
    return -from_truth (truth (e), e.type.bits);
  if (e.kind == op::pc)
    return m_z3.bv_val (0, label_bits);
  if (e.kind == op::label_ref)
    return value (e.args[0]);
  if (e.kind == op::if_then_else && e.type.bits == 0
      && e.type.kind == type_kind::none)
    {
      term taken = truth (e.args[0]), a = value (e.args[1]),
           b = value (e.args[2]);
      unsigned width = std::min (width_of (a), width_of (b));
      return z3::ite (taken, resize (a, width, false),
                      resize (b, width, false));
    }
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
executor::run_time_value (const expr &e, const operation &result,
                          const std::vector<term> &operands)
{
  term in_domain = result.in_domain.simplify ();
  if (in_domain.is_true ())
    return result.value;
  if (e.kind >= op::sdiv && e.kind <= op::umod)
    m_traps = either (m_traps, !in_domain);
  std::vector<term> inputs = operands;
  if (e.kind >= op::shl && e.kind <= op::rotr && width_of (inputs[1]) < 64)
    inputs[1] = resize (inputs[1], 64, false);
  std::string name
      = "target's "
        + (e.kind == op::other ? e.text : std::string (rtl_code (e.kind)));
  return z3::ite (in_domain, result.value,
                  unknown_function (name, width_of (result.value), inputs));
}

void
executor::note_set (register_range where, bool is_whole)
{
  for (unsigned r = where.first; r < where.end (); ++r)
    {
      ++m_insn.named[r];
      ++m_insn.set[r];
      m_insn.use.sets[r] = true;
      if (is_whole)
        m_insn.use.kills[r] = true;
      else
        m_insn.use.reads[r] = m_z3.bool_val (true);
    }
}

void
executor::assign_register (const expr &destination, const term &source,
                           bool keep_rest)
{
  register_range where = range_of (destination);
  note_set (where, !keep_rest);
  m_insn.writes.push_back (
      [=] { m_registers.write (where.first, source, keep_rest); });
}

void
executor::assign_field (const expr &destination, const term &source)
{
  const expr &whole = destination.args[0];
  if (form_of (whole) != operand_form::reg)
    throw cannot_model{ "storing to a bit-field of '" + text (whole) + "'" };
  std::vector<term> operands = operand_values (destination);
  unsigned width = width_of (operands[0]);
  term size = resize (operands[1], width, false),
       position = resize (operands[2], width, false);
  term mask = z3::shl (~z3::shl (m_z3.bv_val (-1, width), size), position);
  term merged = (operands[0] & ~mask)
                | (z3::shl (resize (source, width, false), position) & mask);
  operands.push_back (source);
  assign_register (
      whole,
      z3::ite (operate (destination, { operands[0], size, position }).in_domain,
               merged,
               unknown_function ("target's insertion", width, operands)),
      false);
}

void
executor::assign (const expr &destination, const term &source)
{
  const expr &place = strip_lowparts (destination);
  if (destination.kind == op::pc)
    m_insn.writes.push_back ([=] { m_pc = source; });
  else if (destination.kind == op::zero_extract)
    assign_field (destination, source);
  else if (destination.kind == op::strict_low_part
           && form_of (destination.args[0]) == operand_form::reg)
    assign_register (destination.args[0], source, true);
  else if (destination.kind == op::strict_low_part)
    assign (destination.args[0], source);
  else if (form_of (destination) == operand_form::reg)
    assign_register (destination, source, false);
  else if (form_of (place) == operand_form::mem && width_of (source) % 8 == 0)
    {
      term address = refer_to (place), is_seen = is_volatile (place);
      m_insn.writes.push_back (
          [=] { m_memory.store (address, source, is_seen); });
    }
  else
    throw cannot_model{ "storing to '" + text (destination) + "'" };
}

void
executor::run_part (const expr &part)
{
  if (part.kind == op::set)
    {
      const expr &destination = part.args[0], &source = part.args[1];
      const expr &place = destination.kind == op::strict_low_part
                              ? destination.args[0]
                              : destination;
      bool is_sized = place.kind != op::pc && place.kind != op::zero_extract;
      term result
          = is_sized ? resize (value (source), model_width (place.type), true)
                     : value (source);
      if (form_of (destination) == operand_form::reg
          && source.type.kind == type_kind::integer
          && form_of (strip_lowparts (source)) == operand_form::mem)
        result = as_loaded (result, m_layout);
      assign (destination, result);
    }
  else if (part.kind == op::clobber
           && form_of (part.args[0]) == operand_form::reg)
    {
      register_range where = range_of (part.args[0]);
      note_set (where, true);
      m_insn.writes.push_back ([=] { m_registers.clobber (where); });
    }
  else if (part.kind == op::use)
    m_memory.observe ("use", { value (part.args[0]) }, m_z3.bool_val (true));
  else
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
             { never, std::vector<bool> (count), std::vector<bool> (count) } };
  for (const placed_register &each : m_layout.registers)
    if (each.name == "sp" && each.number)
      m_stack_levels.push_back (m_registers.read (each.range.first, each.bits));
}

void
executor::run (const std::vector<instruction> &insns)
{
  for (const instruction &insn : insns)
    {
      if (!m_pc.is_numeral ())
        throw cannot_model{ "an instruction after a jump" };
      for (const expr &part : insn.parts)
        run_part (part);
      for (const auto &write : m_insn.writes)
        write ();
      for (unsigned r = 0; r < m_registers.size (); ++r)
        if (m_insn.named[r] > 0)
          m_malformed
              = either (m_malformed, m_insn.set[r] > 1 ? m_z3.bool_val (true)
                                                       : m_insn.stepped[r]);
      m_uses.push_back (m_insn.use);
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
