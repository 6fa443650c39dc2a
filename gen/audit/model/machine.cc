// What a machine's instructions do.

#include "audit/model/machine.h"

#include "audit/symbolic/relations.h"
#include "audit/symbolic/rewriting.h"
#include "audit/symbolic/target.h"

namespace peepx::audit
{

machine::machine (scene &where, operations &meanings, side which,
                  unsigned address_bits)
    : registers (where), memory (where), next_pc (where.z3.bv_val (0, 64)),
      s (where), m_meanings (meanings), m_side (which),
      m_address_bits (address_bits), m_when (where.z3.bool_val (true)),
      m_in_arm (m_when)
{
}

void
machine::forbid (const term &occurs, const std::string &message)
{
  const term when = both (both (m_when, m_in_arm), occurs);
  if (when.is_false ())
    return;
  if (m_side == side::match)
    s.way.assume (negated (when));
  else
    misdeeds.push_back ({ when, message, {} });
}

void
machine::note (const std::string &kind, const term &when,
               std::vector<term> data)
{
  memory.add ({ kind, both (both (m_when, m_in_arm), when), std::move (data), 0,
                m_insn });
}

// Null BITS clobber it.
void
machine::set_register (rtx *x, const std::optional<term> &bits, bool keeps_rest)
{
  const std::vector<term> all = registers_by_weight (x);
  const unsigned each
      = (s.sized_mode (x->mode).bytes + all.size () - 1) / all.size () * 8;
  for (std::size_t i = 0; i < all.size (); ++i)
    {
      std::optional<term> low = bits;
      if (bits && all.size () > 1)
        low = prove::resize (*bits, each * all.size (), false)
                  .extract (each * i + each - 1, each * i);
      if (low)
        low = low->simplify ();
      m_now.writes.push_back (
          { m_when, all[i], nullptr, low, s.way.fresh (8), keeps_rest,
            bits && s.is_among (x->mode, s.sources.modes.flags ()) });
    }
}

// Where loads extend, GCC relies on the rest of the word.
term
machine::as_loaded (rtx *place, const term &bits)
{
  if (width_of (bits) >= 64
      || s.mode_by (
              place->mode,
              [] (const mode_info &m) {
                return m.kind == mode_class::integer;
              }).kind
             != mode_class::integer)
    return bits;
  const term how = bits_of (s.z3, number_about (s, "__load_extension (mode)",
                                                std::nullopt, place->mode));
  if (!s.way.decide (negated (are_same (how, s.z3.bv_val (0, 64)))))
    return bits;
  const unsigned word = 8 * word_bytes (s);
  // A register may be narrower than a word.
  const std::size_t unknowns = s.way.unknowns ();
  const term is_narrow
      = truth_about (s, "__register_count (regno, mode) > 1", place->number,
                     integer_mode (s, word / 8));
  if (s.way.unknowns () == unknowns && s.way.decide (is_narrow))
    return bits;
  return chosen (are_same (how, s.z3.bv_val (2, 64)),
                 prove::resize (bits, word, true),
                 prove::resize (bits, word, false));
}

// X as a register or as memory, if it is one or a subreg of one.
rtx *
machine::plain_place (rtx *x)
{
  s.classify (x);
  if (x->identity || x->parts.size () != 1 || !s.has_code (x, "subreg")
      || !x->number || !x->number->is_numeral ())
    return x;
  return part_of (s, x->mode, x->parts[0], s.mode_of (x->parts[0]),
                  x->number->get_numeral_uint64 () & 0xffff);
}

void
machine::put (rtx *place, const term &bits, bool keeps_rest)
{
  if (place->identity || !s.has_code (place, "reg mem"))
    throw gives_up{
      "it may set something that is neither a register nor memory"
    };
  if (s.has_code (place, "reg"))
    return set_register (place, bits, keeps_rest);
  if (!m_when.is_true ())
    throw gives_up{ "a conditional store has no model" };
  const unsigned bytes = s.sized_mode (place->mode).bytes;
  const term address = address_of (place);
  // Nothing can rely on the bytes that pad a value such as one of XFmode.
  const unsigned width = width_of (bits);
  const term padded
      = width % 8 == 0 && width < 8 * bytes ? term (z3::concat (
            memory.load (address, bytes).extract (8 * bytes - 1, width), bits))
                                            : prove::resize (bits, 8 * bytes,
                                                             false);
  m_now.stores.push_back ({ "store",
                            volatility (place),
                            { address, padded.simplify () },
                            bytes,
                            m_insn });
}

void
machine::assign_field (rtx *field, rtx *source)
{
  rtx *whole = plain_place (field->parts[0]);
  const std::vector<argument> parts = arguments_of (field);
  const term old = parts[0].bits;
  const unsigned width = width_of (old);
  const term size = prove::resize (parts[1].bits, 64, false),
             position = m_meanings.field_position (parts);
  const term fits = z3::ule (size, int (width))
                    && z3::ult (position, int (width))
                    && z3::ule (size + position, int (width));
  if (m_side == side::match && is_fixed (field->parts[1])
      && is_fixed (field->parts[2]) && s.has_code (whole, "reg"))
    s.way.assume (fits);
  if (s.way.is_possible (!fits))
    throw gives_up{ "it may set a bit-field that lies outside its operand" };
  const term shift = prove::resize (position, width, false),
             mask = z3::shl (~z3::shl (s.z3.bv_val (-1, width),
                                       prove::resize (size, width, false)),
                             shift),
             inserted
             = prove::resize (value_of (source), width, is_fixed (source));
  const std::size_t earlier = m_now.writes.size ();
  put (whole, (old & ~mask) | (z3::shl (inserted, shift) & mask), false);
  // What was undefined above the field stays so.
  if (m_now.writes.size () == earlier + 1 && s.has_code (whole, "reg"))
    {
      const term before = registers.defined_bits (*whole->number),
                 all = s.z3.bv_val (width, 12);
      m_now.writes.back ().defines
          = z3::ite (
                z3::ult (before, all)
                    && (m_side == side::replacement
                        || z3::uge (before, (size + position).extract (11, 0))),
                before, all)
                .simplify ();
    }
}

void
machine::assign (rtx *destination, rtx *source)
{
  rtx *place = plain_place (destination);
  if (!place->identity && s.has_code (place, "pc"))
    {
      next_pc = chosen (m_when, target_of (source), next_pc).simplify ();
      return;
    }
  if (place->parts.size () == 3 && s.has_code (place, "zero_extract"))
    return assign_field (place, source);
  const bool keeps_rest
      = place->parts.size () == 1 && s.has_code (place, "strict_low_part");
  if (keeps_rest)
    place = plain_place (place->parts[0]);
  const unsigned width = s.sized_mode (place->mode).bits;
  if (width == 0)
    throw gives_up{ "a block of memory has no model" };
  term bits = value_in (source, width);
  if (!keeps_rest && !source->identity && s.has_code (source, "mem")
      && !place->identity && s.has_code (place, "reg"))
    bits = as_loaded (place, bits);
  put (place, bits, keeps_rest);
}

void
machine::clobber (rtx *destination)
{
  rtx *place = plain_place (destination);
  if (s.has_code (place, "scratch"))
    return;
  if (place->identity || !s.has_code (place, "reg mem"))
    throw gives_up{
      "it clobbers something that is neither a register nor memory"
    };
  if (s.has_code (place, "reg"))
    return set_register (place, std::nullopt, false);
  // Both sides must do the same, and in the same place among their stores.
  const bool is_barrier = place->parts.size () == 1
                          && !place->parts[0]->identity
                          && s.has_code (place->parts[0], "scratch");
  if (is_barrier)
    note ("barrier", s.z3.bool_val (true), {});
  else
    note ("clobber", s.z3.bool_val (true),
          { address_of (place), memory.version () });
}

// PART does something to the registers that it sets, and perhaps to memory.
void
machine::run_open_effect (rtx *part)
{
  s.way.guesses.insert ("what an operand without a predicate can be");
  const term inputs = unknown_function (
      "effect", 16, { registers.inputs_of (part), memory.version () });
  m_now.writes.push_back ({ m_when, std::nullopt, part, std::nullopt, inputs });
  m_now.stores.push_back ({ "effect", m_when, { inputs }, 0, m_insn });
  // Only the last instruction of a window can be a jump.
  if (m_side == side::match && m_insn + 1 == s.matched.size ())
    throw gives_up{ "an operand without a predicate may be a jump" };
}

void
machine::run_part (rtx *part)
{
  s.classify (part);
  if (is_open_effect (part))
    return run_open_effect (part);
  if (part->identity)
    throw gives_up{ "it emits an operand as an instruction" };
  const std::vector<rtx *> &in = part->parts;
  const std::string &code = s.single_code (part);
  if (code == "parallel")
    for (rtx *each : in)
      run_part (each);
  else if (code == "set" && in.size () == 2)
    assign (in[0], in[1]);
  else if (code == "clobber" && in.size () == 1)
    clobber (in[0]);
  else if (code == "use" && in.size () == 1)
    note ("use", s.z3.bool_val (true), { value_of (in[0]) });
  else if (code == "cond_exec" && in.size () == 2 && m_when.is_true ())
    {
      m_when = truth_in (in[0]).simplify ();
      run_part (in[1]);
      m_when = s.z3.bool_val (true);
    }
  else if (code != "const_int")
    throw gives_up{ in_quotes (code) + " has no model as an instruction" };
}

void
machine::finish_insn ()
{
  for (rtx *stepper : m_now.steppers)
    for (const term &regno : m_now.named)
      forbid (steps (s, stepper, regno),
              "an instruction steps a register that it also uses");
  for (std::size_t i = 0; i < m_now.stores.size (); ++i)
    for (std::size_t j = 0; j < i; ++j)
      if (m_now.stores[i].bytes > 0 && m_now.stores[j].bytes > 0)
        forbid (m_now.stores[i].overlaps (m_now.stores[j]),
                "an instruction stores to one place twice");
  for (const event &each : m_now.stores)
    memory.add (each);
  // A register that is set twice at once holds nothing of use.
  const std::vector<register_writes::write> &all = m_now.writes;
  for (const register_writes::write &each : all)
    registers.add (each);
  for (std::size_t i = 0; i < all.size (); ++i)
    for (std::size_t j = 0; j < i; ++j)
      if (all[i].regno && all[j].regno && all[i].low)
        if (const term twice
            = s.way.reduced (both (both (all[i].when, all[j].when),
                                   are_same (*all[i].regno, *all[j].regno)));
            !twice.is_false ())
          registers.add (
              { twice, all[i].regno, nullptr, std::nullopt, s.way.fresh (8) });
  m_now = {};
  ++m_insn;
}

void
machine::run (const std::vector<rtx *> &insns)
{
  const auto note_stack = [&] {
    if (stack_pointer_bits)
      stack_levels.emplace_back (
          registers.read (stack_pointer (s), *stack_pointer_bits).simplify ());
  };
  for (rtx *insn : insns)
    {
      if (!z3::eq (next_pc, s.z3.bv_val (0, 64)))
        throw gives_up{ "an instruction follows a jump" };
      note_stack ();
      run_part (insn);
      finish_insn ();
    }
  note_stack ();
}

} // namespace peepx::audit
