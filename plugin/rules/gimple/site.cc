// Two kinds of arithmetic live here, and both must agree with the prover.
//
// Intervals answer `no_wrap' and `range_max' for an expression that need not
// exist in the function, such as the count of a shift that a rule is about to
// emit.  They are computed without bounds, and then compared with the type.
//
// Constants are folded as the proof folds them, in wrapping arithmetic.

#include "rules/gimple/site.h"

#include <gimple-range.h>

// From optabs-query.h, which needs a header that GCC does not install.
int can_mult_highpart_p (machine_mode, bool);

namespace peepx::rules
{

// The assignment that defines VALUE, if its operands may be used elsewhere.
static gassign *
definition_of (tree value)
{
  if (TREE_CODE (value) != SSA_NAME)
    return nullptr;
  gassign *definition = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (value));
  return definition && !gimple_assign_single_p (definition)
                 && !stmt_references_abnormal_ssa_name (definition)
                 && !stmt_could_throw_p (cfun, definition)
             ? definition
             : nullptr;
}

int
type_key_of (tree value)
{
  const_tree type = TREE_TYPE (value);
  return TREE_CODE (type) == INTEGER_TYPE
                 || (TREE_CODE (type) == BOOLEAN_TYPE
                     && TYPE_PRECISION (type) == 1)
             ? type_key (TYPE_PRECISION (type), TYPE_SIGN (type))
             : 0;
}

// The condition of a select may stand inside it, with no name of its own.
tree_code
code_of (tree value)
{
  if (TREE_CODE (value) == INTEGER_CST || COMPARISON_CLASS_P (value))
    return TREE_CODE (value);
  const gassign *definition = definition_of (value);
  if (!definition)
    return ERROR_MARK;
  const tree_code code = gimple_assign_rhs_code (definition);
  return CONVERT_EXPR_CODE_P (code) ? NOP_EXPR : code;
}

// A rule whose result is a plain value leaves a copy, which the next must see
// through.
static tree
original_of (tree value)
{
  while (TREE_CODE (value) == SSA_NAME)
    {
      gimple *definition = SSA_NAME_DEF_STMT (value);
      if (!gimple_assign_ssa_name_copy_p (definition)
          || stmt_references_abnormal_ssa_name (definition))
        break;
      value = gimple_assign_rhs1 (definition);
    }
  return value;
}

tree
operand_of (tree value, unsigned n)
{
  return original_of (COMPARISON_CLASS_P (value)
                          ? TREE_OPERAND (value, n)
                          : gimple_op (SSA_NAME_DEF_STMT (value), n + 1));
}

tree
literal (tree type, const char *digits)
{
  widest_int value = 0;
  for (const char *digit = digits; *digit; digit++)
    value = value * 16 + hex_value (*digit);
  return wide_int_to_tree (type, value);
}

tree
swap_bytes (tree constant)
{
  const unsigned bits = TYPE_PRECISION (TREE_TYPE (constant));
  widest_int swapped = 0;
  for (unsigned at = 0; at < bits; at += 8)
    swapped = swapped * 256 + wi::extract_uhwi (wi::to_wide (constant), at, 8);
  return wide_int_to_tree (TREE_TYPE (constant), swapped);
}

bool
is_loaded (tree value)
{
  return TREE_CODE (value) == SSA_NAME
         && gimple_assign_load_p (SSA_NAME_DEF_STMT (value));
}

bool
has_unaligned_loads ()
{
#ifdef HAVE_movmisalignhi
  if (HAVE_movmisalignhi)
    return true;
#endif
  return !STRICT_ALIGNMENT
         && !targetm.slow_unaligned_access (HImode, BITS_PER_UNIT);
}

unsigned
count_uses (tree value)
{
  return TREE_CODE (value) == SSA_NAME ? num_imm_uses (value) : 1;
}

std::uint64_t
as_cost (tree constant)
{
  if (tree_fits_uhwi_p (constant))
    return tree_to_uhwi (constant);
  return tree_int_cst_sgn (constant) < 0 ? 0 : UINT64_MAX;
}

// Every value of TYPE.
static interval
whole_of (const_tree type)
{
  const signop sign = TYPE_SIGN (type);
  const unsigned bits = TYPE_PRECISION (type);
  return { widest_int::from (wi::min_value (bits, sign), sign),
           widest_int::from (wi::max_value (bits, sign), sign) };
}

