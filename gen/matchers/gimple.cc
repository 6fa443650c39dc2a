// A GIMPLE rule as C++.  Every value becomes an expression of type `tree':
// constants are folded, and the rest is built for the site to emit.

#include "check/operators.h"
#include "matchers/gimple-readings.h"
#include "matchers/matcher.h"

#include <set>
#include <utility>

namespace peepx
{
namespace
{

std::string
width_and_sign (const value_type &type)
{
  if (type.kind == type_kind::boolean)
    return "(1, UNSIGNED)";
  if (type.bits == 0)
    return "(128, SIGNED)";
  return "(" + std::to_string (type.bits)
         + (type.is_signed ? ", SIGNED)" : ", UNSIGNED)");
}

std::string
type_of (const expr &e)
{
  return e.type.kind == type_kind::boolean
             ? "boolean_type_node"
             : "integer_type " + width_and_sign (e.type);
}

// The tree code of E, or "" if there is none.
std::string
code_of (const expr &e)
{
  if (e.kind == op::convert)
    return "NOP_EXPR";
  return upper_case (e.kind == op::other ? e.text : tree_code (e.kind));
}

std::string
operand_text (const expr &e)
{
  return "operands[" + std::to_string (*e.operand) + "]";
}

bool
is_one_of (op kind, std::initializer_list<op> kinds)
{
  return std::set<op> (kinds).count (kind);
}

// The C++ operator for a comparison, or "".
std::string
relation (op kind)
{
  static const std::map<op, std::string> spellings
      = { { op::eq, "==" }, { op::ne, "!=" },  { op::slt, "<" },
          { op::ult, "<" }, { op::sle, "<=" }, { op::ule, "<=" },
          { op::sgt, ">" }, { op::ugt, ">" },  { op::sge, ">=" },
          { op::uge, ">=" } };
  const auto found = spellings.find (kind);
  return found == spellings.end () ? "" : found->second;
}

expr
as_boolean (expr comparison)
{
  comparison.type = { type_kind::boolean, "", 0, false };
  comparison.operand.reset ();
  return comparison;
}

class gimple_writer
{
public:
  cxx_matcher write (const instance &, const rule_file &);

private:
  void match (const expr &, const std::string &x, bool is_shift_count);
  void match_operation (const expr &, const std::string &x);
  void match_reading (const expr &, const std::string &x);
  void test (const std::string &subject, const std::string &value);
  std::string choose (const std::string &x);
  void bind (const expr &, const std::string &x);

  std::string value (const expr &);
  std::string constant (const expr &);
  std::string operation (const expr &, const char *builder);
  std::string condition (const expr &);
  std::string range (const expr &);
  std::string matched (const expr &);
  std::string refuse (const expr &, const char *why);

