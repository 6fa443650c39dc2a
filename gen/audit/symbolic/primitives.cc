// The functions that are built into the interpreter.  The prelude says what the
// rest of GCC's mean in terms of these.

#include "audit/symbolic/interpreter.h"
#include "audit/symbolic/relations.h"
#include "audit/symbolic/rewriting.h"
#include "audit/symbolic/target.h"
#include "prove/operators.h"

#include <algorithm>

namespace peepx::audit
{
namespace
{

// Thrown for an argument of the wrong kind, such as an unknown.
struct unfit
{
};

// One call of a primitive.
struct request
{
  interpreter &runner;
  scene &s;
  const std::vector<value> &arguments;

  template <typename Kind>
  const Kind &get (std::size_t i) const
  {
    const Kind *found
        = i < arguments.size () ? std::get_if<Kind> (&arguments[i]) : nullptr;
    if (!found)
      throw unfit{};
    return *found;
  }

  rtx *x (std::size_t i) const { return get<rtx *> (i); }
  term bits (std::size_t i) const { return bits_of (s.z3, get<integer> (i)); }

  choice *name (std::size_t i, bool is_mode) const
  {
    if (get<choice *> (i)->is_mode != is_mode
        || (is_mode
            && s.options (get<choice *> (i))[mode_table::unlisted_mode]))
      throw unfit{};
    return get<choice *> (i);
  }
  choice *mode (std::size_t i) const { return name (i, true); }

  term regno (std::size_t i) const
  {
    return bits (i).extract (register_number_bits - 1, 0).simplify ();
  }

  // Argument I, which is from 0 to LAST.
  std::size_t index (std::size_t i, std::size_t last) const
  {
    const std::optional<std::int64_t> n = runner.as_known (get<integer> (i));
    if (!n || *n < 0 || std::size_t (*n) > last)
      throw unfit{};
    return *n;
  }

  // Argument I, with its parts, which has one of the codes in LIST.
  rtx *shaped (std::size_t i, std::string_view list) const
  {
    if (!s.has_code (x (i), list))
      throw unfit{};
    s.reveal (x (i));
    if (x (i)->identity)
      throw unfit{};
    return x (i);
  }

  rtx *part (rtx *whole, std::size_t i) const
  {
    if (whole->parts.empty ())
      throw unfit{};
    return whole->parts[index (i, whole->parts.size () - 1)];
  }

  std::size_t position (std::size_t i) const
  {
    return shaped (i, "insn")->number->get_numeral_uint ();
  }

  // The rtxes from argument FIRST on; a vector stands for its elements.
  std::vector<rtx *> fields (std::size_t first) const
  {
    std::vector<rtx *> result;
    for (std::size_t i = first; i < arguments.size (); ++i)
      result.push_back (x (i));
    return result;
  }

