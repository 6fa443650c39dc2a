#include "check/build.h"

#include "check/operators.h"
#include "syntax/input_error.h"
#include "syntax/limits.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

namespace peepx
{
namespace
{

using type_table = std::map<std::string, value_type, std::less<>>;

type_table
make_rtl_modes ()
{
  type_table table;
  const auto add
      = [&] (type_kind kind, const std::string &name, unsigned bits) {
          table[name] = { kind, name, bits };
        };
  unsigned bits = 8;
  for (const char *name : { "QI", "HI", "SI", "DI", "TI", "OI", "XI" })
    add (type_kind::integer, name, std::exchange (bits, bits * 2));
  bits = 16;
  for (const char *name : { "HF", "SF", "DF", "TF" })
    add (type_kind::floating, name, std::exchange (bits, bits * 2));
  for (const char *name :
       { "BLK", "BI",  "PSI", "PDI", "EI", "CI", "BF", "XF",  "SD",  "DD",
         "TD",  "SC",  "DC",  "XC",  "TC", "QQ", "HQ", "SQ",  "DQ",  "TQ",
         "UQQ", "UHQ", "USQ", "UDQ", "HA", "SA", "DA", "UHA", "USA", "UDA" })
    add (type_kind::opaque, name, 0);
  add (type_kind::flags, "CC", 0);
  table["VOID"] = {};
  return table;
}

type_table
make_gimple_types ()
{
  type_table table;
  for (unsigned bits = 8; bits <= 128; bits *= 2)
    for (const bool is_signed : { false, true })
      {
        const value_type type = gimple_type (bits, is_signed);
        table[type.name] = type;
      }
  return table;
}

const type_table &
types (bool gimple)
{
  static const type_table rtl = make_rtl_modes (), tree = make_gimple_types ();
  return gimple ? tree : rtl;
}

// A mode such as V4SI, or VNx4SI, whose size only the processor knows.
std::optional<value_type>
vector_mode (std::string_view name)
{
  constexpr unsigned widest = 1024;
  const std::size_t start = name.find_first_not_of ("0123456789Nx", 1);
  if (name.substr (0, 1) != "V" || start == 1 || start == name.npos)
    return std::nullopt;
  const auto element = types (false).find (name.substr (start));
  if (element == types (false).end ())
    return std::nullopt;
  unsigned short count = 0;
  std::from_chars (name.data () + 1, name.data () + start, count);
  const unsigned bits = count * element->second.bits;
  return value_type{ type_kind::opaque, std::string (name),
                     bits <= widest ? bits : 0 };
}

mpz_class
wrapped (mpz_class value, unsigned bits)
{
  if (bits)
    mpz_fdiv_r_2exp (value.get_mpz_t (), value.get_mpz_t (), bits);
  return value;
}

std::optional<mpz_class>
shifted (const expr &e, const mpz_class &value)
{
  const mpz_class &count = e.args[1].value;
  if (!e.type.bits && (count < 0 || count > limits::number_bits))
    throw input_error{ e.where, "this shift count is out of range" };
  const unsigned long most = e.type.bits ? e.type.bits : limits::number_bits;
  const unsigned long by = count > most ? most : count.get_ui ();
  return e.kind == op::shl ? mpz_class (value << by) : mpz_class (value >> by);
}

// A and B are the arguments of E, read in the sign of its operator.
std::optional<mpz_class>
evaluate_binary (const expr &e, const mpz_class &a, const mpz_class &b)
{
  switch (e.kind)
    {
    case op::add:
      return a + b;
    case op::sub:
      return a - b;
    case op::mul:
      return a * b;
    case op::bit_and:
      return a & b;
    case op::bit_or:
      return a | b;
    case op::bit_xor:
      return a ^ b;
    case op::smin:
    case op::umin:
      return std::min (a, b);
    case op::smax:
    case op::umax:
      return std::max (a, b);
    case op::shl:
    case op::lshr:
    case op::ashr:
      return shifted (e, a);
    case op::eq:
      return a == b;
    case op::ne:
      return a != b;
    case op::slt:
    case op::ult:
      return a < b;
    case op::sle:
    case op::ule:
      return a <= b;
    case op::sgt:
    case op::ugt:
      return a > b;
    case op::sge:
    case op::uge:
      return a >= b;
    case op::sdiv:
    case op::udiv:
    case op::smod:
    case op::umod:
      if (b == 0)
        throw input_error{ e.where, "division by zero" };
      return e.kind == op::sdiv || e.kind == op::udiv ? mpz_class (a / b)
                                                      : mpz_class (a % b);
    default:
      return std::nullopt;
    }
}

std::optional<mpz_class>
evaluate_unary (const expr &e, const mpz_class &a)
{
  const expr &arg = e.args[0];
  switch (e.kind)
    {
    case op::neg:
      return -a;
    case op::abs:
      return abs (a);
    case op::bit_not:
      return ~a;
    case op::logical_not:
      return a == 0;
    case op::zero_extend:
    case op::truncate:
      return a;
    case op::sign_extend:
      return signed_value (arg);
    case op::convert:
      return arg.type.is_signed ? signed_value (arg) : a;
    case op::is_pow2:
      return a > 0 && mpz_popcount (a.get_mpz_t ()) == 1;
    case op::log2:
      return a > 0 ? static_cast<long> (mpz_sizeinbase (a.get_mpz_t (), 2)) - 1
                   : -1L;
    default:
      return std::nullopt;
    }
}

} // namespace

std::optional<value_type>
find_type (std::string_view name, bool gimple)
{
  const auto found = types (gimple).find (name);
  if (found != types (gimple).end ())
    return found->second;
  if (!gimple && name.substr (0, 2) == "CC")
    return value_type{ type_kind::flags, std::string (name) };
  return gimple ? std::nullopt : vector_mode (name);
}

std::vector<std::string>
type_names (bool gimple)
{
  if (gimple)
    return { "u32", "s32", "u64", "s64",  "u16",
             "s16", "u8",  "s8",  "u128", "s128" };
  return { "SI", "DI", "HI", "QI", "TI", "SF", "DF", "CC", "BLK", "VOID" };
}

value_type
boolean_type ()
{
  return { type_kind::boolean, "", 1 };
}

value_type
gimple_type (unsigned bits, bool is_signed)
{
  return { type_kind::integer, (is_signed ? "s" : "u") + std::to_string (bits),
           bits, is_signed };
}

value_type
untyped ()
{
  return { type_kind::integer, "" };
}

bool
is_untyped (const value_type &type)
{
  return type.name.empty ()
         && (type.kind == type_kind::integer || type.kind == type_kind::flags);
}

bool
is_integer (const value_type &type)
{
  return type.kind == type_kind::integer && type.bits;
}

expr
make (op kind, value_type type, std::vector<expr> args, source_place where)
{
  expr result;
  result.kind = kind;
  result.type = std::move (type);
  result.args = std::move (args);
  result.where = where;
  return result;
}

expr
make_condition (op kind, std::vector<expr> args, source_place where)
{
  expr result = make (kind, boolean_type (), std::move (args), where);
  result.is_constant = true;
  return result;
}

expr
make_literal (const mpz_class &value, value_type type, source_place where)
{
  if (mpz_sizeinbase (value.get_mpz_t (), 2) > limits::number_bits + 1)
    throw input_error{ where, "a number may have at most "
                                  + std::to_string (limits::number_bits)
                                  + " bits" };
  expr result = make (op::literal, std::move (type), {}, where);
  result.value = wrapped (value, result.type.bits);
  result.is_constant = true;
  return result;
}

expr
make_operand (const instance &rule, std::size_t index, source_place where)
{
  expr result = make (op::operand, rule.operands[index].type, {}, where);
  result.operand = index;
  result.is_constant = rule.operands[index].kind == operand_kind::constant;
  return result;
}

expr
make_macro (std::string name, value_type type, source_place where)
{
  expr result = make (op::symbol, std::move (type), {}, where);
  result.text = std::move (name);
  result.is_constant = true;
  return result;
}

expr
negation (expr condition)
{
  const source_place where = condition.where;
  return make_condition (op::logical_not, { std::move (condition) }, where);
}

expr
folded (expr e)
{
  const auto is_literal = [] (const expr &a) { return a.kind == op::literal; };
  const operator_info *info = info_of (e.kind);
  if (!info || !e.is_constant || e.args.empty () || e.args.size () > 2
      || !std::all_of (e.args.begin (), e.args.end (), is_literal))
    return e;
  const auto read = [&] (const expr &arg) {
    return info->signedness == sign::is_signed ? signed_value (arg) : arg.value;
  };
  const std::optional<mpz_class> value
      = e.args.size () == 1
            ? evaluate_unary (e, read (e.args[0]))
            : evaluate_binary (e, read (e.args[0]), read (e.args[1]));
  return value ? make_literal (*value, e.type, e.where) : e;
}

std::vector<expr>
conjuncts (expr condition)
{
  if (condition.kind == op::logical_and)
    return std::move (condition.args);
  return { std::move (condition) };
}

} // namespace peepx
