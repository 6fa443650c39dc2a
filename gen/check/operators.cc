#include "check/operators.h"

#include <algorithm>
#include <map>

namespace peepx
{
namespace
{

constexpr signature unary = signature::unary, binary = signature::binary,
                    shift = signature::shift, special = signature::special,
                    comparison = signature::comparison;
constexpr sign s = sign::is_signed, u = sign::is_unsigned;

constexpr operator_info
builtin (op kind, std::string_view name, std::string_view symbol = "")
{
  return { kind, symbol, name, "", special, sign::either, false };
}

constexpr operator_info
rtl_only (op kind, std::string_view name, signature shape = special)
{
  return { kind, "", name, "", shape };
}

constexpr operator_info operators[] = {
  { op::add, "+", "plus", "plus_expr", binary },
  { op::sub, "-", "minus", "minus_expr", binary },
  { op::mul, "*", "mult", "mult_expr", binary },
  { op::sdiv, "s/", "div", "trunc_div_expr", binary, s },
  { op::udiv, "u/", "udiv", "trunc_div_expr", binary, u },
  { op::smod, "s%", "mod", "trunc_mod_expr", binary, s },
  { op::umod, "u%", "umod", "trunc_mod_expr", binary, u },
  { op::neg, "-", "neg", "negate_expr", unary },
  { op::abs, "", "abs", "abs_expr", unary, s },
  { op::bit_and, "&", "and", "bit_and_expr", binary },
  { op::bit_or, "|", "ior", "bit_ior_expr", binary },
  { op::bit_xor, "^", "xor", "bit_xor_expr", binary },
  { op::bit_not, "~", "not", "bit_not_expr", unary },
  { op::shl, "<<", "ashift", "lshift_expr", shift },
  { op::lshr, "u>>", "lshiftrt", "rshift_expr", shift, u },
  { op::ashr, "s>>", "ashiftrt", "rshift_expr", shift, s },
  { op::rotl, "", "rotate", "lrotate_expr", shift },
  { op::rotr, "", "rotatert", "rrotate_expr", shift },
  { op::smin, "", "smin", "min_expr", binary, s },
  { op::smax, "", "smax", "max_expr", binary, s },
  { op::umin, "", "umin", "min_expr", binary, u },
  { op::umax, "", "umax", "max_expr", binary, u },
  { op::eq, "==", "eq", "eq_expr", comparison },
  { op::ne, "!=", "ne", "ne_expr", comparison },
  { op::slt, "s<", "lt", "lt_expr", comparison, s },
  { op::sle, "s<=", "le", "le_expr", comparison, s },
  { op::sgt, "s>", "gt", "gt_expr", comparison, s },
  { op::sge, "s>=", "ge", "ge_expr", comparison, s },
  { op::ult, "u<", "ltu", "lt_expr", comparison, u },
  { op::ule, "u<=", "leu", "le_expr", comparison, u },
  { op::ugt, "u>", "gtu", "gt_expr", comparison, u },
  { op::uge, "u>=", "geu", "ge_expr", comparison, u },
  { op::if_then_else, "?", "if_then_else", "cond_expr", special },
  { op::convert, "", "convert", "nop_expr", special, sign::either, false },
  rtl_only (op::popcount, "popcount", unary),
  rtl_only (op::parity, "parity", unary),
  rtl_only (op::clz, "clz", unary),
  rtl_only (op::ctz, "ctz", unary),
  rtl_only (op::ffs, "ffs", unary),
  rtl_only (op::bswap, "bswap", unary),
  rtl_only (op::zero_extend, "zero_extend"),
  rtl_only (op::sign_extend, "sign_extend"),
  rtl_only (op::truncate, "truncate"),
  rtl_only (op::zero_extract, "zero_extract"),
  rtl_only (op::sign_extract, "sign_extract"),
  rtl_only (op::compare, "compare"),
  rtl_only (op::mem, "mem"),
  rtl_only (op::pre_inc, "pre_inc"),
  rtl_only (op::pre_dec, "pre_dec"),
  rtl_only (op::post_inc, "post_inc"),
  rtl_only (op::post_dec, "post_dec"),
  rtl_only (op::pre_modify, "pre_modify"),
  rtl_only (op::post_modify, "post_modify"),
  rtl_only (op::set, "set"),
  rtl_only (op::clobber, "clobber"),
  rtl_only (op::use, "use"),
  rtl_only (op::strict_low_part, "strict_low_part"),
  rtl_only (op::pc, "pc"),
  rtl_only (op::label_ref, "label_ref"),
  builtin (op::lowpart, "lowpart"),
  builtin (op::logical_and, "", "&&"),
  builtin (op::logical_or, "", "||"),
  builtin (op::logical_not, "", "!"),
  builtin (op::dead, "dead"),
  builtin (op::same, "same"),
  builtin (op::overlap, "overlap"),
  builtin (op::may_alias, "may_alias"),
  builtin (op::is_volatile, "is_volatile"),
  builtin (op::auto_inc, "auto_inc"),
  builtin (op::address_space, "address_space"),
  builtin (op::aligned, "aligned"),
  builtin (op::no_wrap, "no_wrap"),
  builtin (op::single_use, "single_use"),
  builtin (op::only_low, "only_low"),
  builtin (op::uses, "uses"),
  builtin (op::known_zero, "known_zero"),
  builtin (op::known_one, "known_one"),
  builtin (op::sign_copies, "sign_copies"),
  builtin (op::range_min, "range_min"),
  builtin (op::range_max, "range_max"),
  builtin (op::regno, "regno"),
  builtin (op::log2, "log2"),
  builtin (op::is_pow2, "is_pow2"),
};

using format_table = std::map<std::string_view, std::string_view>;

// WORDS is a list of formats, each followed by a colon and its codes.
format_table
read_formats (std::string_view words)
{
  format_table table;
  std::string_view format;
  while (!words.empty ())
    {
      const std::string_view word = words.substr (0, words.find (' '));
      words.remove_prefix (std::min (word.size () + 1, words.size ()));
      if (word.back () == ':')
        format = word.substr (0, word.size () - 1);
      else
        table[word] = format;
    }
  return table;
}

// The codes that may stand in an insn's pattern.
const format_table &
rtl_formats ()
{
  static const format_table table = read_formats (
      ": pc scratch return simple_return eh_return "
      "i: reg const_int "
      "s: symbol_ref const_string asm_input "
      "ei: subreg "
      "E: parallel const_vector concatn "
      "Ei: unspec unspec_volatile "
      "e: use clobber const strict_low_part mem label_ref neg not pre_dec "
      "pre_inc post_dec post_inc sign_extend zero_extend truncate "
      "float_extend float_truncate float fix unsigned_float unsigned_fix "
      "fract_convert unsigned_fract_convert sat_fract unsigned_sat_fract abs "
      "sqrt bswap bitreverse ffs clrsb clz ctz popcount parity high "
      "vec_duplicate ss_neg us_neg ss_abs ss_truncate us_truncate "
      "ee: cond_exec set call trap_if concat compare plus minus mult ss_mult "
      "us_mult smul_highpart umul_highpart div ss_div us_div mod udiv umod "
      "and ior xor ashift rotate ashiftrt lshiftrt rotatert smin smax umin "
      "umax pre_modify post_modify ne eq ge gt le lt ltgt geu gtu leu ltu "
      "unordered ordered uneq unge ungt unle unlt lo_sum vec_select "
      "vec_concat vec_series ss_plus us_plus ss_minus us_minus ss_ashift "
      "us_ashift copysign "
      "eee: prefetch if_then_else sign_extract zero_extract vec_merge fma");
  return table;
}

// The tree codes on integers that have no op.
const format_table &
tree_formats ()
{
  static const format_table table = read_formats (
      "e: absu_expr paren_expr "
      "ee: mult_highpart_expr widen_mult_expr widen_sum_expr "
      "widen_lshift_expr exact_div_expr ceil_div_expr floor_div_expr "
      "round_div_expr ceil_mod_expr floor_mod_expr round_mod_expr "
      "eee: widen_mult_plus_expr widen_mult_minus_expr bit_insert_expr");
  return table;
}

template <typename Test>
const operator_info *
find_operator (Test test)
{
  const auto *found
      = std::find_if (std::begin (operators), std::end (operators), test);
  return found == std::end (operators) ? nullptr : found;
}

} // namespace

const operator_info *
info_of (op kind)
{
  return find_operator ([&] (const auto &o) { return o.kind == kind; });
}

const operator_info *
operator_named (std::string_view name)
{
  return find_operator ([&] (const auto &o) { return o.name == name; });
}

const operator_info *
operator_spelt (std::string_view symbol, std::size_t arity)
{
  return find_operator ([&] (const auto &o) {
    const bool is_prefix = o.shape == unary || o.kind == op::logical_not;
    return o.symbol == symbol && is_prefix == (arity == 1);
  });
}

const operator_info *
tree_operator (std::string_view name, bool is_signed)
{
  const std::string full = std::string (name) + "_expr";
  return find_operator ([&] (const auto &o) {
    return (o.tree == name || o.tree == full)
           && o.signedness != (is_signed ? u : s);
  });
}

const operator_info *
choice_operator (std::string_view text)
{
  const operator_info *info = operator_spelt (text, 2);
  return info ? info : operator_named (text);
}

std::string_view
rtl_code (op kind)
{
  const operator_info *info = info_of (kind);
  return info && info->is_rtl ? info->name : "";
}

std::string_view
tree_code (op kind)
{
  const operator_info *info = info_of (kind);
  return info ? info->tree : "";
}

bool
is_commutative (op kind)
{
  for (op known : { op::add, op::mul, op::bit_and, op::bit_or, op::bit_xor,
                    op::smin, op::smax, op::umin, op::umax, op::eq, op::ne })
    if (kind == known)
      return true;
  return false;
}

bool
is_comparison (op kind)
{
  return kind >= op::eq && kind <= op::uge;
}

bool
is_auto_increment (op kind)
{
  return kind >= op::pre_inc && kind <= op::post_modify;
}

std::optional<std::string_view>
rtl_format (std::string_view name)
{
  const auto found = rtl_formats ().find (name);
  if (found == rtl_formats ().end ())
    return std::nullopt;
  return found->second;
}

std::optional<std::size_t>
other_tree_arity (std::string_view name)
{
  const auto found = tree_formats ().find (name);
  if (found == tree_formats ().end ())
    return std::nullopt;
  return found->second.size ();
}

std::vector<std::string>
callable_names (bool gimple)
{
  std::vector<std::string> names
      = { "either", "optional", "commuted", "bits", "is_signed", "present" };
  for (const operator_info &o : operators)
    {
      names.emplace_back (o.name);
      if (gimple)
        names.emplace_back (o.tree);
    }
  for (const auto &entry : gimple ? tree_formats () : rtl_formats ())
    names.emplace_back (entry.first);
  return names;
}

} // namespace peepx
