#include "audit/model/registers.h"

#include "audit/symbolic/relations.h"

namespace peepx::audit
{

term
unknown_bits (const std::string &name, unsigned bits,
              const std::vector<term> &key)
{
  term result = unknown_function (name, 8, key);
  for (unsigned have = 8; have < bits; have *= 2)
    result = z3::concat (
        unknown_function (name + " " + std::to_string (have), have, key),
        result);
  return prove::resize (result, bits, false);
}

term
register_writes::hits (const write &w, const term &regno) const
{
  return s.way.reduced (both (w.when, w.regno ? are_same (*w.regno, regno)
                                      : is_open_effect (w.stepper)
                                          ? writes (s, w.stepper, regno)
                                          : steps (s, w.stepper, regno)));
}

term
register_writes::read (const term &regno, unsigned bits, std::size_t done) const
{
  if (done == 0)
    return unknown_bits ("register", bits, { regno });
  const write &last = m_writes[done - 1];
  term is_hit = hits (last, regno);
  if (s.setting.is_patient && last.regno && last.when.is_true ())
    is_hit = s.z3.bool_val (s.way.decide (is_hit));
  if (is_hit.is_false ())
    return read (regno, bits, done - 1);
  const unsigned known = last.low ? width_of (*last.low) : 0;
  const auto rest = [&] {
    return last.keeps_rest
               ? read (regno, bits, done - 1)
               : unknown_bits ("undefined", bits, { last.rest, regno });
  };
  const term written
      = known >= bits ? prove::resize (*last.low, bits, false)
        : known == 0
            ? rest ()
            : term (z3::concat (rest ().extract (bits - 1, known), *last.low));
  return is_hit.is_true ()
             ? written
             : chosen (is_hit, written, read (regno, bits, done - 1));
}

term
register_writes::defined_bits (const term &regno) const
{
  term result = s.z3.bv_val (all_bits, 12);
  for (const write &each : m_writes)
    if (!each.regno)
      result = chosen (hits (each, regno), s.z3.bv_val (all_bits, 12), result);
    else
      {
        const term bits = each.defines.value_or (
            s.z3.bv_val (each.low ? width_of (*each.low) : 0, 12));
        result = chosen (
            hits (each, regno),
            each.keeps_rest ? term (
                z3::ite (z3::ult (result, bits), bits, result).simplify ())
                            : bits,
            result);
      }
  return result;
}

term
register_writes::holds_flags (const term &regno) const
{
  term result = s.z3.bool_val (false);
  for (const write &each : m_writes)
    result = chosen (hits (each, regno), s.z3.bool_val (each.is_flags), result);
  return result;
}

term
register_writes::inputs_of (rtx *x) const
{
  rtx *base = x->original ? x->original : x;
  term result = z3::zext (*x->identity, 6);
  const auto after = [&] (const term &when, std::vector<term> key) {
    key.push_back (result);
    result = chosen (s.way.reduced (when),
                     unknown_function ("after a write", 16, key), result);
  };
  for (const write &each : m_writes)
    if (each.regno)
      after (both (each.when, mentions (s, base, *each.regno)),
             { each.low.value_or (each.rest), *each.regno });
    else
      after (both (each.when, is_open_effect (each.stepper)
                                  ? term (s.z3.bool_val (true))
                                  : steps (s, each.stepper)),
             { each.rest });
  if (x->original)
    after (mentions (s, base, *x->from->number),
           { read (*x->to->number, s.sized_mode (x->to->mode).bits).simplify (),
             *x->from->number });
  return result;
}

} // namespace peepx::audit