// The extremes of a product are among the products of the extremes.
static interval
product (const interval &a, const interval &b)
{
  interval result = { a.least * b.least, a.least * b.least };
  for (const widest_int &x : { a.least, a.greatest })
    for (const widest_int &y : { b.least, b.greatest })
      {
        wi::overflow_type overflow;
        const widest_int corner = wi::smul (x, y, &overflow);
        result = { wi::smin (result.least, corner),
                   wi::smax (result.greatest, corner),
                   result.may_wrap || overflow };
      }
  return result;
}

// The result of an operation on integers that have no bounds.
static interval
exact_result (tree_code code, tree type, const interval &a, const interval &b)
{
  const interval whole = whole_of (type);
  switch (code)
    {
    case NOP_EXPR:
      return a;
    case PLUS_EXPR:
      return { a.least + b.least, a.greatest + b.greatest };
    case MINUS_EXPR:
      return { a.least - b.greatest, a.greatest - b.least };
    case NEGATE_EXPR:
      return { -a.greatest, -a.least };
    case ABS_EXPR:
      return { 0, wi::smax (-a.least, a.greatest) };
    case MULT_EXPR:
      return product (a, b);
    case LSHIFT_EXPR:
      if (wi::neg_p (b.least) || wi::ges_p (b.greatest, TYPE_PRECISION (type)))
        return { whole.least, whole.greatest, true };
      return product (
          a, { widest_int (1) << b.least, widest_int (1) << b.greatest });
    // Only the most negative number divided by -1 can overflow.
    case TRUNC_DIV_EXPR:
    case TRUNC_MOD_EXPR:
      return { whole.least, whole.greatest,
               wi::neg_p (b.least) && a.least == whole.least };
    default:
      return whole;
    }
}

// A result that leaves its type wraps, and may then be anything.
interval
combine (tree_code code, tree type, const interval &a, const interval &b)
{
  const interval whole = whole_of (type);
  const interval result = exact_result (code, type, a, b);
  if (a.may_wrap || b.may_wrap || result.may_wrap
      || wi::lts_p (result.least, whole.least)
      || wi::gts_p (result.greatest, whole.greatest))
    return { whole.least, whole.greatest, true };
  return result;
}

range_source::~range_source ()
{
  if (m_is_enabled)
    disable_ranger (m_function);
}

// The ranger is started at the first question, since most functions raise none.
interval
range_source::at (tree value, gimple *statement)
{
  if (TREE_CODE (value) == INTEGER_CST)
    return { wi::to_widest (value), wi::to_widest (value) };
  if (!m_is_enabled)
    {
      calculate_dominance_info (CDI_DOMINATORS);
      enable_ranger (m_function);
      m_is_enabled = true;
    }
  int_range_max range;
  if (!get_range_query (m_function)->range_of_expr (range, value, statement)
      || range.undefined_p ())
    return whole_of (TREE_TYPE (value));
  const signop sign = TYPE_SIGN (TREE_TYPE (value));
  return { widest_int::from (range.lower_bound (), sign),
           widest_int::from (range.upper_bound (), sign) };
}

// The statements were never in the function, so only their names have to be
// given back.
void
gimple_site::reset ()
{
  for (gassign *statement : m_new)
    release_ssa_name (gimple_assign_lhs (statement));
  m_new.clear ();
  m_has_failed = false;
}

// GCC tracks bits and ranges apart, and each may know more than the other.
tree
gimple_site::known_zero (tree value)
{
  const unsigned bits = TYPE_PRECISION (TREE_TYPE (value));
  wide_int zeros = ~tree_nonzero_bits (value);
  if (const interval range = range_of (value); !wi::neg_p (range.least))
    zeros
        |= wi::mask (wi::min_precision (range.greatest, UNSIGNED), true, bits);
  return wide_int_to_tree (TREE_TYPE (value), zeros);
}

// The bits at the top on which the ends of the range agree.
tree
gimple_site::known_one (tree value)
{
  const interval range = range_of (value);
  const widest_int differing = range.least ^ range.greatest;
  if (wi::neg_p (differing))
    return build_zero_cst (TREE_TYPE (value));
  const unsigned unsure = wi::min_precision (differing, UNSIGNED);
  return wide_int_to_tree (TREE_TYPE (value),
                           range.least & wi::mask<widest_int> (unsure, true));
}

