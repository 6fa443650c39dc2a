#include "rules/gimple/branches.h"

#include "rules/gimple/values.h"

namespace peepx::rules
{
namespace
{

// How many blocks may lie between a branch and its PHI, and how long each is.
constexpr unsigned max_arm_blocks = 4, max_arm_statements = 32;

gcond *
branch_of (basic_block bb)
{
  return safe_dyn_cast<gcond *> (gsi_stmt (gsi_last_nondebug_bb (bb)));
}

bool
only_computes (basic_block bb)
{
  unsigned length = 0;
  for (auto i = gsi_start_nondebug_after_labels_bb (bb); !gsi_end_p (i);
       gsi_next_nondebug (&i))
    if (gimple *statement = gsi_stmt (i);
        ++length > max_arm_statements || gimple_vdef (statement)
        || gimple_has_side_effects (statement)
        || !(is_gimple_assign (statement) || is_a<gcond *> (statement)
             || gimple_code (statement) == GIMPLE_PREDICT))
      return false;
  return true;
}

// GCC may give a value that was never set any meaning, and another at each use.
bool
may_be_used_anywhere (tree value)
{
  return TREE_CODE (value) != SSA_NAME
         || (!SSA_NAME_OCCURS_IN_ABNORMAL_PHI (value)
             && !ssa_undefined_value_p (value, false));
}

// A test of a stored comparison is that comparison.
tree
tested_by (const gcond *branch)
{
  tree left = original_of (gimple_cond_lhs (branch));
  tree right = gimple_cond_rhs (branch);
  if (!may_be_used_anywhere (left) || !may_be_used_anywhere (right))
    return NULL_TREE;
  if (is_integer_comparison (left) && integer_zerop (right))
    {
      if (gimple_cond_code (branch) == NE_EXPR)
        return left;
      if (gimple_cond_code (branch) == EQ_EXPR)
        return opposite_of (left);
    }
  return condition_of (branch);
}

class select_reader
{
public:
  explicit select_reader (const gphi *phi) : m_phi (phi) {}

  std::optional<branch_select> read (basic_block bb)
  {
    tree value = value_after (bb, 0);
    if (!value || TREE_CODE (value) != COND_EXPR || !branch_of (bb))
      return std::nullopt;
    return branch_select{ branch_of (bb), value, std::move (m_arrivals) };
  }

private:
  // What the PHI gives once control has left BB, or null.
  tree value_after (basic_block bb, unsigned depth)
  {
    if (single_succ_p (bb))
      return value_along (single_succ_edge (bb), depth);
    const gcond *branch = branch_of (bb);
    if (!branch)
      return NULL_TREE;
    edge if_true, if_false;
    extract_true_false_edges_from_block (bb, &if_true, &if_false);
    tree yes = value_along (if_true, depth);
    tree no = yes ? value_along (if_false, depth) : NULL_TREE;
    if (!no || operand_equal_p (yes, no))
      return no;
    tree test = tested_by (branch);
    return test ? build3 (COND_EXPR, TREE_TYPE (gimple_phi_result (m_phi)),
                          test, yes, no)
                : NULL_TREE;
  }

  tree value_along (edge e, unsigned depth)
  {
    if (e->flags & EDGE_COMPLEX)
      return NULL_TREE;
    if (e->dest == gimple_bb (m_phi))
      {
        m_arrivals.push_back (e);
        tree value = gimple_phi_arg_def (m_phi, e->dest_idx);
        return may_be_used_anywhere (value) ? value : NULL_TREE;
      }
    return depth < max_arm_blocks && e->dest->index != EXIT_BLOCK
                   && single_pred_p (e->dest) && only_computes (e->dest)
               ? value_after (e->dest, depth + 1)
               : NULL_TREE;
  }

  const gphi *const m_phi;
  std::vector<edge> m_arrivals;
};

// This also makes ready what is_available needs.
bool
may_be_select (const gphi *phi)
{
  if (!dom_info_available_p (CDI_DOMINATORS))
    calculate_dominance_info (CDI_DOMINATORS);
  return !SSA_NAME_OCCURS_IN_ABNORMAL_PHI (gimple_phi_result (phi));
}

} // namespace

tree
select_of (const gphi *phi)
{
  if (!may_be_select (phi))
    return NULL_TREE;
  const auto select = select_reader (phi).read (
      get_immediate_dominator (CDI_DOMINATORS, gimple_bb (phi)));
  return select && select->arrivals.size () == gimple_phi_num_args (phi)
             ? select->value
             : NULL_TREE;
}

// The largest come first.
std::vector<branch_select>
selects_into (const gphi *phi)
{
  std::vector<branch_select> found;
  if (!may_be_select (phi))
    return found;
  std::set<basic_block> seen;
  for (edge arrival : gimple_bb (phi)->preds)
    {
      basic_block bb = arrival->src;
      for (unsigned depth = 0;
           depth <= max_arm_blocks && bb->index != ENTRY_BLOCK
           && seen.insert (bb).second;
           depth++)
        {
          if (auto select = select_reader (phi).read (bb))
            found.push_back (std::move (*select));
          if (!single_pred_p (bb))
            break;
          bb = single_pred (bb);
        }
    }
  std::stable_sort (found.begin (), found.end (), [] (auto &a, auto &b) {
    return a.arrivals.size () > b.arrivals.size ();
  });
  return found;
}

bool
is_available (tree value, const gimple *statement)
{
  if (TREE_CODE (value) != SSA_NAME)
    return !EXPR_P (value);
  return SSA_NAME_IS_DEFAULT_DEF (value)
         || !dom_info_available_p (CDI_DOMINATORS)
         || dominated_by_p (CDI_DOMINATORS, gimple_bb (statement),
                            gimple_bb (SSA_NAME_DEF_STMT (value)));
}

} // namespace peepx::rules
