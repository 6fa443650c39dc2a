#include "rules/gimple/site.h"

#include "rules/gimple/statements.h"

namespace peepx::rules
{

// Readings multiply, and a rule may have any number of comparisons.
static constexpr unsigned max_readings = 256;

gimple_site::gimple_site (gimple *statement, tree root, function_edits &edits)
    : m_statement (statement), m_root (root), m_edits (edits),
      m_point (statement)
{
}

// It counts through the choices as an odometer does, the last one fastest.
bool
gimple_site::try_rule (bool (*rule) (gimple_site &))
{
  m_choices.clear ();
  m_is_as_wanted = false;
  for (unsigned tries = 0; tries < max_readings && !m_is_as_wanted; tries++)
    {
      m_choices_made = 0;
      m_built.clear ();
      m_has_failed = m_is_opposite = false;
      if (rule (*this))
        return true;
      while (!m_choices.empty ()
             && ++m_choices.back ().taken >= m_choices.back ().count)
        m_choices.pop_back ();
      if (m_choices.empty ())
        break;
    }
  return false;
}

std::size_t
gimple_site::choose (std::size_t count)
{
  if (m_choices_made == m_choices.size ())
    m_choices.push_back ({ 0, count });
  return m_choices[m_choices_made++].taken;
}

tree
gimple_site::read_as (tree_code code, tree value, folded_selects folded)
{
  const std::vector<tree> all = readings_of (value, code, folded);
  return all.empty () ? NULL_TREE : all[choose (all.size ())];
}

tree
gimple_site::root_or_opposite ()
{
  if (!is_integer_comparison (m_root))
    return NULL_TREE;
  m_is_opposite = choose (2);
  return m_is_opposite ? opposite_of (m_root) : m_root;
}

tree
gimple_site::root_or_branch ()
{
  const gphi *phi = dyn_cast<gphi *> (m_statement);
  if (!phi)
    return m_root;
  if (!m_selects)
    m_selects = selects_into (phi);
  if (m_selects->empty ())
    return NULL_TREE;
  m_select = &(*m_selects)[choose (m_selects->size ())];
  m_point = m_select->branch;
  return m_select->value;
}

// GCC's facts about a value in an arm hold only if that arm is taken, and a
// proof takes them to hold always.
interval
gimple_site::range_of (tree value)
{
  return is_available (value, m_point) ? m_edits.ranges.at (value, m_point)
                                       : whole_of (TREE_TYPE (value));
}

// GCC tracks bits and ranges apart, and each may know more than the other.
tree
gimple_site::known_zero (tree value)
{
  const unsigned bits = TYPE_PRECISION (TREE_TYPE (value));
  wide_int zeros = wi::zero (bits);
  if (is_available (value, m_point))
    zeros = ~tree_nonzero_bits (value);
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

// Constants are folded as the proof folds them.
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
  return m_built.emplace_back (expression (code, type, a, b, c));
}

// Whether WANTED is computed just as PRESENT is.
static bool
is_computed_as (tree wanted, tree present)
{
  if (!EXPR_P (wanted))
    return operand_equal_p (wanted, present);
  if (TREE_CODE (wanted) != code_of (present)
      || type_key_of (wanted) != type_key_of (present))
    return false;
  for (int i = 0; i < TREE_OPERAND_LENGTH (wanted); i++)
    if (!is_computed_as (TREE_OPERAND (wanted, i), operand_of (present, i)))
      return false;
  return true;
}

// What the old root read may now be dead.  It is removed after the walk, which
// may still be looking at it.
void
gimple_site::release_operands ()
{
  ssa_op_iter iterator;
  use_operand_p use;
  FOR_EACH_PHI_OR_STMT_USE (use, m_statement, iterator, SSA_OP_USE)
    if (tree name = USE_FROM_PTR (use); TREE_CODE (name) == SSA_NAME)
      bitmap_set_bit (m_edits.perhaps_unused, SSA_NAME_VERSION (name));
}

// The last operation takes the root's name, so that other rules can see it.
void
gimple_site::replace_assignment (tree value, statement_writer &writer)
{
  gassign *last = writer.assignment (m_root, value);
  gimple_stmt_iterator place = gsi_for_stmt (m_statement);
  gsi_replace (&place, last, false);
  m_changed.push_back (last);
}

void
gimple_site::replace_condition (tree value, statement_writer &writer)
{
  if (gcond *branch = dyn_cast<gcond *> (m_statement))
    {
      if (!COMPARISON_CLASS_P (value))
        value = build2 (NE_EXPR, boolean_type_node, value, boolean_false_node);
      tree left = writer.name (TREE_OPERAND (value, 0));
      tree right = writer.name (TREE_OPERAND (value, 1));
      gimple_cond_set_condition (branch, TREE_CODE (value), left, right);
      m_edits.has_changed_branch = true;
    }
  else
    gimple_assign_set_rhs1 (m_statement, writer.name (value));
  update_stmt (m_statement);
  m_changed.push_back (m_statement);
}

// The branch goes when the graph is cleaned, unless it selects more.
void
gimple_site::replace_select (tree value, statement_writer &writer)
{
  gphi *phi = as_a<gphi *> (m_statement);
  tree name = writer.name (value);
  for (edge arrival : m_select->arrivals)
    SET_PHI_ARG_DEF (phi, arrival->dest_idx, name);
  m_edits.has_changed_branch = true;
  if (m_select->arrivals.size () < gimple_phi_num_args (phi))
    return m_changed.push_back (phi);
  gimple_stmt_iterator start = gsi_after_labels (gimple_bb (phi));
  gimple_stmt_iterator place = gsi_for_stmt (phi);
  remove_phi_node (&place, false);
  gsi_insert_before (&start, gimple_build_assign (m_root, name), GSI_SAME_STMT);
}

bool
gimple_site::commit (tree value, const firing &rule)
{
  if (m_has_failed)
    return rule.refuse ("it divides a constant by zero");
  if (m_is_opposite)
    value = opposite_of (value);
  m_is_as_wanted = is_computed_as (value, m_root) && !rule.has_warning ();
  if (m_is_as_wanted)
    return rule.refuse ("it would change nothing");
  statement_writer writer (m_point, m_built, m_changed);
  if (const char *reason = writer.refusal (value))
    return rule.refuse (reason);
  if (!rule.claim ())
    return false;

  release_operands ();
  if (is_a<gphi *> (m_statement))
    replace_select (value, writer);
  else if (EXPR_P (m_root))
    replace_condition (value, writer);
  else
    replace_assignment (value, writer);
  return true;
}

} // namespace peepx::rules