unsigned
gimple_site::sign_copies (tree value)
{
  const interval range = range_of (value);
  const int bits = TYPE_PRECISION (TREE_TYPE (value));
  const int needed = std::max (wi::min_precision (range.least, SIGNED),
                               wi::min_precision (range.greatest, SIGNED));
  return std::max (bits - needed + 1, 1);
}

bool
gimple_site::overflow_is_excluded (tree value)
{
  if (TYPE_OVERFLOW_UNDEFINED (TREE_TYPE (value)))
    return true;
  const tree_code code = code_of (value);
  const unsigned last = TREE_CODE_CLASS (code) == tcc_binary;
  return !combine (code, TREE_TYPE (value), range_of (operand_of (value, 0)),
                   range_of (operand_of (value, last)))
              .may_wrap;
}

static wide_int
fold_unary_operation (tree_code code, const wide_int &a)
{
  switch (code)
    {
    case NEGATE_EXPR:
      return -a;
    case BIT_NOT_EXPR:
      return ~a;
    case ABS_EXPR:
      return wi::abs (a);
    default:
      gcc_assert (code == NOP_EXPR);
      return a;
    }
}

// GCC's own folders would flag an overflow, or refuse a long shift.  The proof
// assumed wrapping and shifts of any length, so this works on plain wide
// integers.
tree
gimple_site::fold (tree_code code, tree type, tree a, tree b)
{
  const wide_int x = wi::to_wide (a, TYPE_PRECISION (type));
  const signop sign = TYPE_SIGN (type);
  if (!b)
    return wide_int_to_tree (type, fold_unary_operation (code, x));
  if (code == LSHIFT_EXPR)
    return wide_int_to_tree (type, wi::lshift (x, wi::to_wide (b)));
  if (code == RSHIFT_EXPR)
    return wide_int_to_tree (type, wi::rshift (x, wi::to_wide (b), sign));

  wide_int result;
  wi::overflow_type overflow;
  if (wide_int_binop (result, code, x, wi::to_wide (b, TYPE_PRECISION (type)),
                      sign, &overflow))
    return wide_int_to_tree (type, result);
  m_has_failed = true;
  return build_zero_cst (type);
}

tree
gimple_site::build (tree_code code, tree type, tree a, tree b, tree c)
{
  m_new.push_back (gimple_build_assign (make_ssa_name (type), code, a, b, c));
  gimple_set_location (m_new.back (), location ());
  return gimple_assign_lhs (m_new.back ());
}

// GCC has no fallback for the high part of a product.
static bool
is_expandable (const gassign *statement)
{
  const_tree type = TREE_TYPE (gimple_assign_lhs (statement));
  return gimple_assign_rhs_code (statement) != MULT_HIGHPART_EXPR
         || can_mult_highpart_p (TYPE_MODE (type), TYPE_UNSIGNED (type));
}

bool
gimple_site::commit (tree value, const firing &rule)
{
  if (m_has_failed)
    return rule.refuse ("it divides a constant by zero");
  if (!std::all_of (m_new.begin (), m_new.end (), is_expandable))
    return rule.refuse ("the target has no such instruction");
  if (!rule.claim ())
    return false;

  // What the old root read may now be dead.  It is removed after the walk,
  // which may still be looking at it.
  ssa_op_iter iterator;
  tree name;
  FOR_EACH_SSA_TREE_OPERAND (name, m_statement, iterator, SSA_OP_USE)
    bitmap_set_bit (m_perhaps_unused, SSA_NAME_VERSION (name));

  // The last operation takes the root's name, so that other rules can see it.
  gassign *last;
  if (!m_new.empty () && gimple_assign_lhs (m_new.back ()) == value)
    {
      last = m_new.back ();
      m_new.pop_back ();
      gimple_assign_set_lhs (last, root ());
      release_ssa_name (value);
    }
  else
    last = gimple_build_assign (root (), value);

  gimple_stmt_iterator place = gsi_for_stmt (m_statement);
  for (gassign *statement : m_new)
    gsi_insert_before (&place, statement, GSI_SAME_STMT);
  gsi_replace (&place, last, false);
  m_first_new = m_new.empty () ? last : m_new.front ();
  m_new.clear ();
  return true;
}

} // namespace peepx::rules
