#include "audit/symbolic/target.h"

#include "audit/symbolic/interpreter.h"

namespace peepx::audit
{
namespace
{

integer
number_of_tokens (scene &s, const token_list &tokens)
{
  interpreter runner (s, purpose::fact);
  return runner.as_integer (runner.evaluate (parse_expression (tokens)));
}

// Row INDEX of REG_CLASS_CONTENTS, which has 32 registers to a number.
term
is_in_row (scene &s, const token_list &row, const term &regno)
{
  term result = s.z3.bool_val (false);
  int word = 0;
  for (const token_list &mask : arguments_at (row, 0))
    {
      const term bits
          = bits_of (s.z3, number_of_tokens (s, mask)).extract (31, 0);
      const term bit = z3::lshr (bits, z3::zext (regno.extract (4, 0), 27));
      result = either (result, z3::lshr (regno, 5) == word++
                                   && bit.extract (0, 0) == 1);
    }
  return result.simplify ();
}

} // namespace

integer
number_about (scene &s, const std::string &code,
              const std::optional<term> &regno, choice *mode)
{
  std::string key = code;
  if (regno)
    key += " for " + regno->to_string ();
  if (mode)
    key += " in " + s.name_of (mode);
  const bool may_keep = !mode || s.options (mode).count () == 1;
  if (const auto found = s.setting.facts.find (key);
      may_keep && found != s.setting.facts.end ())
    return found->second;

  const std::size_t before = s.way.progress ();
  interpreter runner (s, purpose::fact);
  if (regno)
    runner.declare ("regno", register_number (*regno));
  if (mode)
    runner.declare ("mode", mode);
  integer result = runner.as_integer (
      runner.evaluate_merged (s.sources.code.expression (code)));
  if (may_keep && s.way.progress () == before)
    s.setting.facts.emplace (key, result);
  return result;
}

term
truth_about (scene &s, const std::string &code,
             const std::optional<term> &regno, choice *mode)
{
  return truth_of (s.z3, number_about (s, code, regno, mode));
}

term
register_named (scene &s, const std::string &spelling)
{
  const integer number = number_about (s, spelling);
  return number.formula ? number.formula->extract (register_number_bits - 1, 0)
                        : s.z3.bv_val (number.number, register_number_bits);
}

term
stack_pointer (scene &s)
{
  return register_named (s, "STACK_POINTER_REGNUM");
}

term
is_flags_register (scene &s, const term &regno)
{
  term result = s.z3.bool_val (false);
  for (const std::string &name : s.sources.flags_registers ())
    result = either (result, are_same (regno, register_named (s, name)));
  return result;
}

unsigned
word_bytes (scene &s)
{
  const integer size = number_about (s, "UNITS_PER_WORD");
  if (!size.formula && (size.number < 1 || size.number > 8))
    throw gives_up{ "the size of a word has no model" };
  if (!size.formula)
    return size.number;
  s.way.assume ((*size.formula & (*size.formula - 1)) == 0);
  return s.way.settle (*size.formula, 1, 8);
}

choice *
integer_mode (scene &s, unsigned bytes)
{
  return s.mode_named (bytes == 1   ? "QI"
                       : bytes == 2 ? "HI"
                       : bytes == 4 ? "SI"
                                    : "DI");
}

choice *
pointer_mode (scene &s)
{
  interpreter runner (s, purpose::fact);
  const value found = runner.evaluate (s.sources.code.expression ("Pmode"));
  if (choice *const *mode = std::get_if<choice *> (&found))
    return *mode;
  const term size = s.z3.bv_const ("size of a pointer", 64);
  s.way.assume ((size & (size - 1)) == 0);
  const unsigned word = word_bytes (s);
  return integer_mode (
      s, s.way.settle (size, word >= 4 ? 4 : 2, std::max (word, 4u)));
}

unsigned
register_count (scene &s, rtx *x)
{
  if (x->register_count)
    return x->register_count;
  if (s.is_among (s.mode_of (x), s.sources.modes.flags ()))
    return x->register_count = 1;
  const unsigned bytes = s.sized_mode (x->mode).bytes;
  if (bytes <= 1)
    return x->register_count = 1;
  // An address is made of general registers.
  if (x->level > 0 && s.options (x->mode).count () == 1
      && s.sized_mode (x->mode).kind == mode_class::integer
      && s.way
             .reduced (truth_about (s, "GET_MODE_SIZE (mode) <= UNITS_PER_WORD",
                                    std::nullopt, x->mode))
             .is_true ())
    return x->register_count = 1;
  const std::size_t unknowns = s.way.unknowns ();
  const integer count
      = number_about (s, "__register_count (regno, mode)", x->number, x->mode);
  if (!count.formula && (count.number < 1 || count.number > bytes))
    throw dead_end{};
  if (!count.formula)
    return x->register_count = count.number;
  // If the hook cannot be read, no register is taken to be less than a word.
  const bool is_unread = s.way.unknowns () != unknowns;
  const bool is_complex
      = s.sized_mode (x->mode).kind == mode_class::complex_integer
        || s.sized_mode (x->mode).kind == mode_class::complex_floating;
  const unsigned most
      = is_unread ? std::max ((bytes - 1) / word_bytes (s) + 1, is_complex + 1u)
                  : bytes;
  if (most == 1)
    return x->register_count = 1;
  if (x->is_matched && s.setting.reach > depth::patterns)
    s.way.assume (is_allocatable (s, x));
  if (is_unread && s.options (x->mode).count () == 1)
    s.way.assume (*count.formula
                  == unknown_function ("registers for " + s.name_of (x->mode),
                                       64, { *x->number }));
  return x->register_count = s.way.settle (*count.formula, 1, most);
}

term
is_allocatable (scene &s, rtx *x)
{
  if (!s.sources.has_headers ())
    return s.z3.bool_val (true);
  // A frame pointer that is not real has been eliminated.
  term exists = truth_about (
      s,
      "regno < FIRST_PSEUDO_REGISTER && (regno != FRAME_POINTER_REGNUM "
      "|| regno == HARD_FRAME_POINTER_REGNUM)",
      x->number);
  // No value of several registers runs into the stack pointer.
  for (unsigned n = 1; n < x->register_count; ++n)
    exists = both (exists, *x->number + int (n) != stack_pointer (s));
  // Asking about each of many modes would cost more than it tells.
  if (s.options (x->mode).count () > 1)
    return exists;
  return both (exists,
               truth_about (s, "__may_hold (regno, mode)", x->number, x->mode));
}

std::optional<term>
is_in_class (scene &s, const integer &register_class, const term &regno)
{
  const token_list table = s.sources.code.expand ("REG_CLASS_CONTENTS");
  if (table.empty () || table[0] != "{")
    return std::nullopt;
  term result = s.z3.bool_val (false);
  const term wanted = bits_of (s.z3, register_class);
  int index = 0;
  for (const token_list &row : arguments_at (table, 0))
    if (const term is_it = are_same (wanted, s.z3.bv_val (index++, 64));
        !row.empty () && row[0] != "{")
      return std::nullopt;
    else if (!row.empty ()
             && !(register_class.formula ? term (is_it.simplify ()) : is_it)
                     .is_false ())
      result = either (result, both (is_it, is_in_row (s, row, regno)));
  return result;
}

term
may_be_in_address (scene &s, const term &regno)
{
  const library &code = s.sources.code;
  if (!code.defines_macro ("REGNO_OK_FOR_BASE_P")
      || code.defines_macro ("REGNO_MODE_OK_FOR_BASE_P")
      || code.defines_macro ("REGNO_MODE_CODE_OK_FOR_BASE_P"))
    return s.z3.bool_val (true);
  return truth_about (s,
                      "REGNO_OK_FOR_BASE_P (regno) || REGNO_OK_FOR_INDEX_P "
                      "(regno) || regno == STACK_POINTER_REGNUM",
                      regno);
}

} // namespace peepx::audit
