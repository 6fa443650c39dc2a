// The values that a machine's instructions read.

#include "audit/model/machine.h"
#include "audit/symbolic/relations.h"
#include "audit/symbolic/target.h"
#include "prove/operators.h"

#include <algorithm>

namespace peepx::audit
{

// From the least significant on.
std::vector<term>
machine::registers_by_weight (rtx *x)
{
  std::vector<term> all = registers_of (s, x);
  if (m_address_depth == 0)
    m_now.named.insert (m_now.named.end (), all.begin (), all.end ());
  if (all.size () > 1 && s.way.decide (truth_about (s, "REG_WORDS_BIG_ENDIAN")))
    return { all.rbegin (), all.rend () };
  return all;
}

term
machine::read_register (rtx *x)
{
  const mode_info &mode = s.sized_mode (x->mode);
  const std::vector<term> all = registers_by_weight (x);
  if (m_address_depth > 0 && m_side == side::match)
    s.add_detail ([&where = s, first = *x->number] {
      return may_be_in_address (where, first);
    });
  const unsigned each = all.size () == 1
                            ? mode.bits
                            : (mode.bytes + all.size () - 1) / all.size () * 8;
  term result = registers.read (all[0], each);
  for (std::size_t i = 1; i < all.size (); ++i)
    result = z3::concat (registers.read (all[i], each), result);
  return prove::resize (result, mode.bits, false);
}

term
machine::constant_value (rtx *x, unsigned bits)
{
  if (x->number)
    return prove::resize (*x->number, bits, true);
  if (!x->identity && x->parts.size () == 1
      && s.has_code (x, "label_ref const"))
    return value_in (x->parts[0], bits);
  if (!x->identity && s.has_code (x, "pc"))
    return s.z3.bv_val (0, bits);
  if (!x->identity)
    return prove::resize (computed (x), bits, true);
  const term some = unknown_bits ("constant", bits, { *x->identity });
  if ((s.options (x->code) & codes ("const_double const_fixed const_vector"))
          .none ())
    return some;
  return chosen (are_same (*x->identity, s.z3.bv_val (0, 10)),
                 s.z3.bv_val (0, bits), some);
}

// X is some function of the registers that it mentions, and perhaps of memory.
term
machine::open_value (rtx *x, unsigned bits)
{
  if (!x->is_operand && m_address_depth > 0)
    for (const register_writes::write &each : registers.all ())
      if (each.regno && s.way.is_possible (mentions (s, x, *each.regno)))
        s.add_detail ([&where = s, x, regno = *each.regno] {
          return either (negated (mentions (where, x, regno)),
                         may_be_in_address (where, regno));
        });
  const term reads_memory
      = x->is_operand || (s.sources.address_codes () & codes ("mem")).any ()
            ? unknown_function ("reads memory", 0, { *x->identity })
            : term (s.z3.bool_val (false));
  const term inputs = unknown_function (
      "inputs", 16,
      { registers.inputs_of (x),
        chosen (reads_memory, memory.version (), s.z3.bv_val (0, 16)) });
  if (std::find (m_now.steppers.begin (), m_now.steppers.end (), x)
          == m_now.steppers.end ()
      && s.way.is_possible (steps (s, x)))
    {
      m_now.steppers.push_back (x);
      m_now.writes.push_back (
          { m_when, std::nullopt, x, std::nullopt, inputs });
    }
  if (!x->is_operand)
    return unknown_bits ("formula", bits, { inputs });
  s.way.guesses.insert ("what an operand without a predicate can be");
  const term result = chosen (
      *x->is_volatile,
      unknown_function ("seen", 16, { inputs, memory.version (true) }), inputs);
  note ("volatile operand", *x->is_volatile, { inputs });
  return unknown_bits ("formula", bits, { result });
}

term
machine::stepped_address (rtx *address, unsigned bytes)
{
  const std::string &code = s.single_code (address);
  if (address->parts.size () != (has_suffix (code, "modify") ? 2 : 1))
    throw gives_up{ in_quotes (code) + " has the wrong number of operands" };
  rtx *base = address->parts[0];
  s.classify (base);
  if (base->identity || !s.has_code (base, "reg"))
    throw gives_up{ "it steps something that is no register" };
  const term before = value_of (base);
  const term after
      = has_suffix (code, "modify")
            ? value_in (address->parts[1], width_of (before))
            : term (before
                    + (has_suffix (code, "inc") ? int (bytes) : -int (bytes)));
  m_now.steppers.push_back (address);
  set_register (base, after, false);
  return has_prefix (code, "pre") ? after : before;
}

term
machine::address_of (rtx *memory)
{
  if (const auto found = m_now.addresses.find (memory);
      found != m_now.addresses.end ())
    return found->second;
  if (memory->parts.size () != 1)
    throw gives_up{ "a mem has no address" };
  rtx *address = memory->parts[0];
  s.classify (address);
  ++m_address_depth;
  const term bits
      = is_fixed (address)  ? constant_value (address, m_address_bits)
        : address->identity ? open_value (address, m_address_bits)
        : s.has_code (address, "AUTO_INC")
            ? stepped_address (address, s.sized_mode (memory->mode).bytes)
            : value_of (address);
  --m_address_depth;
  term result = prove::resize (bits, m_address_bits, false).simplify ();
  if (memory->alignment && m_first_use.count (memory) == 0
      && m_side == side::match)
    for (int bytes = 2; bytes <= 64; bytes *= 2)
      s.way.assume (z3::implies (*memory->alignment >= 8 * bytes,
                                 (result & (bytes - 1)) == 0));
  m_now.addresses.emplace (memory, result);
  return result;
}

// The mem of a match_dup is equal to the first, but need not be marked alike.
term
machine::volatility (rtx *memory)
{
  const bool is_first
      = m_first_use.emplace (memory, m_insn).first->second == m_insn;
  if (!memory->is_volatile)
    return s.z3.bool_val (false);
  return is_first || m_side == side::replacement ? *memory->is_volatile
                                                 : s.way.fresh (0);
}

term
machine::load (rtx *place)
{
  const mode_info &mode = s.sized_mode (place->mode);
  if (mode.bytes == 0)
    throw gives_up{ "a block of memory has no model" };
  const term address = address_of (place);
  term bits = memory.load (address, mode.bytes);
  event made{ "load", volatility (place),     { address }, mode.bytes,
              m_insn, both (m_when, m_in_arm) };
  // Volatile memory need not hold what it held before.
  int earlier = 0;
  for (const event &each : memory.all ())
    if (each.kind == "effect")
      throw gives_up{
        "it loads what an operand without a predicate may have stored"
      };
    else
      earlier += each.bytes > 0 && each.insn < m_insn
                 && z3::eq (each.address (), address);
  if (earlier > 0 && place->is_volatile)
    bits = chosen (*place->is_volatile,
                   unknown_function ("read again", 8 * mode.bytes,
                                     { address, s.z3.bv_val (earlier, 8) }),
                   bits);
  if (std::none_of (memory.all ().begin (), memory.all ().end (),
                    [&] (const event &e) {
                      return e.insn == m_insn && e.bytes == mode.bytes
                             && z3::eq (e.address (), address)
                             && (e.happens ().is_true ()
                                 || z3::eq (e.happens (), made.happens ()));
                    }))
    memory.add (std::move (made));
  return prove::resize (bits, mode.bits, false);
}

std::vector<argument>
machine::arguments_of (rtx *x)
{
  std::vector<argument> result;
  result.reserve (x->parts.size ());
  for (rtx *part : x->parts)
    result.push_back ({ part, value_of (part) });
  return result;
}

term
machine::truth_in (rtx *x)
{
  s.classify (x);
  if (!x->identity && s.has_code (x, "COMPARISON"))
    return m_meanings.truth (x, arguments_of (x));
  return value_of (x) != 0;
}

// The arm that is not taken need not load, nor divide.
term
machine::selected (rtx *x, const std::function<term (rtx *)> &arm)
{
  const target_facts &facts = s.sources.facts;
  const term reads_both = facts.may_have (fact::select_reads_both, "1")
                              ? facts.may_have (fact::select_reads_both, "0")
                                    ? s.z3.bool_const ("both arms are read")
                                    : s.z3.bool_val (true)
                              : s.z3.bool_val (false);
  const term test = truth_in (x->parts[0]), outer = m_in_arm;
  m_in_arm = both (outer, either (reads_both, test));
  const term then = arm (x->parts[1]);
  m_in_arm = both (outer, either (reads_both, negated (test)));
  const term otherwise = arm (x->parts[2]);
  m_in_arm = outer;
  return chosen (test, then, otherwise);
}

term
machine::computed (rtx *x)
{
  if (s.has_code (x, "parallel"))
    {
      std::vector<term> key{ s.z3.bool_val (true) };
      for (const argument &each : arguments_of (x))
        key.push_back (each.bits);
      return unknown_function ("selection", 16, key);
    }
  if (s.has_code (x, "EFFECT AUTO_INC scratch insn sequence unknown")
      && !s.has_code (x, "unspec_volatile"))
    throw gives_up{ in_quotes (s.single_code (x)) + " has no model" };
  if (!x->parts.empty () && s.has_code (x, "SAME_MODE")
      && s.options (s.mode_of (x)) == name_set ().set (mode_table::void_mode))
    x->mode = s.mode_of (x->parts[0]);
  const unsigned bits = s.sized_mode (s.mode_of (x)).bits;
  if (bits == 0)
    throw gives_up{ in_quotes (s.single_code (x))
                    + " of no size has no model" };
  if (x->parts.size () == 3 && s.has_code (x, "if_then_else"))
    return selected (x, [&] (rtx *arm) { return value_in (arm, bits); });
  std::vector<argument> parts = arguments_of (x);
  if (s.has_code (x, "unspec_volatile"))
    {
      const term happened = m_meanings.value (x, parts);
      const term result = unknown_function (
          "seen", bits, { happened, memory.version (true) });
      note ("unspec_volatile", s.z3.bool_val (true), { happened });
      return result;
    }
  if (parts.size () == 2 && s.options (x->code).count () == 1
      && s.has_code (x, "DIVISION"))
    forbid (!prove::apply_operator (s.single_code (x), bits,
                                    { m_meanings.fitted (parts[0], bits),
                                      m_meanings.fitted (parts[1], bits) })
                 ->in_domain,
            "it may divide by zero");
  const term result = m_meanings.value (x, parts);
  // A field of memory may reach past the byte that is named.
  if (parts.size () == 3 && s.has_code (x, "EXTRACT")
      && s.has_code (x->parts[0], "mem"))
    return chosen (
        z3::ule (prove::resize (parts[1].bits, 65, false)
                     + prove::resize (parts[2].bits, 65, false),
                 int (width_of (parts[0].bits))),
        result,
        unknown_function ("far field", bits,
                          { address_of (x->parts[0]), memory.version (),
                            parts[1].bits, parts[2].bits, result }));
  return result;
}

term
machine::value_of (rtx *x)
{
  s.classify (x);
  if (is_fixed (x) && !s.has_code (x, "scratch"))
    {
      const bool is_wide = !x->number && x->mode
                           && s.options (x->mode).count () == 1
                           && s.sized_mode (x->mode).bits > 64;
      return constant_value (x, is_wide ? s.sized_mode (x->mode).bits : 64);
    }
  if (!x->identity && s.has_code (x, "reg"))
    return read_register (x);
  if (const auto found = m_now.values.find (x); found != m_now.values.end ())
    return found->second;
  if (x->identity && s.sized_mode (s.mode_of (x)).bits == 0)
    throw gives_up{ "an operand may be a block of memory, which has no model" };
  const term result = x->identity ? open_value (x, s.sized_mode (x->mode).bits)
                      : s.has_code (x, "mem") ? load (x)
                                              : computed (x);
  // What may have been skipped is done again where it is next needed.
  if (!both (m_when, m_in_arm).is_true ())
    return result.simplify ();
  return m_now.values.emplace (x, result.simplify ()).first->second;
}

term
machine::value_in (rtx *x, unsigned bits)
{
  s.classify (x);
  return is_fixed (x) && !s.has_code (x, "scratch")
             ? constant_value (x, bits)
             : m_meanings.fitted ({ x, value_of (x) }, bits);
}

// Where a jump to X goes on; 0 is the next instruction.
term
machine::target_of (rtx *x)
{
  s.classify (x);
  if (x->identity || x->parts.size () != 3 || !s.has_code (x, "if_then_else"))
    return prove::resize (value_of (x), 64, false);
  return selected (x, [&] (rtx *arm) { return target_of (arm); });
}

} // namespace peepx::audit