  // What GCC knows of liveness is true, but it may not know all.
  value at_most (const term &truth) const
  {
    return integer_of (both (truth, s.way.fresh (0)));
  }
};

value
has_any_code (const request &r)
{
  name_set wanted;
  for (std::size_t i = 1; i < r.arguments.size (); ++i)
    wanted |= r.s.options (r.name (i, false));
  return known_integer (r.s.is_among (r.x (0)->code, wanted), bool_type);
}

value
mode_of_rtx (const request &r)
{
  return r.s.has_code (r.x (0), "const_int const_wide_int PLACE")
                 && !r.s.has_code (r.x (0), "label_ref")
             ? r.s.mode_named ("VOID")
             : r.s.mode_of (r.x (0));
}

template <auto field>
value
mode_field (const request &r)
{
  const mode_info &mode = r.s.mode_by (r.mode (0), [] (const mode_info &m) {
    return unsigned (m.*field) * 2 + m.has_fixed_size;
  });
  if constexpr (std::is_same_v<decltype (field), unsigned mode_info::*>)
    if (!mode.has_fixed_size)
      return integer_of (
          z3::zext (r.s.z3.bv_const (("padding of " + mode.name).c_str (), 8),
                    56)
          + int (field == &mode_info::bits ? mode.bits : mode.bits / 8));
  return known_integer (unsigned (mode.*field));
}

value
element_mode (const request &r)
{
  const mode_info &mode = r.s.sources.modes[r.s.single_mode (r.mode (0))];
  if (mode.kind == mode_class::complex_integer
      || mode.kind == mode_class::complex_floating)
    throw unfit{};
  return mode.element.empty () ? r.mode (0) : r.s.mode_named (mode.element);
}

value
zero_of_mode (const request &r)
{
  const mode_class kind
      = r.s.mode_by (r.mode (0),
                     [] (const mode_info &m) { return unsigned (m.kind); })
            .kind;
  if (kind <= mode_class::partial_integer)
    return r.s.make_number (r.s.z3.bv_val (0, 64));
  rtx *zero = r.s.make (
      r.s.code_named (kind == mode_class::fixed_point      ? "const_fixed"
                      : kind >= mode_class::integer_vector ? "const_vector"
                                                           : "const_double"),
      r.mode (0));
  zero->identity = r.s.z3.bv_val (0, 10);
  return zero;
}

value
overlaps (const request &r)
{
  rtx *x = r.x (0), *in = r.x (1);
  r.s.classify (x);
  r.s.classify (in);
  if (is_fixed (x) || is_fixed (in))
    return known_integer (0, bool_type);
  if (r.s.has_code (x, "mem") && !in->identity && r.s.has_code (in, "reg mem"))
    return known_integer (r.s.has_code (in, "mem"), bool_type);
  term result = r.s.z3.bool_val (false);
  for (const term &regno : registers_of (r.s, r.shaped (0, "reg")))
    result = either (result, reads (r.s, in, regno));
  return integer_of (result);
}

value
is_set_in (const request &r)
{
  rtx *in = r.s.has_code (r.x (1), "insn") ? r.x (1)->parts[0] : r.x (1);
  term result = r.s.z3.bool_val (false);
  for (const term &regno : registers_of (r.s, r.shaped (0, "reg")))
    result = either (result, writes (r.s, in, regno));
  // Given a pattern and not an insn, GCC does not look at addresses.
  return integer_of (
      in == r.x (1)
          ? both (result, either (negated (steps (r.s, in)), r.s.way.fresh (0)))
          : result);
}

value
next_insn (const request &r)
{
  const std::size_t n = r.index (0, r.s.matched.size () - 1);
  rtx *insn = r.s.make (r.s.code_named ("insn"), r.s.mode_named ("VOID"),
                        { r.s.matched[n] });
  insn->number = r.s.z3.bv_val (std::uint64_t (n), 64);
  return insn;
}

value
is_dead_or_set (const request &r)
{
  const std::size_t n = r.position (0);
  return r.at_most (either (negated (is_live (r.s, n + 1, r.regno (1))),
                            replaces (r.s, r.s.matched[n], r.regno (1))));
}

value
count_bits (const request &r, const char *code)
{
  return integer_of (
      prove::apply_operator (code, 64, { r.bits (0) })->value.simplify (),
      int_type);
}

value
ceiling (const request &r)
{
  const auto apply
      = [&] (const char *symbol, const integer &a, const integer &b) {
          return calculated (r.s.way, symbol, a, b);
        };
  const integer &step = r.get<integer> (1);
  return apply (
      "/",
      apply ("-", apply ("+", r.get<integer> (0), step), known_integer (1)),
      step);
}

value
exchange (const request &r)
{
  const value first = r.runner.cell (r.get<pointer> (0));
  r.runner.store (r.get<pointer> (0), r.runner.cell (r.get<pointer> (1)));
  r.runner.store (r.get<pointer> (1), first);
  return unknown{};
}

value
new_register (const request &r)
{
  return r.s.make_register (r.mode (0), r.bits (1));
}

// gen_rtx_CODE.
value
new_rtx (const request &r, const std::string &code)
{
  const bool has_number = code == "subreg" || has_prefix (code, "unspec");
  const bool has_vector = code == "parallel" || has_prefix (code, "unspec");
  if (codes ("CONSTANT")[*find_code (code)] && code != "label_ref")
    throw unfit{};
  rtx *made = r.s.make (r.s.code_named (code), r.mode (0),
                        has_vector   ? r.shaped (1, "parallel")->parts
                        : has_number ? std::vector{ r.x (1) }
                                     : r.fields (1));
  if (has_number)
    made->number = r.bits (2);
  return made;
}

using primitive = value (*) (const request &);

#define GIVES(...)                                                             \
  [] ([[maybe_unused]] const request &r) -> value { return __VA_ARGS__; }

// These have no effect, so that an unfit argument just gives an unknown.
const std::map<std::string, primitive> questions = {
  { "__has_code", has_any_code },
  { "GET_CODE", GIVES (r.x (0)->code) },
  { "GET_MODE", mode_of_rtx },
  { "__has_mode",
    GIVES (known_integer (r.s.are_equal (r.s.mode_of (r.x (0)), r.mode (1)))) },
  { "__is_known_number", GIVES (known_integer (r.s.options (r.x (0)->code)
                                               == codes ("const_int"))) },
  { "GET_MODE_SIZE", mode_field<&mode_info::bytes> },
  { "GET_MODE_PRECISION", mode_field<&mode_info::bits> },
  { "GET_MODE_CLASS", mode_field<&mode_info::kind> },
  { "GET_MODE_INNER", element_mode },
  { "__word_mode", GIVES (integer_mode (r.s, word_bytes (r.s))) },
  { "XEXP", GIVES (r.part (r.shaped (0, "ANY"), 1)) },
  { "XVECEXP",
    GIVES (r.part (r.shaped (0, "parallel unspec unspec_volatile"), 2)) },
  { "XVECLEN",
    GIVES (known_integer (
        r.shaped (0, "parallel unspec unspec_volatile")->parts.size ())) },
  { "INTVAL", GIVES (integer_of (*r.shaped (0, "const_int")->number)) },
  { "REGNO", GIVES (register_number (*r.shaped (0, "reg")->number)) },
  { "REG_NREGS",
    GIVES (known_integer (register_count (r.s, r.shaped (0, "reg")))) },
  { "MEM_VOLATILE_P",
    GIVES (integer_of (has_volatile (r.s, r.shaped (0, "mem")))) },
  { "MEM_ALIGN", GIVES (integer_of (r.s.alignment_of (r.shaped (0, "mem")),
                                    unsigned_type)) },
  { "volatile_refs_p", GIVES (integer_of (has_volatile (r.s, r.x (0)))) },
  { "__steps", GIVES (integer_of (steps (r.s, r.x (0)))) },
  { "rtx_equal_p", GIVES (integer_of (are_equal (r.s, r.x (0), r.x (1)))) },
  { "reg_overlap_mentioned_p", overlaps },
  { "reg_mentioned_p", GIVES (integer_of (names_register (
                           r.s, r.x (1), *r.shaped (0, "reg")->number))) },
  { "refers_to_regno_p",
    GIVES (integer_of (reads (r.s, r.x (1), r.regno (0)))) },
  { "reg_set_p", is_set_in },
  { "peep2_next_insn", next_insn },
  { "__position", GIVES (known_integer (r.position (0))) },
  { "peep2_regno_dead_p",
    GIVES (r.at_most (negated (
        is_live (r.s, r.index (0, r.s.matched.size ()), r.regno (1))))) },
  { "dead_or_set_regno_p", is_dead_or_set },
  { "__is_member",
    GIVES (integer_of (is_in_class (r.s, r.get<integer> (0), r.regno (1))
                           .value_or (r.s.way.fresh (0)))) },
  { "ctz_hwi", GIVES (count_bits (r, "ctz")) },
  { "clz_hwi", GIVES (count_bits (r, "clz")) },
  { "popcount_hwi", GIVES (count_bits (r, "popcount")) },
  { "__ceiling", ceiling },
  { ".require", GIVES (r.mode (0)) },
  { ".to_constant", GIVES (r.get<integer> (0)) },
  { "GEN_INT", GIVES (r.s.make_number (r.bits (0))) },
  { "CONST0_RTX", zero_of_mode },
  { "gen_rtx_REG", new_register },
  { "gen_rtx_fmt_e",
    GIVES (r.s.make (r.name (0, false), r.mode (1), r.fields (2))) },
  { "gen_rtx_fmt_ee",
    GIVES (r.s.make (r.name (0, false), r.mode (1), r.fields (2))) },
  { "gen_rtvec", GIVES (r.s.make (r.s.code_named ("parallel"),
                                  r.s.mode_named ("VOID"), r.fields (1))) },
  { "__same_memory",
    GIVES (same_memory (r.s, r.shaped (0, "mem"), r.mode (1), r.x (2))) },
  { "__part",
    GIVES (part_of (r.s, r.mode (0), r.x (1), r.mode (2), r.index (3, 255))) },
  { "replace_rtx",
    GIVES (replaced (r.s, r.x (0), r.shaped (1, "reg"), r.shaped (2, "reg"))) },
  { "__guess", GIVES (r.runner.guess ()) },
  { "ARRAY_SIZE", GIVES (known_integer (r.get<pointer> (0).to->cells.size (),
                                        { 64, false })) },
  { "__is_legitimate", GIVES (integer_of (is_legitimate (r.s, r.x (0)))) },
  { "__perhaps", GIVES (integer_of (r.s.way.fresh (0))) },
  { "__remark", GIVES (r.runner.make_array (1)) },
  { "__sees_detail", GIVES (known_integer (r.s.setting.reach > depth::patterns
                                           || !(r.s.skipped_detail = true))) },
};

#undef GIVES

} // namespace

bool
is_pure_primitive (const std::string &name)
{
  return questions.count (name) > 0 || name == "__stop";
}

std::optional<value>
call_primitive (interpreter &runner, const std::string &name,
                const std::vector<value> &arguments)
{
  const request r{ runner, runner.s, arguments };
  if (name == "__stop")
    throw compiler_stops{};
  try
    {
      if (const auto found = questions.find (name); found != questions.end ())
        return found->second (r);
      if (has_prefix (name, "gen_rtx_"))
        if (const std::string code = in_lower_case (name.substr (8));
            find_code (code))
          return new_rtx (r, code);
    }
  catch (const unfit &)
    {
      const bool has_unknown = std::any_of (
          arguments.begin (), arguments.end (),
          [] (const value &v) { return std::holds_alternative<unknown> (v); });
      return has_unknown ? unknown{} : runner.guess (name);
    }
  try
    {
      if (name == "std::swap")
        return exchange (r);
      if (name != "emit_insn")
        return std::nullopt;
      runner.emit (r.x (0));
      return unknown{};
    }
  catch (const unfit &)
    {
      throw gives_up{ "it gives " + in_quotes (name)
                      + " something that is not understood" };
    }
}

} // namespace peepx::audit