  cxx_matcher m_matcher;
  std::set<std::size_t> m_bound;
  std::vector<std::string> m_late_checks, m_overflow_checks;
  const expr *m_root = nullptr;
  unsigned m_choices = 0;
  bool m_is_in_reading = false;
};

std::string
gimple_writer::refuse (const expr &e, const char *why)
{
  if (!m_matcher.refusal)
    m_matcher.refusal = { e.where, why };
  return {};
}

void
gimple_writer::bind (const expr &e, const std::string &x)
{
  if (!m_bound.insert (*e.operand).second)
    return m_matcher.require ("operand_equal_p (" + x + ", " + operand_text (e)
                              + ")");
  m_matcher.add (operand_text (e) + " = " + x + ";");
  if (e.kind == op::operand && m_is_in_reading)
    m_matcher.require ("!EXPR_P (" + operand_text (e) + ")");
}

// The decision tree knows nothing of readings, so tests below one are the
// rule's own.
void
gimple_writer::test (const std::string &subject, const std::string &value)
{
  if (m_is_in_reading)
    m_matcher.require (subject + " == " + value);
  else
    m_matcher.tests.push_back ({ subject, value });
}

// A name for X, which makes a choice and may give null.
std::string
gimple_writer::choose (const std::string &x)
{
  std::string name = "reading_" + std::to_string (++m_choices);
  m_matcher.add ("const tree " + name + " = " + x + ";");
  m_matcher.require (name);
  return name;
}

void
gimple_writer::match_reading (const expr &e, const std::string &x)
{
  std::string reading
      = choose ("site.read_as (" + code_of (e) + ", " + x
                + (may_be_folded (e) ? ", folded_selects::unfolded)" : ")"));
  if (is_comparison (e.kind) && may_be_narrowed (e))
    reading
        = choose ("compared_in (" + type_of (e.args[0]) + ", " + reading + ")");
  const bool was_in_reading = std::exchange (m_is_in_reading, true);
  match_operation (e, reading);
  m_is_in_reading = was_in_reading;
}

void
gimple_writer::match_operation (const expr &e, const std::string &x)
{
  if (is_stored_comparison (e))
    return match (as_boolean (e), "operand_of (" + x + ", 0)", false);
  if (code_of (e).empty ())
    refuse (e, "a GIMPLE matcher cannot look for this operation");
  const bool is_shift
      = is_one_of (e.kind, { op::shl, op::lshr, op::ashr, op::rotl, op::rotr });
  for (std::size_t i = 0; i < e.args.size (); i++)
    match (e.args[i], "operand_of (" + x + ", " + std::to_string (i) + ")",
           is_shift && i == 1);
  if (e.type.is_signed
      && is_one_of (e.kind, { op::add, op::sub, op::mul, op::neg, op::abs,
                              op::sdiv, op::smod }))
    m_overflow_checks.push_back ("site.overflow_is_excluded (" + x + ")");
}

void
gimple_writer::match (const expr &e, const std::string &x, bool is_shift_count)
{
  const bool is_read = has_readings (e, &e == m_root);
  if (!is_read && (e.is_constant || e.kind != op::operand))
    test ("code_of (" + x + ")", e.is_constant              ? "INTEGER_CST"
                                 : is_stored_comparison (e) ? "NOP_EXPR"
                                                            : code_of (e));

  // A constant count has whatever type the source happened to give it.
  std::string typed = x;
  if (e.is_constant && is_shift_count)
    {
      m_matcher.require ("int_fits_type_p (" + x + ", " + type_of (e) + ")");
      typed = "fold_convert (" + type_of (e) + ", " + x + ")";
    }
  else
    test ("type_key_of (" + x + ")", "type_key " + width_and_sign (e.type));

  // The replacement of a condition may be negated, and a PHI replaced in part.
  if (is_read && &e == m_root && e.type.kind == type_kind::boolean
      && e.kind != op::if_then_else)
    typed = choose ("site.root_or_opposite ()");
  else if (&e == m_root && e.kind == op::if_then_else)
    typed = choose ("site.root_or_branch ()");

  if (e.operand)
    bind (e, typed);
  if (e.is_constant && e.kind != op::operand)
    m_late_checks.push_back ("tree_int_cst_equal (" + typed + ", "
                             + constant (e) + ")");
  else if (is_read)
    match_reading (e, typed);
  else if (e.kind != op::operand)
    match_operation (e, x);
}

// An argument that must be a part of the match.
std::string
gimple_writer::matched (const expr &e)
{
  return e.operand || e.is_constant
             ? value (e)
             : refuse (e, "nothing is known of a value that is not matched");
}

std::string
gimple_writer::range (const expr &e)
{
  // Folding would hide that a step on constants wraps.
  const bool can_wrap
      = is_one_of (e.kind, { op::add, op::sub, op::mul, op::neg, op::shl });
  if ((e.is_constant && !can_wrap) || e.kind == op::operand
      || code_of (e).empty () || e.args.size () > 2)
    return "site.range_of (" + matched (e) + ")";
  std::string text = "combine (" + code_of (e) + ", " + type_of (e);
  for (const expr &arg : e.args)
    text += ", " + range (arg);
  return text + ")";
}

std::string
gimple_writer::operation (const expr &e, const char *builder)
{
  if (code_of (e).empty ())
    return refuse (e, "a GIMPLE matcher cannot compute this operation");
  std::string text = builder + (" (" + code_of (e)) + ", " + type_of (e);
  for (const expr &arg : e.args)
    text += ", " + value (arg);
  return text + ")";
}

std::string
gimple_writer::constant (const expr &e)
{
  static const std::map<op, std::string> bit_counts
      = { { op::popcount, "popcount" }, { op::parity, "parity" },
          { op::clz, "clz" },           { op::ctz, "ctz" },
          { op::ffs, "ffs" },           { op::log2, "floor_log2" } };
  const auto typed = [&] (const std::string &number) {
    return "wide_int_to_tree (" + type_of (e) + ", " + number + ")";
  };
  if (const auto count = bit_counts.find (e.kind); count != bit_counts.end ())
    return typed ("wi::" + count->second + " (wi::to_wide (" + value (e.args[0])
                  + "))");
  if (e.kind != op::literal && e.kind != op::cxx
      && (e.type.kind == type_kind::boolean || is_stored_comparison (e)))
    return typed ("int (" + condition (e) + ")");

  switch (e.kind)
    {
    case op::literal:
      return e.value.fits_sint_p ()
                 ? typed (e.value.get_str ())
                 : "literal (" + type_of (e) + ", \""
                       + mpz_class (e.value & ((mpz_class (1) << 128) - 1))
                             .get_str (16)
                       + "\")";
    case op::cxx:
    case op::symbol:
      return typed ("HOST_WIDE_INT (" + e.text + ")");
    case op::bswap:
      return "swap_bytes (" + value (e.args[0]) + ")";
    case op::if_then_else:
      return "(" + condition (e.args[0]) + " ? " + value (e.args[1]) + " : "
             + value (e.args[2]) + ")";
    case op::uses:
      return typed ("count_uses (" + matched (e.args[0]) + ")");
    case op::known_zero:
      return "site.known_zero (" + matched (e.args[0]) + ")";
    case op::known_one:
      return "site.known_one (" + matched (e.args[0]) + ")";
    case op::sign_copies:
      return typed ("site.sign_copies (" + matched (e.args[0]) + ")");
    case op::range_min:
    case op::range_max:
      return typed ((e.args[0].operand
                         ? "site.range_of (" + value (e.args[0]) + ")"
                         : range (e.args[0]))
                    + (e.kind == op::range_min ? ".least" : ".greatest"));
    default:
      return operation (e, "site.fold");
    }
}

std::string
gimple_writer::value (const expr &e)
{
  if (e.operand)
    return operand_text (e);
  if (e.is_constant)
    return constant (e);
  if (is_stored_comparison (e))
    return "site.build (NOP_EXPR, " + type_of (e) + ", "
           + value (as_boolean (e)) + ")";
  return operation (e, "site.build");
}

std::string
gimple_writer::condition (const expr &e)
{
  if (const std::string spelling = relation (e.kind); !spelling.empty ())
    return "tree_int_cst_compare (" + value (e.args[0]) + ", "
           + value (e.args[1]) + ") " + spelling + " 0";
  switch (e.kind)
    {
    case op::logical_and:
    case op::logical_or:
      {
        std::string text = "(" + condition (e.args[0]);
        for (std::size_t i = 1; i < e.args.size (); i++)
          text
              += (e.kind == op::logical_and ? "\n        && " : "\n        || ")
                 + condition (e.args[i]);
        return text + ")";
      }
    case op::logical_not:
      return "!(" + condition (e.args[0]) + ")";
    case op::if_then_else:
      return "(" + condition (e.args[0]) + " ? " + condition (e.args[1]) + " : "
             + condition (e.args[2]) + ")";
    case op::literal:
      return e.value != 0 ? "true" : "false";
    case op::cxx:
      return "(" + e.text + ")";
    case op::same:
      return "operand_equal_p (" + matched (e.args[0]) + ", "
             + matched (e.args[1]) + ")";
    case op::no_wrap:
      return "!" + range (e.args[0]) + ".may_wrap";
    case op::single_use:
      return "count_uses (" + matched (e.args[0]) + ") == 1";
    case op::is_pow2:
      return "integer_pow2p (" + value (e.args[0]) + ")";
    default:
      return refuse (e, "a GIMPLE matcher cannot test this");
    }
}

cxx_matcher
gimple_writer::write (const instance &rule, const rule_file &file)
{
  m_matcher.add ("[[maybe_unused]] tree operands["
                 + std::to_string (rule.operands.size () + 1) + "] = {};");
  m_root = &rule.pattern;
  match (rule.pattern, "site.root ()", false);
  for (const std::string &check : m_late_checks)
    m_matcher.require (check);
  for (const std::string &check : m_overflow_checks)
    m_matcher.require (check, "site", "needs signed overflow to be undefined");
  for (const expr &each : rule.conditions)
    m_matcher.require (condition (each), "site", explain (each, rule));
  for (const side_condition &derived : rule.derived)
    m_matcher.require (condition (derived.test), "site",
                       explain (derived, rule));

  m_matcher.add_firing (rule, file, "site", [this] (const expr &e) {
    return e.type.kind == type_kind::boolean ? condition (e)
                                             : "as_cost (" + value (e) + ")";
  });
  m_matcher.add ("return site.commit (" + value (rule.replacement)
                 + ", peepx_firing);");
  return m_matcher;
}

} // namespace

cxx_matcher
gimple_matcher (const instance &rule, const rule_file &file)
{
  return gimple_writer ().write (rule, file);
}

} // namespace peepx
