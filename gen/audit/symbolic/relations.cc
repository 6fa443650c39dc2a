#include "audit/symbolic/relations.h"

#include "audit/symbolic/target.h"

namespace peepx::audit
{
namespace
{

template <typename Items, typename Test>
term
any_holds (scene &s, const Items &items, Test test)
{
  term result = s.z3.bool_val (false);
  for (const auto &item : items)
    result = either (result, test (item));
  return result;
}

bool
is_partial (scene &s, rtx *destination)
{
  return !destination->identity
         && s.has_code (destination, "strict_low_part zero_extract subreg");
}

// Whether X, the pattern of an insn, stores into REGNO; with ONLY_WHOLE, so
// that nothing of it is left.
term
stores_into (scene &s, rtx *x, const term &regno, bool only_whole)
{
  s.classify (x);
  if (is_open_effect (x) && !only_whole)
    return unknown_function ("sets", 0, { *x->identity, regno });
  if (x->identity)
    return only_whole ? term (s.z3.bool_val (false))
                      : both (mentions (s, x, regno), s.way.fresh (0));
  if (s.has_code (x, "parallel")
      || (!only_whole && s.has_code (x, "cond_exec")))
    return any_holds (s, x->parts, [&] (rtx *part) {
      return stores_into (s, part, regno, only_whole);
    });
  if (!s.has_code (x, "set clobber"))
    return s.z3.bool_val (false);
  rtx *place = x->parts[0];
  while (!only_whole && is_partial (s, place))
    place = place->parts[0];
  s.classify (place);
  if (place->identity)
    return stores_into (s, place, regno, only_whole);
  return s.has_code (place, "reg") ? mentions (s, place, regno)
                                   : term (s.z3.bool_val (false));
}

term
are_equal_unseen (scene &s, rtx *a, rtx *b)
{
  term same = are_same (*a->identity, *b->identity);
  for (rtx *each : { a, b })
    s.promise (each, same, [&s, a, b] { return are_equal (s, a, b); });
  return same;
}

} // namespace

bool
is_fixed (rtx *x)
{
  return (scene::options (x->code) & ~codes ("CONSTANT PLACE scratch")).none ();
}

bool
is_open_effect (rtx *x)
{
  return x->identity && scene::options (x->code)[*find_code ("set")];
}

std::vector<term>
registers_of (scene &s, rtx *x)
{
  std::vector<term> result{ *x->number };
  for (unsigned n = 1; n < register_count (s, x); ++n)
    result.emplace_back ((*x->number + int (n)).simplify ());
  return result;
}

term
mentions (scene &s, rtx *x, const term &regno)
{
  s.classify (x);
  if (is_fixed (x))
    return s.z3.bool_val (false);
  if (x->original)
    return either (both (mentions (s, x->original, regno),
                         negated (mentions (s, x->from, regno))),
                   both (mentions (s, x->original, *x->from->number),
                         mentions (s, x->to, regno)));
  if (x->identity)
    {
      term answer = unknown_function ("mentions", 0, { *x->identity, regno });
      s.promise (x, answer, [&s, x, regno] { return mentions (s, x, regno); });
      return x->is_operand
                 ? answer
                 : both (negated (is_flags_register (s, regno)), answer);
    }
  if (s.has_code (x, "reg"))
    return any_holds (s, registers_of (s, x),
                      [&] (const term &r) { return are_same (r, regno); });
  return any_holds (s, x->parts,
                    [&] (rtx *part) { return mentions (s, part, regno); });
}

term
names_register (scene &s, rtx *x, const term &regno)
{
  s.classify (x);
  if (is_open_effect (x))
    return s.way.fresh (0);
  if (x->identity)
    return both (mentions (s, x, regno),
                 x->is_operand
                     ? s.way.fresh (0)
                     : either (truth_about (s, "GET_MODE_SIZE (Pmode) <= "
                                               "UNITS_PER_WORD"),
                               s.way.fresh (0)));
  if (s.has_code (x, "reg"))
    return are_same (*x->number, regno);
  return any_holds (
      s, x->parts, [&] (rtx *part) { return names_register (s, part, regno); });
}

term
steps (scene &s, rtx *x)
{
  s.classify (x);
  if (is_fixed (x))
    return s.z3.bool_val (false);
  if (x->identity)
    {
      term answer = unknown_function ("steps", 0, { *x->identity });
      s.promise (x, answer, [&s, x] { return steps (s, x); });
      return answer;
    }
  if (s.has_code (x, "AUTO_INC"))
    return s.z3.bool_val (true);
  return any_holds (s, x->parts, [&] (rtx *part) { return steps (s, part); });
}

term
steps (scene &s, rtx *x, const term &regno)
{
  s.classify (x);
  if (is_fixed (x))
    return s.z3.bool_val (false);
  if (x->original)
    return steps (s, x->original, regno);
  // Even a target without such addresses may push and pop.
  if (x->identity)
    return both (
        both (steps (s, x), mentions (s, x, regno)),
        both (unknown_function ("steps", 0, { *x->identity, regno }),
              either (
                  s.z3.bool_val (
                      (s.sources.address_codes () & codes ("AUTO_INC")).any ()),
                  are_same (regno, stack_pointer (s)))));
  if (s.has_code (x, "AUTO_INC"))
    return mentions (s, x->parts[0], regno);
  return any_holds (s, x->parts,
                    [&] (rtx *part) { return steps (s, part, regno); });
}

term
is_legitimate (scene &s, rtx *address)
{
  const auto is_plausible = [&s, address] {
    const name_set left
        = s.options (address->code) & s.sources.address_codes ();
    const bool may_step
        = (left & codes ("AUTO_INC mem")).any ()
          && (s.sources.address_codes () & codes ("AUTO_INC")).any ();
    return both (s.z3.bool_val (left.any ()),
                 may_step ? term (s.z3.bool_val (true))
                          : negated (steps (s, address)));
  };
  const term answer = s.way.fresh (0);
  s.promise (nullptr, s.z3.bool_val (true),
             [=] { return either (negated (answer), is_plausible ()); });
  return both (answer, is_plausible ());
}

term
has_volatile (scene &s, rtx *x)
{
  s.classify (x);
  if (is_fixed (x) || (x->identity && !x->is_operand))
    return s.z3.bool_val (false);
  if (x->is_volatile && (x->identity || s.has_code (x, "mem")))
    return *x->is_volatile;
  if (s.has_code (x, "unspec_volatile"))
    return s.z3.bool_val (true);
  return any_holds (s, x->parts,
                    [&] (rtx *part) { return has_volatile (s, part); });
}

term
reads (scene &s, rtx *x, const term &regno)
{
  s.classify (x);
  if (x->identity || !s.has_code (x, "set clobber parallel cond_exec"))
    return mentions (s, x, regno);
  return any_holds (s, x->parts, [&] (rtx *const &part) -> term {
    s.classify (part);
    const bool is_replaced = &part == x->parts.data ()
                             && s.has_code (x, "set clobber")
                             && s.has_code (part, "reg");
    return is_replaced ? term (s.z3.bool_val (false)) : reads (s, part, regno);
  });
}

term
writes (scene &s, rtx *x, const term &regno)
{
  return either (stores_into (s, x, regno, false), steps (s, x, regno));
}

term
replaces (scene &s, rtx *x, const term &regno)
{
  return stores_into (s, x, regno, true);
}

term
is_live (scene &s, std::size_t done, const term &regno)
{
  term live = either (are_same (regno, stack_pointer (s)),
                      unknown_function ("is live", 0, { regno }));
  for (std::size_t n = s.matched.size (); n-- > done;)
    live = either (reads (s, s.matched[n], regno),
                   both (live, negated (replaces (s, s.matched[n], regno))));
  return live;
}

term
are_equal (scene &s, rtx *a, rtx *b)
{
  if (a == b)
    return s.z3.bool_val (true);
  s.classify (a);
  s.classify (b);
  if (a->original || b->original)
    return s.way.fresh (0);
  const bool is_number = s.has_code (a, "const_int");
  if (is_number != s.has_code (b, "const_int"))
    return s.z3.bool_val (false);
  const bool are_open = !is_number && a->identity && b->identity;
  if ((!are_open || (s.options (a->code) & s.options (b->code)).none ())
      && !s.are_equal (a->code, b->code))
    return s.z3.bool_val (false);
  if (!is_number && (a->mode || b->mode)
      && !s.are_equal (s.mode_of (a), s.mode_of (b)))
    return s.z3.bool_val (false);
  if (are_open)
    return are_equal_unseen (s, a, b);
  s.reveal (a);
  s.reveal (b);
  if (a->identity || b->identity)
    return s.has_code (a, "pc") ? term (s.z3.bool_val (true)) : s.way.fresh (0);
  if (a->parts.size () != b->parts.size ())
    return s.z3.bool_val (false);
  term same = a->number && b->number ? are_same (*a->number, *b->number)
                                     : term (s.z3.bool_val (true));
  for (std::size_t i = 0; i < a->parts.size () && !same.is_false (); ++i)
    same = both (same, are_equal (s, a->parts[i], b->parts[i]));
  return same;
}

} // namespace peepx::audit
