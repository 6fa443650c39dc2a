// Constants are wide_ints of their type's precision, so that they wrap as the
// proof has them.  Ranges come from the function's range query.

#include "emit/spelling.h"
#include "upstream/pd/pd_text.h"
#include "upstream/product.h"

namespace peepx
{

using namespace spelling;

namespace
{

std::string
precision_cell (const expr &e)
{
  return e.type.bits ? pd_cell_text (pd_cell::precision, e.type) : "128";
}

std::string
sign_cell (const expr &e)
{
  return e.type.bits ? pd_cell_text (pd_cell::sign, e.type) : "SIGNED";
}

std::string
type_cell (const expr &e)
{
  return pd_cell_text (pd_cell::type, e.type);
}

bool
is_small_literal (const expr &e)
{
  return e.kind == op::literal && signed_value (e).fits_slong_p ()
         && (e.type.is_signed || e.type.bits == 0 || signed_value (e) >= -4096);
}

} // namespace

std::string
pd_cell_text (pd_cell kind, const std::string &value)
{
  return std::string{ pd_cell_start, static_cast<char> (kind) } + value
         + pd_cell_end;
}

std::string
pd_cell_text (pd_cell kind, const value_type &type)
{
  return pd_cell_text (kind, kind == pd_cell::precision
                                 ? std::to_string (type.bits)
                             : kind != pd_cell::sign ? type.name
                             : type.is_signed        ? "SIGNED"
                                                     : "UNSIGNED");
}

// A pattern cannot capture its own result.
bool
pd_values::is_captured (const expr &e) const
{
  return e.operand && e.operand != m_rule.pattern.operand;
}

std::string
pd_values::capture (const expr &e)
{
  if (!is_captured (e))
    throw pd_obstacle{ "it asks about the uses or the bits of the whole match, "
                       "which a pattern cannot name" };
  return "@"
         + std::to_string (
             captures.emplace (e.operand.value_or (0), captures.size ())
                 .first->second);
}

// E where a bare number will do, since the other operand has the precision.
std::string
pd_values::number (const expr &e)
{
  return is_small_literal (e)
             ? pd_cell_text (pd_cell::number, integer_text (signed_value (e)))
             : constant (e);
}

std::string
pd_values::literal (const expr &e)
{
  if (is_small_literal (e))
    return call ("wi::shwi", { number (e), precision_cell (e) });
  const auto half = [&] (int shift) {
    const mpz_class bits = (e.value >> shift) & ((mpz_class (1) << 64) - 1);
    return call ("wi::uhwi",
                 { call ("HOST_WIDE_INT_UC", { "0x" + bits.get_str (16) }),
                   precision_cell (e) });
  };
  if (e.type.bits && e.type.bits <= 64)
    return half (0);
  return infix (call ("wi::lshift", { half (64), "64" }), "|", half (0));
}

std::string
pd_values::cxx (const expr &e)
{
  std::string text = e.text;
  for (std::size_t i = 0; i < m_rule.operands.size (); ++i)
    if (const std::string own = "operands[" + std::to_string (i) + "]";
        text.find (own) != text.npos)
      {
        expr named;
        named.operand = i;
        const std::string name = capture (named);
        text = with_replaced (text, "is_loaded (" + own + ")",
                              "(TREE_CODE (" + own
                                  + ") == SSA_NAME && gimple_assign_load_p "
                                    "(SSA_NAME_DEF_STMT ("
                                  + own + ")))");
        text = with_replaced (text, own, name);
      }
  text = with_replaced (text, "has_unaligned_loads ()",
                        "(!targetm.slow_unaligned_access (HImode, 8))");
  // The file that match.pd becomes does not include predict.h.
  for (const std::string goal : { "size", "speed" })
    text = with_replaced (text, "optimize_function_for_" + goal + "_p (cfun)",
                          goal == "size" ? "optimize_size" : "!optimize_size");
  for (const char *name : { "operands", "site", "is_loaded", "count_uses",
                            "code_of", "operand_of" })
    if (mentions_word (text, name))
      throw pd_obstacle{ "its C++ uses " + in_quotes (name)
                         + ", which only the plugin has" };
  return closed (text);
}

std::string
pd_values::operation (const expr &e)
{
  static const std::map<op, const char *> functions
      = { { op::sdiv, "div_trunc" }, { op::udiv, "div_trunc" },
          { op::smod, "mod_trunc" }, { op::umod, "mod_trunc" },
          { op::lshr, "rshift" },    { op::ashr, "rshift" },
          { op::smin, "min" },       { op::umin, "min" },
          { op::smax, "max" },       { op::umax, "max" },
          { op::shl, "lshift" },     { op::rotl, "lrotate" },
          { op::rotr, "rrotate" } };
  const operator_info *info = info_of (e.kind);
  if (!info || e.args.size () != 2 || info->shape == signature::special)
    throw pd_obstacle{ "it works out a constant with an operation that "
                       "wide_int lacks" };
  const expr &a = e.args[0], &b = e.args[1];
  const auto function = functions.find (e.kind);
  if (function == functions.end ())
    return infix (b.kind == op::literal ? constant (a) : number (a),
                  c_symbol (e.kind), number (b));
  const std::string name = std::string ("wi::") + function->second;
  const bool is_shift = info->shape == signature::shift;
  const std::string second
      = is_shift && signed_value (b) < 0 ? constant (b) : number (b);
  if (e.kind >= op::sdiv && e.kind <= op::umod && b.kind != op::literal)
    requirements.push_back (relation (constant (b), "!=", "0"));
  if (info->signedness == sign::either)
    return call (name, { constant (a), second });
  return call (name, { constant (a), second, sign_cell (e) });
}

// The value of E, which is a fact about its argument.
std::string
pd_values::fact (const expr &e)
{
  const expr &value = e.args[0];
  const auto typed = [&] (const std::string &count) {
    return call ("wi::shwi", { count, precision_cell (e) });
  };
  if (e.kind == op::known_one)
    throw pd_obstacle{ "GCC 12 keeps no record of the bits that are one" };
  if (e.kind == op::known_zero)
    return "~"
           + (value.is_constant
                  ? call ("wide_int", { constant (value) })
                  : call ("tree_nonzero_bits", { capture (value) }));
  if (e.kind == op::uses)
    return typed (
        choice (call ("TREE_CODE", { capture (value) }) + " == SSA_NAME",
                call ("num_imm_uses", { capture (value) }), "1"));
  const std::string least = range (value) + ".lower_bound ()",
                    greatest = range (value) + ".upper_bound ()";
  if (e.kind != op::sign_copies)
    return e.kind == op::range_min ? least : greatest;
  // An unsigned range may hold both signs although its ends do not show it.
  return typed (choice (call ("wi::les_p", { least, greatest }),
                        call ("MIN", { call ("wi::clrsb", { least }),
                                       call ("wi::clrsb", { greatest }) })
                            + " + 1",
                        "1"));
}

std::string
pd_values::constant (const expr &e)
{
  const auto typed = [&] (const std::string &value) {
    return call ("wi::shwi", { value, precision_cell (e) });
  };
  switch (e.kind)
    {
    case op::literal:
      return literal (e);
    case op::operand:
      if (counts.count (e.operand.value_or (0)))
        return typed (call ("TREE_INT_CST_LOW", { capture (e) }));
      return call ("wi::to_wide", { capture (e) });
    case op::cxx:
    case op::symbol:
      return typed (cxx (e));
    case op::convert:
      return call ("wide_int::from", { constant (e.args[0]), precision_cell (e),
                                       sign_cell (e.args[0]) });
    case op::bit_not:
      {
        const std::string value = constant (e.args[0]);
        return value[0] == '~' ? value.substr (1) : "~" + value;
      }
    case op::neg:
    case op::abs:
      return call (e.kind == op::neg ? "wi::neg" : "wi::abs",
                   { constant (e.args[0]) });
    case op::bswap:
      return call ("wide_int", { constant (e.args[0]) }) + ".bswap ()";
    case op::log2:
    case op::popcount:
    case op::parity:
    case op::clz:
    case op::ctz:
    case op::ffs:
      return typed (
          call ("wi::"
                    + std::string (e.kind == op::log2 ? "floor_log2"
                                                      : info_of (e.kind)->name),
                { constant (e.args[0]) }));
    case op::if_then_else:
      return choice (condition (e.args[0]),
                     call ("wide_int", { constant (e.args[1]) }),
                     call ("wide_int", { constant (e.args[2]) }));
    default:
      if (e.kind >= op::uses && e.kind <= op::range_max)
        return fact (e);
      return is_comparison (e.kind) ? typed (comparison (e)) : operation (e);
    }
}

std::string
pd_values::widest (const expr &e)
{
  if (e.kind == op::operand)
    return call ("wi::to_widest", { capture (e) });
  if (is_small_literal (e) && signed_value (e) >= 0)
    return call ("widest_int", { number (e) });
  return call ("widest_int::from", { constant (e), sign_cell (e) });
}

// The name of a variable that holds the range of E.
std::string
pd_values::range (const expr &e)
{
  const auto known
      = std::find_if (m_ranges.begin (), m_ranges.end (),
                      [&] (auto *other) { return equal (*other, e); });
  if (known != m_ranges.end ())
    return "vr" + std::to_string (known - m_ranges.begin ());
  std::vector<std::string> args;
  const bool is_computed = !e.is_constant && !is_captured (e)
                           && e.args.size () <= 2 && e.kind != op::other
                           && !is_comparison (e.kind);
  for (std::size_t i = 0; is_computed && i < e.args.size (); ++i)
    args.push_back (range (e.args[i]));
  const std::string value = e.is_constant ? constant (e) : "";
  const std::string name = "vr" + std::to_string (m_ranges.size ()),
                    type = type_cell (e);
  m_ranges.push_back (&e);
  const std::string handler
      = call ("range_op_handler",
              { upper_case (std::string (tree_code (e.kind))), type });
  declarations.push_back ("int_range_max " + name + ";");
  if (e.is_constant)
    statements.push_back (
        name + " = " + call ("int_range<1>", { type, value, value }) + ";");
  else if (!is_computed && !is_captured (e))
    statements.push_back (call (name + ".set_varying", { type }) + ";");
  else
    statements.push_back (
        "if (!"
        + (is_computed ? call (
               handler + "->fold_range",
               { name, type, args[0],
                 args.size () > 1 ? args[1] : call ("int_range<1>", { type }) })
                       : call ("get_range_query (cfun)->range_of_expr",
                               { name, capture (e) }))
        + " || " + name + ".undefined_p ()) "
        + call (name + ".set_varying", { type }) + ";");
  return name;
}

pd_values::bounds
pd_values::bounds_of (const expr &e)
{
  if (e.is_constant)
    return { widest (e), widest (e) };
  const std::string name = range (e);
  bounds result{ "min" + name.substr (2), "max" + name.substr (2) };
  const auto define = [&] (const std::string &variable, const char *bound) {
    statements.push_back (
        variable + " = "
        + call ("widest_int::from", { name + bound, sign_cell (e) }) + ";");
  };
  if (m_bounded.insert (name).second)
    {
      declarations.push_back ("widest_int " + result.least + ", "
                              + result.greatest + ";");
      define (result.least, ".lower_bound ()");
      define (result.greatest, ".upper_bound ()");
    }
  return result;
}

// The test that the last step of E gives a value of its type.  It may be false
// of one that does.
std::string
pd_values::step_fits (const expr &e)
{
  const bool multiplies = e.kind == op::mul || e.kind == op::shl;
  if (e.kind == op::sdiv || e.kind == op::smod || e.kind == op::other
      || (multiplies && e.type.bits > 64))
    return "false";
  if (!multiplies && e.kind != op::add && e.kind != op::sub && e.kind != op::neg
      && e.kind != op::abs && e.kind != op::convert)
    return "";
  const bounds a = bounds_of (e.args[0]), b = bounds_of (e.args.back ());
  std::vector<std::string> tests;
  std::set<std::string> extremes;
  if (e.kind == op::shl)
    tests = { relation (call ("wi::sign_mask", { b.least }), "==", "0"),
              call ("wi::lts_p", { b.greatest, precision_cell (e) }) };
  for (const bool is_least : { true, false })
    {
      const std::string &own = is_least ? a.least : a.greatest;
      if (e.kind == op::add)
        extremes.insert (infix (own, "+", is_least ? b.least : b.greatest));
      else if (e.kind == op::sub)
        extremes.insert (infix (own, "-", is_least ? b.greatest : b.least));
      else if (e.kind == op::mul)
        extremes.insert (
            { infix (own, "*", b.least), infix (own, "*", b.greatest) });
      else if (e.kind == op::shl)
        extremes.insert (call ("wi::lshift", { own, b.greatest }));
      else
        extremes.insert (e.kind == op::convert ? own : "-" + own);
    }
  for (const std::string &each : extremes)
    tests.push_back (call ("wi::fits_to_tree_p", { each, type_cell (e) }));
  return joined (tests, "&&");
}

std::string
pd_values::no_wrap (const expr &e)
{
  std::vector<std::string> tests;
  for_each_node (e, [&] (const expr &step) {
    if (!step.args.empty () && step.type.bits)
      if (std::string test = step_fits (step); !test.empty ())
        tests.push_back (std::move (test));
  });
  return tests.empty () ? "true" : joined (tests, "&&");
}

std::string
pd_values::comparison (const expr &e)
{
  const expr &a = e.args[0], &b = e.args[1];
  const std::string first = b.kind == op::literal ? constant (a) : number (a);
  if (e.kind == op::eq || e.kind == op::ne)
    return relation (first, c_symbol (e.kind), number (b));
  return call ("wi::" + std::string (tree_code (e.kind).substr (0, 2)) + "_p",
               { first, number (b), sign_cell (a) });
}

std::string
pd_values::condition (const expr &e)
{
  std::vector<std::string> arms;
  switch (e.kind)
    {
    case op::literal:
      return e.value != 0 ? "true" : "false";
    case op::cxx:
    case op::symbol:
      return binds_as_and (e.text) ? cxx (e) : "(" + cxx (e) + ")";
    case op::logical_not:
      return "!" + primary (bare (condition (e.args[0])));
    case op::logical_and:
    case op::logical_or:
      for (const expr &arg : e.args)
        arms.push_back (arg.kind == op::cxx ? primary (cxx (arg))
                                            : condition (arg));
      return joined (arms, c_symbol (e.kind));
    case op::if_then_else:
      return choice (condition (e.args[0]), condition (e.args[1]),
                     condition (e.args[2]));
    case op::same:
      if (e.args[0].is_constant && e.args[1].is_constant)
        return relation (widest (e.args[0]), "==", widest (e.args[1]));
      return call ("operand_equal_p",
                   { capture (e.args[0]), capture (e.args[1]), "0" });
    case op::no_wrap:
      return no_wrap (e.args[0]);
    case op::single_use:
      return call ("single_use", { capture (e.args[0]) });
    case op::is_pow2:
      return relation (call ("wi::popcount", { constant (e.args[0]) }),
                       "==", "1");
    default:
      if (!is_comparison (e.kind))
        throw pd_obstacle{ "match.pd cannot test one of its conditions" };
      return comparison (e);
    }
}

} // namespace peepx
