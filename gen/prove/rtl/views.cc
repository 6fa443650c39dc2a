// The part of the executor that deals with registers and the parts of values:
// low parts, subregs and bit-fields.

#include "check/views.h"

#include "check/target_conditions.h"
#include "prove/rtl/executor.h"

#include <algorithm>

namespace peepx::prove
{

operand_form
executor::form_of (const expr &e) const
{
  if (e.kind == op::operand)
    return m_layout.forms[*e.operand];
  if (e.kind == op::hard_reg)
    return operand_form::reg;
  if (e.kind == op::mem)
    return operand_form::mem;
  if ((e.kind == op::lowpart || is_subreg (e))
      && form_of (e.args[0]) == operand_form::reg
      && (e.kind == op::lowpart
          || lowest_bit (e).value_or (0) % m_layout.word_bits == 0))
    return operand_form::reg;
  return e.is_constant ? operand_form::constant : operand_form::formula;
}

const placed_register &
executor::placed (const expr &e) const
{
  const expr &whole = strip_views (e);
  return m_layout.find (whole.kind == op::hard_reg
                            ? whole.text
                            : m_rule.operands[*whole.operand].name);
}

// Where SUBREG starts in its value; nothing if it is the wider of the two.  Its
// offset counts bytes as they would lie in memory.
std::optional<unsigned>
executor::lowest_bit (const expr &subreg) const
{
  const unsigned inner = subreg.args[0].type.bits / 8,
                 outer = subreg.type.bits / 8, word = m_layout.word_bits / 8;
  const expr &offset = subreg.args[1];
  if (!inner || !outer || offset.kind != op::literal || offset.value < 0
      || offset.value % outer != 0
      || (offset.value != 0 && offset.value + outer > inner))
    throw cannot_model{ "'" + text (subreg) + "'" };
  if (outer >= inner)
    return outer == inner ? std::optional (0u) : std::nullopt;
  const unsigned before = offset.value.get_ui (),
                 after = inner - outer - before;
  const auto from_low_end = [&] (fact order) {
    return m_layout.facts.holds (order) ? after : before;
  };
  return 8
         * ((inner > word ? from_low_end (fact::words_big_endian) / word * word
                          : 0)
            + (outer < word ? from_low_end (fact::bytes_big_endian) % word
                            : 0));
}

// In an instruction a narrower view has the low words.  In a condition it is
// the register with the same number.
register_range
executor::range_of (const expr &e) const
{
  if (e.kind != op::lowpart && !is_subreg (e))
    return m_registers.range (placed (e).range.first, model_width (e.type));
  const register_range whole = range_of (e.args[0]),
                       view
                       = m_registers.range (whole.first, model_width (e.type));
  if (is_subreg (e) && view.count > whole.count)
    throw cannot_model{ "'" + text (e) + "', which takes more registers," };
  if (!m_is_running || view.count > whole.count)
    return view;
  const unsigned bit = is_subreg (e) ? lowest_bit (e).value_or (0) : 0;
  return m_registers.words (whole, bit / m_layout.word_bits, view.count);
}

// Where the high word comes first, a wider view would start before its
// register, and the generated code does not let it.
register_range
executor::accessed_range (const expr &e)
{
  const declared_fact *pc = m_layout.target.declaration_of ("program_counter");
  if (const std::optional<unsigned> number = placed (e).number;
      pc && number && pc->values[0] == std::to_string (*number))
    throw cannot_model{ "the program counter" };
  const register_range where = range_of (e);
  m_is_abandoned |= m_is_running && e.kind == op::lowpart
                    && where.count > placed (e).range.count
                    && !may_know_neighbours (m_rule)
                    && m_layout.has_high_word_first ();
  return where;
}

// Whether instructions on SI expect, and leave, its sign in the rest of WHERE.
bool
executor::keeps_sign_extended (register_range where) const
{
  return m_is_running && m_layout.widths[where.first] == 64
         && !m_layout.facts.holds (fact::noop_truncation);
}

term
executor::read_register (const expr &e)
{
  const register_range where = accessed_range (e);
  for (unsigned r = where.first; r < where.end (); ++r)
    {
      m_insn.use.reads[r] = m_z3.bool_val (true);
      ++m_insn.named[r];
    }
  const unsigned bits = model_width (e.type);
  term result = m_registers.read (where.first, bits);
  if (bits > 32 || !keeps_sign_extended (where))
    return result;
  const term whole = m_registers.contents (where.first),
             is_extended = whole == z3::sext (whole.extract (31, 0), 32);
  if (placed (e).bits <= 32)
    {
      if (!m_in_emit && e.type.name == "SI")
        assume (is_extended);
      return result;
    }
  return z3::ite (z3::ule (m_registers.defined_bits (where.first), 32)
                      || is_extended,
                  result, unknown_function ("not truncated", bits, { whole }));
}

// A low part or a subreg that is not a register.
term
executor::read_view (const expr &e)
{
  const expr &whole = e.args[0];
  const unsigned bits = model_width (e.type);
  const bool is_memory = form_of (whole) == operand_form::mem;
  if (e.kind == op::lowpart)
    {
      if (bits > model_width (whole.type))
        throw cannot_model{ "a wider view of '" + text (whole)
                            + "', which may be no register," };
      return is_memory ? m_memory.load (refer_to (whole), (bits + 7) / 8,
                                        is_volatile (whole))
                       : resize (value (whole), bits, false);
    }
  if (is_memory)
    throw cannot_model{ "a subreg of memory" };
  const std::optional<unsigned> bit = lowest_bit (e);
  const term all = value (whole);
  if (bit)
    return all.extract (*bit + bits - 1, *bit);
  return z3::concat (unknown_function ("rest", bits - width_of (all), { all }),
                     all);
}

void
executor::assign_register (const expr &destination, const term &source,
                           bool keep_rest)
{
  const register_range where = accessed_range (destination);
  note_set (where, !keep_rest);
  const bool extends = destination.type.name == "SI" && !keep_rest
                       && keeps_sign_extended (where);
  const term written = extends ? resize (source, 64, true) : source;
  m_insn.writes.push_back (
      [=] { m_registers.write (where.first, written, keep_rest); });
}

// The value, the size and the position of the bit-field E, counting from the
// lowest bit.
std::vector<term>
executor::field_operands (const expr &e)
{
  std::vector<term> operands = operand_values (e);
  if (!m_layout.facts.holds (fact::bits_big_endian))
    return operands;
  const unsigned unit = width_of (operands[0]);
  if (form_of (e.args[0]) != operand_form::mem
      && unit < std::min (32u, m_layout.word_bits))
    throw cannot_model{ "a bit-field that counts from the top of less than a "
                        "register" };
  const unsigned wide
      = 2 + std::max ({ 16u, width_of (operands[1]), width_of (operands[2]) });
  operands[2] = int (unit) - resize (operands[1], wide, false)
                - resize (operands[2], wide, false);
  return operands;
}

// What the target makes of a field that does not lie within its value.  In
// memory that takes in other bytes, which a store may have changed.
term
executor::outside_field (const expr &e, unsigned width,
                         std::vector<term> operands)
{
  if (form_of (e.args[0]) == operand_form::mem)
    {
      if (!m_memory.is_untouched ())
        return arbitrary_value (m_z3, width);
      operands.push_back (m_references.back ().access.address);
    }
  return unknown_function ("target's " + std::string (rtl_code (e.kind)), width,
                           operands);
}

term
executor::read_field (const expr &e)
{
  const std::vector<term> operands = field_operands (e);
  const operation field = operate (e, operands);
  const term is_within = field.in_domain.simplify ();
  if (is_within.is_true ())
    return field.value;
  return z3::ite (is_within, field.value,
                  outside_field (e, width_of (field.value), operands));
}

void
executor::assign_field (const expr &destination, const term &source)
{
  const expr &whole = destination.args[0];
  std::vector<term> operands = field_operands (destination);
  const term is_within = operate (destination, operands).in_domain;
  const unsigned width = width_of (operands[0]);
  const term size = resize (operands[1], width, false),
             position = resize (operands[2], width, false);
  const term mask
      = z3::shl (~z3::shl (m_z3.bv_val (-1, width), size), position);
  const term merged
      = (operands[0] & ~mask)
        | (z3::shl (resize (source, width, false), position) & mask);
  operands.push_back (source);
  if (form_of (whole) == operand_form::mem && !is_within.simplify ().is_true ())
    throw cannot_model{ "storing to a bit-field that may lie outside '"
                        + text (whole) + "'" };
  assign (whole,
          z3::ite (is_within, merged,
                   unknown_function ("target's insertion", width, operands)));
}

} // namespace peepx::prove
