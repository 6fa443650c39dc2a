#include "audit/model/operations.h"

#include "audit/symbolic/relations.h"
#include "audit/symbolic/rewriting.h"
#include "audit/symbolic/target.h"
#include "check/operators.h"
#include "prove/flags.h"
#include "prove/operators.h"

#include <algorithm>

namespace peepx::audit
{
namespace
{

bool
is_in (const std::string &code, std::string_view list)
{
  return codes (list)[*find_code (code)];
}

std::vector<term>
bits_of_all (const std::vector<argument> &parts)
{
  std::vector<term> result;
  result.reserve (parts.size ());
  for (const argument &each : parts)
    result.push_back (each.bits);
  return result;
}

value_type
flags_type (const std::string &mode)
{
  return { type_kind::flags, mode, 32 };
}

} // namespace

term
operations::fitted (const argument &a, unsigned bits)
{
  if (width_of (a.bits) != bits && !is_fixed (a.source))
    throw gives_up{ "it uses a value of mode "
                    + s.name_of (s.mode_of (a.source))
                    + " where another is needed" };
  return prove::resize (a.bits, bits, true);
}

term
operations::selector (choice *of)
{
  const auto found = m_selectors.find (s.root (of));
  if (found != m_selectors.end ())
    return found->second;
  const std::vector<unsigned> all = members_of (s.options (of));
  return all.size () == 1
             ? term (s.z3.bv_val (all[0], 8))
             : m_selectors.emplace (s.root (of), s.way.fresh (8)).first->second;
}

term
operations::postponed (const term &stand_in, std::function<term ()> exact)
{
  m_postponed.emplace_back (stand_in, std::move (exact));
  return stand_in;
}

// EXACT for the code or the mode that OF turns out to be.
term
operations::for_each_option (choice *of, const std::string &name, unsigned bits,
                             std::vector<term> key, const meaning &exact)
{
  if (s.options (of).count () == 1)
    return exact (s.name_of (of));
  const term which = selector (of);
  for (term &each : key)
    each = each.simplify ();
  key.push_back (which);
  return postponed (unknown_function (name, bits, key), [=] {
    std::optional<term> result;
    for (const unsigned option : members_of (s.options (of)))
      {
        const term one = exact (of->is_mode ? s.sources.modes[option].name
                                            : code_name (option));
        result = result ? chosen (which == int (option), one, *result) : one;
      }
    return *result;
  });
}

term
operations::made_exact (const term &formula) const
{
  // A meaning may have further stand-ins, earlier ones or its own.
  term result = formula;
  std::vector<term> meanings;
  for (std::size_t i = 0; i < m_postponed.size (); ++i)
    meanings.push_back (std::function (m_postponed[i].second) ());
  for (std::size_t round = 0; round <= meanings.size (); ++round)
    {
      z3::expr_vector from (s.z3), to (s.z3);
      for (std::size_t i = 0; i < meanings.size (); ++i)
        {
          from.push_back (m_postponed[i].first);
          to.push_back (meanings[i]);
        }
      const term next = result.substitute (from, to);
      if (z3::eq (next, result))
        break;
      result = next;
    }
  return result;
}

term
operations::equations () const
{
  term result = s.z3.bool_val (true);
  // A meaning may add stand-ins.
  for (std::size_t i = 0; i < m_postponed.size (); ++i)
    {
      const auto [stand_in, exact] = m_postponed[i];
      result = both (result, stand_in == exact ());
    }
  return result;
}

term
operations::uninterpreted (const std::string &code, rtx *x,
                           const std::vector<argument> &parts, unsigned bits)
{
  s.way.guesses.insert (
      "the meaning of "
      + (is_in (code, "COMPARISON") ? "a floating comparison" : code));
  std::vector<term> key = bits_of_all (parts);
  if (x)
    key.push_back (selector (s.mode_of (x)));
  if (x && x->number)
    key.push_back (*x->number);
  for (const argument &each : parts)
    if (!is_fixed (each.source) && each.source->mode
        && !is_in (code, "SAME_MODE"))
      key.push_back (selector (each.source->mode));
  if (key.empty ())
    key.emplace_back (s.z3.bool_val (true));
  term result = unknown_function (code, bits, key);
  if (!is_in (code, "COMMUTATIVE") || width_of (key[0]) != width_of (key[1]))
    return result;
  const term is_in_order = z3::ule (key[0], key[1]);
  std::swap (key[0], key[1]);
  return chosen (is_in_order, result, unknown_function (code, bits, key));
}

// A value that the target fixes, and the audit does not know.
term
operations::outside_domain (const std::string &code, rtx *x,
                            const std::vector<term> &operands)
{
  const unsigned bits = s.sized_mode (x->mode).bits;
  term result = unknown_function ("target's " + code, bits, operands);
  if (code != "clz" && code != "ctz")
    return result;
  const unsigned operand_bytes = width_of (operands[0]) / 8;
  const term count = bits_of (
      s.z3, number_about (s,
                          code == "clz" ? "__leading_zeros_of_zero (mode)"
                                        : "__trailing_zeros_of_zero (mode)",
                          std::nullopt, integer_mode (s, operand_bytes)));
  return operand_bytes > 8
             ? result
             : chosen (count == -2, result, prove::resize (count, bits, true));
}

// A product or a quotient.  A remainder is what its quotient leaves.
term
operations::product (const std::string &code, const term &a, const term &b)
{
  if (code == "mod" || code == "umod")
    return a
           - product ("mult", product (code == "mod" ? "div" : "udiv", a, b),
                      b);
  const auto exact = [=] {
    return prove::apply_operator (code, width_of (a), { a, b })->value;
  };
  if (std::uint64_t factor = 0; code == "mult" && b.is_numeral_u64 (factor)
                                && __builtin_popcountll (factor) == 1)
    return z3::shl (a, __builtin_ctzll (factor));
  if (code == "mult" && (a.is_numeral () || b.is_numeral ()))
    return exact ();
  const term stand_in
      = unknown_function ("whole " + code, width_of (a), { a, b });
  if (is_in (code, "COMMUTATIVE"))
    s.way.assume (are_same (
        stand_in, unknown_function ("whole " + code, width_of (a), { b, a })));
  return postponed (stand_in, exact);
}

term
operations::field_position (const std::vector<argument> &parts)
{
  const term size = prove::resize (parts[1].bits, 64, false),
             position = prove::resize (parts[2].bits, 64, false);
  return chosen (truth_about (s, "BITS_BIG_ENDIAN"),
                 int (width_of (parts[0].bits)) - size - position, position);
}

std::optional<term>
operations::on_integers (const std::string &code, rtx *x,
                         const std::vector<argument> &parts)
{
  const unsigned bits = s.sized_mode (x->mode).bits;
  std::vector<term> in = bits_of_all (parts);
  for (std::size_t i = 0; i < in.size (); ++i)
    if (is_in (code, i == 0 ? "SAME_MODE SHIFT" : "SAME_MODE"))
      in[i] = fitted (parts[i], bits).simplify ();
    else if (is_in (code, "SHIFT") || i > 0)
      in[i] = prove::resize (in[i], 64, false);
    else if (is_fixed (parts[0].source))
      in[0] = fitted (parts[0],
                      s.options (parts[0].source->mode).count () == 1
                              && s.name_of (parts[0].source->mode) != "VOID"
                          ? s.sized_mode (parts[0].source->mode).bits
                          : bits);
  if (is_in (code, "zero_extend sign_extend") && width_of (in[0]) > bits)
    throw dead_end{};
  if (is_in (code, "EXTRACT") && in.size () == 3)
    in[2] = field_position (parts);
  const std::optional<prove::operation> done
      = prove::apply_operator (code, bits, in);
  if (!done
      || (code == "truncate"
          && s.sources.facts.may_have (fact::noop_truncation, "0")))
    return std::nullopt;
  const term result = is_in (code, "mult DIVISION smul_highpart umul_highpart")
                          ? product (code, in[0], in[1])
                          : done->value;
  const term in_domain = done->in_domain.simplify ();
  // The machine sees to a division that may trap.
  if (in_domain.is_true () || is_in (code, "DIVISION"))
    return result;
  // GCC makes no such constant from a program that is well defined.
  if (x->is_matched && s.options (x->code).count () == 1
      && is_in (code, "SHIFT EXTRACT")
      && std::all_of (parts.begin () + 1, parts.end (),
                      [&] (const argument &a) {
                        return s.options (a.source->code)
                               == codes ("const_int");
                      })
      && (is_in (code, "SHIFT") || !s.has_code (parts[0].source, "mem")))
    s.way.assume (in_domain);
  return chosen (s.way.reduced (in_domain), result,
                 outside_domain (code, x, in));
}

bool
operations::is_integral (choice *mode)
{
  const auto test = [] (const mode_info &m) {
    return m.kind == mode_class::integer
           || m.kind == mode_class::partial_integer
           || (m.kind == mode_class::integer_vector && m.name[1] == '1'
               && m.name.size () == 4);
  };
  return test (s.mode_by (mode, test));
}

// Of two values that are compared.
unsigned
operations::shared_width (const std::vector<argument> &parts) const
{
  for (const argument &each : parts)
    if (!is_fixed (each.source))
      return width_of (each.bits);
  for (const argument &each : parts)
    if (s.options (each.source->mode).count () == 1
        && s.name_of (each.source->mode) != "VOID")
      return s.sized_mode (each.source->mode).bits;
  return 64;
}

term
operations::compared (rtx *x, const std::vector<argument> &parts)
{
  const unsigned bits = shared_width (parts);
  const argument &moded = parts[is_fixed (parts[0].source)];
  const term a = fitted (parts[0], bits).simplify (),
             b = fitted (parts[1], bits).simplify ();
  if (!s.is_among (x->mode, s.sources.modes.flags ())
      || (!is_fixed (moded.source) && !is_integral (s.mode_of (moded.source))))
    return uninterpreted ("compare", x,
                          { { moded.source, a }, { moded.source, b } },
                          s.sized_mode (x->mode).bits);
  // Only a sum that is compared with an addend tells of a carry.
  const bool is_sum = s.options (parts[0].source->code) == codes ("plus")
                      && !z3::eq (b, s.z3.bv_val (0, bits));
  const target_facts &facts = s.sources.facts;
  return for_each_option (
      x->mode, is_sum ? "flags of a sum" : "flags", 32, { a, b },
      [=, &facts] (const std::string &mode) {
        if (const flags_mode *told = facts.meaning_of (mode);
            !told || (told->carry && !is_sum))
          s.way.guesses.insert ("the meaning of " + mode);
        return prove::compare_into_flags (facts, flags_type (mode), a, b,
                                          is_sum);
      });
}

term
operations::holds (const std::string &code, const std::vector<argument> &parts)
{
  const unsigned bits = shared_width (parts);
  const term a = fitted (parts[0], bits), b = fitted (parts[1], bits);
  rtx *moded = parts[is_fixed (parts[0].source)].source;
  const bool is_ordered = is_in (code, "ORDERED");
  if (is_ordered && !is_fixed (moded) && b.simplify ().is_numeral ()
      && s.is_among (s.mode_of (moded), s.sources.modes.flags ()))
    return for_each_option (
        moded->mode, "test " + code, 0, { a }, [=] (const std::string &mode) {
          return prove::test_flags (s.sources.facts, flags_type (mode),
                                    operator_named (code)->kind, a);
        });
  if (is_ordered && (is_fixed (moded) || is_integral (s.mode_of (moded))))
    return *prove::compare (code, a, b);
  return uninterpreted (code, nullptr, { { moded, a }, { moded, b } }, 0);
}

term
operations::truth (rtx *x, const std::vector<argument> &parts)
{
  if (parts.size () != 2)
    throw gives_up{ "a comparison lacks an operand" };
  std::vector<term> key = bits_of_all (parts);
  for (const argument &each : parts)
    if (!is_fixed (each.source))
      key.push_back (selector (s.mode_of (each.source)));
  return for_each_option (
      x->code, "comparison", 0, key,
      [=] (const std::string &code) { return holds (code, parts); });
}

term
operations::apply (const std::string &code, rtx *x,
                   const std::vector<argument> &parts)
{
  const unsigned bits = s.sized_mode (x->mode).bits;
  if ((is_in (code, "UNARY subreg") && parts.size () != 1)
      || (is_in (code, "BINARY") && parts.size () != 2))
    throw gives_up{ in_quotes (code) + " has the wrong number of operands" };
  if (code == "compare")
    return compared (x, parts);
  if (code == "subreg" && x->number && x->number->is_numeral ())
    {
      choice *inner = s.mode_of (parts[0].source);
      const unsigned whole = s.sized_mode (inner).bits;
      const term all = fitted (parts[0], whole);
      if (bits > whole)
        return z3::concat (s.way.fresh (bits - whole), all);
      const unsigned below = bits_below (
          s, x->mode, inner, x->number->get_numeral_uint64 () & 0xffff);
      return prove::resize (all, below + bits, false)
          .extract (below + bits - 1, below);
    }
  const bool is_as_integer
      = is_in (code, "and ior xor not") || is_integral (x->mode)
        || (is_in (code, "plus minus neg ashift ashiftrt lshiftrt")
            && s.mode_by (
                    x->mode,
                    [] (const mode_info &m) {
                      return unsigned (m.kind);
                    }).kind
                   == mode_class::fixed_point);
  if (is_as_integer && !parts.empty ())
    if (const std::optional<term> result = on_integers (code, x, parts))
      return *result;
  std::vector<argument> fit = parts;
  for (argument &each : fit)
    if (is_in (code, "SAME_MODE"))
      each.bits = fitted (each, bits);
  return uninterpreted (code, x, fit, bits);
}

term
operations::value (rtx *x, const std::vector<argument> &parts)
{
  const unsigned bits = s.sized_mode (s.mode_of (x)).bits;
  if (s.has_code (x, "COMPARISON"))
    {
      const term is_true = truth (x, parts);
      if (!is_integral (x->mode))
        return unknown_function ("truth", bits,
                                 { selector (x->mode), is_true });
      return chosen (
          is_true,
          prove::resize (bits_of (s.z3, number_about (s, "STORE_FLAG_VALUE")),
                         bits, true),
          s.z3.bv_val (0, bits));
    }
  // Which of these it is decides what its operands are like.
  if (s.has_code (x, "compare"))
    return apply ("compare", x, parts);
  const bool is_uniform = s.has_code (x, "SAME_MODE");
  std::vector<term> key{ selector (x->mode) };
  for (const argument &each : parts)
    key.emplace_back (
        (is_uniform ? fitted (each, bits) : each.bits).simplify ());
  return for_each_option (
      x->code, "operator", bits, key,
      [=] (const std::string &code) { return apply (code, x, parts); });
}

} // namespace peepx::audit
