#include "loops/if-conversion/masks.h"

#include "loops/if-conversion/paths.h"
#include "loops/query/loop-tree.h"
#include "support/gimple-builder.h"

namespace peepx::loops
{
namespace
{

/* Whether each trip that runs ABOVE goes on to BB.  */
bool
must_reach (basic_block above, basic_block bb)
{
  std::vector<basic_block> reached = { above };
  for (size_t i = 0; i < reached.size (); i++)
    for (edge e : reached[i]->succs)
      {
        if (e->dest == bb->loop_father->latch && e->dest != bb)
          return false;
        if (e->dest != bb && e->dest->loop_father == bb->loop_father
            && std::count (reached.begin (), reached.end (), e->dest) == 0)
          reached.push_back (e->dest);
      }
  return true;
}

class arm_masker
{
public:
  explicit arm_masker (loop_p loop) : m_loop (loop) {}

  /* The blocks that dominate BB must have been done.  */
  bool mask_block (basic_block bb);

private:
  tree flag_of (basic_block bb);
  tree masked (tree value, tree harmless, tree flag);
  void mask_statement (gimple *stmt, tree flag);

  loop_p m_loop;
  gimple_builder m_out;
  /* For each block, a flag that is set on just the trips that run it; or null
     if none is at hand, as for the arm of an `||'.  */
  std::map<basic_block, tree> m_flags;
  /* The values that are 0 where the flag of the current block is clear, by the
     values that they stand for.  */
  std::map<tree, tree> m_zeroed;
};

tree
arm_masker::flag_of (basic_block bb)
{
  if (dominated_by_p (CDI_DOMINATORS, m_loop->latch, bb))
    return boolean_true_node;
  basic_block above = get_immediate_dominator (CDI_DOMINATORS, bb);
  tree outer = m_flags.at (above);
  if (must_reach (above, bb))
    return outer;
  auto *test = safe_dyn_cast<gcond *> (last_stmt (above));
  if (!outer || !test || !single_pred_p (bb))
    return NULL_TREE;
  m_out.set_location (gimple_location (test));
  tree flag = m_out.verbatim (gimple_cond_code (test), boolean_type_node,
                              gimple_cond_lhs (test), gimple_cond_rhs (test));
  if (single_pred_edge (bb)->flags & EDGE_FALSE_VALUE)
    flag = m_out.verbatim (BIT_NOT_EXPR, boolean_type_node, flag);
  if (outer != boolean_true_node)
    flag = m_out.verbatim (BIT_AND_EXPR, boolean_type_node, outer, flag);
  /* Before the branch, where the source makes this comparison.  */
  gimple_stmt_iterator place = gsi_for_stmt (test);
  gsi_insert_seq_before (&place, m_out.take (), GSI_SAME_STMT);
  return flag;
}

tree
arm_masker::masked (tree value, tree harmless, tree flag)
{
  return m_out.verbatim (COND_EXPR, TREE_TYPE (value), flag, value, harmless);
}

void
arm_masker::mask_statement (gimple *stmt, tree flag)
{
  const tree_code code
      = is_gimple_assign (stmt) ? gimple_assign_rhs_code (stmt) : ERROR_MARK;
  bool has_constant = false;
  m_out.set_location (gimple_location (stmt));
  for (unsigned i = is_a<gcond *> (stmt) ? 0 : 1; i < gimple_num_ops (stmt);
       i++)
    {
      tree &value = *gimple_op_ptr (stmt, i);
      if (!value || TREE_CODE (value) != SSA_NAME)
        has_constant = true;
      else if (code == RDIV_EXPR && i == 2)
        value = masked (value, build_one_cst (TREE_TYPE (value)), flag);
      else
        {
          tree &zeroed = m_zeroed[value];
          if (!zeroed)
            zeroed = masked (value, build_zero_cst (TREE_TYPE (value)), flag);
          value = zeroed;
        }
    }
  gimple_stmt_iterator place = gsi_for_stmt (stmt);
  gsi_insert_seq_before (&place, m_out.take (), GSI_SAME_STMT);
  update_stmt (stmt);

  /* What is made of zeros is mostly 0 itself, and needs no mask of its own.  */
  if (is_gimple_assign (stmt) && TREE_CODE_CLASS (code) != tcc_comparison
      && (code == MULT_EXPR || !has_constant))
    m_zeroed[gimple_assign_lhs (stmt)] = gimple_assign_lhs (stmt);
}

bool
arm_masker::mask_block (basic_block bb)
{
  tree flag = m_flags[bb] = flag_of (bb);
  m_zeroed.clear ();
  for (auto gsi = gsi_start_bb (bb);
       flag != boolean_true_node && !gsi_end_p (gsi); gsi_next (&gsi))
    if (may_raise (gsi_stmt (gsi)))
      {
        if (!flag)
          return false;
        mask_statement (gsi_stmt (gsi), flag);
      }
  return true;
}

} // namespace

bool
mask_arms (loop_p loop)
{
  arm_masker masker (loop);
  for (basic_block bb : blocks_of (loop, get_loop_body_in_dom_order))
    if (!masker.mask_block (bb))
      return false;
  return true;
}

} // namespace peepx::loops
