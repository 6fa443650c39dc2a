#include "audit/symbolic/integers.h"

#include "prove/operators.h"

namespace peepx::audit
{
namespace
{

c_type
promoted (const c_type &type)
{
  return type.bits < 32 ? int_type : c_type{ type.bits, type.is_signed };
}

// The RTL codes of each operator, on signed and on unsigned numbers.
const std::map<std::string, std::pair<const char *, const char *>> rtl_codes
    = { { "+", { "plus", "plus" } },      { "-", { "minus", "minus" } },
        { "*", { "mult", "mult" } },      { "/", { "div", "udiv" } },
        { "%", { "mod", "umod" } },       { "&", { "and", "and" } },
        { "|", { "ior", "ior" } },        { "^", { "xor", "xor" } },
        { "<<", { "ashift", "ashift" } }, { ">>", { "ashiftrt", "lshiftrt" } },
        { "==", { "eq", "eq" } },         { "!=", { "ne", "ne" } },
        { "<", { "lt", "ltu" } },         { "<=", { "le", "leu" } },
        { ">", { "gt", "gtu" } },         { ">=", { "ge", "geu" } } };

// The commonest operations on known numbers need no Z3.
std::optional<integer>
folded (const std::string &symbol, const integer &a, const integer &b)
{
  const std::uint64_t x = a.number, y = b.number;
  const bool is_less = a.type.is_signed ? a.number < b.number : x < y;
  const auto number = [&] (std::uint64_t n) {
    return known_integer (static_cast<std::int64_t> (n), a.type);
  };
  const auto truth
      = [] (bool holds) { return known_integer (holds, bool_type); };
  const bool is_short = symbol.size () == 1;
  switch (symbol[0])
    {
    case '+':
      return number (x + y);
    case '-':
      return number (x - y);
    case '*':
      return number (x * y);
    case '&':
      return number (x & y);
    case '|':
      return number (x | y);
    case '=':
      return truth (x == y);
    case '!':
      return truth (x != y);
    case '<':
      if (symbol == "<<")
        return std::nullopt;
      return truth (is_less || (!is_short && x == y));
    case '>':
      if (symbol == ">>")
        return std::nullopt;
      return truth (!is_less && (!is_short || x != y));
    default:
      return std::nullopt;
    }
}

// Whether A is one of a few known numbers.
bool
is_selection (const term &a, unsigned depth = 3)
{
  return a.is_numeral ()
         || (depth > 0 && a.is_ite () && is_selection (a.arg (1), depth - 1)
             && is_selection (a.arg (2), depth - 1));
}

// Works out each alternative of A or B, which keeps products and quotients of
// the target's sizes from the solver.
std::optional<integer>
distributed (path &way, const std::string &symbol, const integer &a,
             const integer &b)
{
  const integer &split = a.formula ? a : b;
  for (const integer *each : { &a, &b })
    if (each->formula && !is_selection (*each->formula))
      return std::nullopt;
  const auto arm = [&] (unsigned n) {
    const integer part = integer_of (split.formula->arg (n), split.type);
    return a.formula ? calculated (way, symbol, part, b)
                     : calculated (way, symbol, a, part);
  };
  const integer yes = arm (1), no = arm (2);
  const auto form = yes.type.bits == 1 ? truth_of : bits_of;
  return integer_of (chosen (split.formula->arg (0), form (way.z3 (), yes),
                             form (way.z3 (), no)),
                     yes.type);
}

} // namespace

integer
known_integer (std::int64_t number, c_type type)
{
  type.is_reference = false;
  const unsigned spare = 64 - type.bits;
  const std::uint64_t on_top = static_cast<std::uint64_t> (number) << spare;
  if (type.bits == 1)
    return { type, number != 0, std::nullopt };
  return { type,
           type.is_signed ? static_cast<std::int64_t> (on_top) >> spare
                          : static_cast<std::int64_t> (on_top >> spare),
           std::nullopt };
}

integer
integer_of (const term &formula, c_type type)
{
  if (formula.is_true () || formula.is_false ())
    return known_integer (formula.is_true (), bool_type);
  if (formula.is_numeral ())
    return known_integer (
        static_cast<std::int64_t> (formula.get_numeral_uint64 ()), type);
  return { formula.is_bool () ? bool_type : type, 0, formula };
}

term
bits_of (z3::context &z3, const integer &a)
{
  if (!a.formula)
    return z3.bv_val (a.number, 64);
  return a.formula->is_bool () ? prove::from_truth (*a.formula, 64)
                               : *a.formula;
}

term
truth_of (z3::context &z3, const integer &a)
{
  if (!a.formula)
    return z3.bool_val (a.number != 0);
  if (a.formula->is_bool ())
    return *a.formula;
  return negated (are_same (*a.formula, z3.bv_val (0, 64)));
}

integer
converted (const integer &a, const c_type &type)
{
  if (!a.formula)
    return known_integer (a.number, type);
  z3::context &z3 = a.formula->ctx ();
  if (type.bits == 1)
    return integer_of (truth_of (z3, a));
  const term bits = bits_of (z3, a);
  const bool keeps_value
      = type.bits == 64
        || (a.type.is_signed == type.is_signed
                ? a.type.bits <= type.bits
                : !a.type.is_signed && a.type.bits < type.bits);
  if (keeps_value)
    return integer_of (bits, type);
  if (is_selection (bits))
    {
      const auto arm = [&] (unsigned n) {
        return bits_of (z3,
                        converted (integer_of (bits.arg (n), a.type), type));
      };
      return integer_of (chosen (bits.arg (0), arm (1), arm (2)), type);
    }
  return integer_of (
      prove::resize (bits.extract (type.bits - 1, 0), 64, type.is_signed),
      type);
}

c_type
common_type (const c_type &first, const c_type &second)
{
  const c_type a = promoted (first), b = promoted (second);
  if (a.bits != b.bits)
    return a.bits > b.bits ? a : b;
  return { a.bits, a.is_signed && b.is_signed };
}

integer
calculated (path &way, const std::string &symbol, const integer &first,
            const integer &second)
{
  const auto named = rtl_codes.find (symbol);
  if (named == rtl_codes.end ())
    throw gives_up{ "the operator '" + symbol + "' is not understood" };
  const bool is_shift = symbol == "<<" || symbol == ">>";
  const c_type type = is_shift ? promoted (first.type)
                               : common_type (first.type, second.type);
  const integer a = converted (first, type),
                b = converted (second, is_shift ? long_type : type);
  const bool is_known = !a.formula && !b.formula;
  if (const std::optional<integer> quick
      = is_known ? folded (symbol, a, b) : distributed (way, symbol, a, b))
    return *quick;

  const auto tidy
      = [&] (const term &t) { return is_known ? term (t.simplify ()) : t; };
  const char *code
      = type.is_signed ? named->second.first : named->second.second;
  const term x = bits_of (way.z3 (), a), y = bits_of (way.z3 (), b);
  if (const std::optional<term> truth = prove::compare (code, x, y))
    return integer_of (symbol == "==" ? are_same (x, y) : tidy (*truth));
  // The solver would not get far with a quotient of two unknowns.
  if (b.formula && (symbol == "/" || symbol == "%"))
    return converted (integer_of (unknown_function (code, 64, { x, y })), type);
  const prove::operation done = *prove::apply_operator (code, 64, { x, y });
  const term is_defined
      = is_shift ? term (z3::ult (y, int (type.bits))) : done.in_domain;
  const term test
      = is_defined.is_true () ? is_defined : term (is_defined.simplify ());
  return converted (
      integer_of (test.is_true () ? tidy (done.value)
                                  : chosen (test, done.value, way.fresh (64))),
      type);
}

} // namespace peepx::audit
