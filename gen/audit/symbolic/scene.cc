#include "audit/symbolic/scene.h"

#include "audit/symbolic/relations.h"
#include "audit/symbolic/target.h"

namespace peepx::audit
{

choice *
scene::code_choice (const name_set &options)
{
  return &m_choices.emplace_back (choice{ options, false, nullptr });
}

choice *
scene::mode_choice (const name_set &options)
{
  return &m_choices.emplace_back (choice{ options, true, nullptr });
}

choice *
scene::code_named (std::string_view name)
{
  const std::optional<unsigned> code = find_code (name);
  if (!code)
    throw gives_up{ "the code " + in_quotes (name) + " has no model" };
  return code_choice (name_set ().set (*code));
}

choice *
scene::mode_named (const std::string &name)
{
  const std::optional<unsigned> mode = sources.modes.find (name);
  if (!mode)
    throw gives_up{ "the mode " + in_quotes (name) + " is not known" };
  return mode_choice (name_set ().set (*mode));
}

choice *
scene::root (choice *of)
{
  while (of->same_as)
    of = of->same_as;
  return of;
}

std::string
scene::name_of (choice *of) const
{
  const unsigned first = members_of (options (of))[0];
  return of->is_mode ? sources.modes[first].name : code_name (first);
}

void
scene::narrow (choice *of, const name_set &allowed)
{
  name_set &left = root (of)->options;
  m_revision += (left & allowed) != left;
  if ((left &= allowed).none ())
    throw dead_end{};
}

void
scene::unify (choice *a, choice *b)
{
  if (root (a) == root (b))
    return;
  narrow (a, options (b));
  root (b)->same_as = root (a);
  ++m_revision;
}

bool
scene::is_among (choice *of, const name_set &wanted)
{
  const name_set common = options (of) & wanted;
  if (common.none () || common == options (of))
    return common.any ();
  const bool is_in = way.choose (2) == 0;
  narrow (of, is_in ? wanted : ~wanted);
  return is_in;
}

bool
scene::are_equal (choice *a, choice *b)
{
  if (root (a) == root (b))
    return true;
  if (options (a).count () == 1)
    return is_among (b, options (a));
  if (options (b).count () == 1 || (options (a) & options (b)).none ())
    return is_among (a, options (b));
  for (const auto &[x, y] : m_distinct)
    if (std::minmax ({ root (x), root (y) })
        == std::minmax ({ root (a), root (b) }))
      return false;
  const bool is_same = way.choose (2) == 0;
  if (is_same)
    unify (a, b);
  else
    m_distinct.emplace_back (a, b);
  return is_same;
}

bool
scene::has_code (rtx *x, std::string_view list)
{
  return is_among (x->code, codes (list));
}

const std::string &
scene::single_code (rtx *x)
{
  const std::vector<unsigned> all = members_of (options (x->code));
  const unsigned code = all[all.size () > 1 ? way.choose (all.size ()) : 0];
  narrow (x->code, name_set ().set (code));
  return code_name (code);
}

unsigned
scene::single_mode (choice *mode)
{
  return *sources.modes.find (mode_by (mode, [&] (const mode_info &m) {
                                return *sources.modes.find (m.name);
                              }).name);
}

const mode_info &
scene::mode_by (choice *mode,
                const std::function<unsigned (const mode_info &)> &key)
{
  const std::vector<unsigned> all = members_of (options (mode));
  if (all.size () == 1)
    return sources.modes[all[0]];
  std::map<unsigned, name_set> groups;
  for (const unsigned each : all)
    groups[key (sources.modes[each])].set (each);
  if (groups.size () > 1)
    narrow (mode,
            std::next (groups.begin (), way.choose (groups.size ()))->second);
  return sources.modes[members_of (options (mode))[0]];
}

const mode_info &
scene::sized_mode (choice *mode)
{
  if (options (mode).count () > 1)
    narrow (mode, name_set ().set ().reset (mode_table::void_mode));
  return mode_by (mode, [] (const mode_info &m) {
    return (m.bytes * 4096 + m.bits) * 2 + (m.kind == mode_class::flags);
  });
}

rtx *
scene::make (choice *code, choice *mode, std::vector<rtx *> parts)
{
  rtx &made = m_nodes.emplace_back ();
  made.code = code;
  made.mode = mode;
  made.parts = std::move (parts);
  return &made;
}

rtx *
scene::make_number (const term &value)
{
  rtx *made = make (code_named ("const_int"), mode_named ("VOID"));
  made->number = value;
  return made;
}

rtx *
scene::make_register (choice *mode, const term &number)
{
  rtx *made = make (code_named ("reg"), mode);
  made->number
      = prove::resize (number, register_number_bits, false).simplify ();
  return made;
}

rtx *
scene::make_open (const name_set &codes, choice *mode)
{
  if (codes.none ())
    throw dead_end{};
  rtx *made = make (code_choice (codes), mode);
  made->identity = way.fresh (10);
  made->is_volatile = way.fresh (0);
  made->is_matched = true;
  return made;
}

choice *
scene::mode_of (rtx *x)
{
  if (!x->mode)
    x->mode = pointer_mode (*this);
  return x->mode;
}

term
scene::alignment_of (rtx *memory)
{
  if (!memory->alignment)
    {
      memory->alignment = z3::zext (way.fresh (16), 48);
      ++m_revision;
    }
  return *memory->alignment;
}

void
scene::reveal_register (rtx *x)
{
  x->number = z3::zext (way.fresh (register_number_bits - 2), 2);
  narrow (mode_of (x), ~name_set (3));
  if (!is_among (x->mode, sources.modes.flags ()))
    way.assume (negated (is_flags_register (*this, *x->number)));
  add_detail ([this, x] { return is_allocatable (*this, x); });
}

void
scene::reveal (rtx *x)
{
  if (!x->identity)
    return;
  if (x->original)
    throw gives_up{
      "it looks into an rtx in which it has replaced a register"
    };
  // C++ that walks down an address must come to an end.
  constexpr unsigned deepest_level = 2;
  const name_set inner = sources.address_codes () & ~codes ("AUTO_INC subreg");
  const auto part = [&] (const name_set &allowed, choice *mode) {
    x->parts.emplace_back (make_open (allowed, mode))->level = x->level + 1;
  };
  if (has_code (x, "reg"))
    reveal_register (x);
  else if (has_code (x, "const_int"))
    {
      // In an address, it fits the mode.
      const bool is_inner
          = x->level > 0 && x->mode && options (x->mode).count () == 1;
      const unsigned bits = is_inner ? sized_mode (x->mode).bits : 64;
      x->number = prove::resize (way.fresh (bits > 0 && bits < 64 ? bits : 64),
                                 64, true);
    }
  else if (has_code (x, "mem"))
    part (inner | codes ("AUTO_INC"), nullptr);
  else if (x->level > deepest_level)
    return;
  else if (has_code (x, "AUTO_INC"))
    {
      part (codes ("reg"), x->mode);
      if (!has_code (x, "STEP"))
        part (codes ("plus minus"), x->mode);
    }
  else if (has_code (x, "plus minus mult and ior xor lo_sum"))
    {
      // GCC puts a number last, and adds one rather than subtract it.
      part (has_code (x, "minus") ? inner : inner & ~codes ("const_int"),
            x->mode);
      part (has_code (x, "minus") ? inner & ~codes ("const_int") : inner,
            x->mode);
    }
  else
    return;
  x->identity.reset ();
  ++m_revision;
}

void
scene::classify (rtx *x)
{
  if (!x->identity)
    return;
  if (x->is_operand && !has_code (x, "reg") && !has_code (x, "mem")
      && !has_code (x, "CONSTANT PLACE"))
    has_code (x, "scratch");
  if (options (x->code).count () == 1 && has_code (x, "reg mem const_int"))
    reveal (x);
}

void
scene::add_detail (std::function<term ()> fact)
{
  m_details.push_back (std::move (fact));
  if (m_wants_details)
    assume_details ();
}

void
scene::assume_details ()
{
  m_wants_details = false;
  for (; !m_details.empty (); m_details.pop_front ())
    way.assume (m_details.front () ());
  m_wants_details = true;
}

void
scene::promise (rtx *x, const term &answer, std::function<term ()> property)
{
  if (!x || !is_fixed (x))
    m_promises.push_back ({ x, answer, std::move (property) });
}

void
scene::keep_promises ()
{
  // Keeping one may make others.
  for (; !m_promises.empty (); m_promises.pop_front ())
    {
      const promised &each = m_promises.front ();
      if (each.subject)
        classify (each.subject);
      if (!each.subject || !each.subject->identity || is_fixed (each.subject))
        if (const term now = each.property (); !z3::eq (now, each.answer))
          way.assume (each.answer.is_true () ? now : term (each.answer == now));
    }
}

} // namespace peepx::audit
