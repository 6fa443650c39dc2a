/* A number that flips between two constants, to choose one of two buffers.

     u[1 - now][i] = f (u[now][i]);      now is t % 2
     now = 1 - now;

   now ^= 1, now = !now and (now + 1) % 2 need no rules of their own: the step
   is folded on constants, to see whether two trips lead back to the start.  */

#include "loops/extract/idioms/two-buffers.h"

namespace peepx::loops::modelling
{

namespace
{

/* The integer that STMT is computed from, if its other operand is constant.  */
tree
sole_input (gimple *stmt)
{
  if (!is_gimple_assign (stmt)
      || (gimple_assign_single_p (stmt)
          && !gimple_assign_ssa_name_copy_p (stmt))
      || gimple_num_ops (stmt) > 3
      || !INTEGRAL_TYPE_P (TREE_TYPE (gimple_assign_lhs (stmt))))
    return NULL_TREE;
  return SINGLE_SSA_TREE_OPERAND (stmt, SSA_OP_USE);
}

/* The PHI of a loop header from which a few operations with constants give
   VALUE, or null.  */
gphi *
source_phi (tree value)
{
  for (int steps = 0; value && TREE_CODE (value) == SSA_NAME && steps < 5;
       steps++)
    {
      gimple *stmt = SSA_NAME_DEF_STMT (value);
      if (auto *phi = dyn_cast<gphi *> (stmt))
        return bb_loop_header_p (gimple_bb (phi)) ? phi : nullptr;
      value = sole_input (stmt);
    }
  return nullptr;
}

/* The constant that VALUE is when its source_phi is START, or null.  */
tree
value_from (tree value, tree start)
{
  if (TREE_CODE (value) == SSA_NAME)
    {
      gimple *stmt = SSA_NAME_DEF_STMT (value);
      if (gimple_code (stmt) == GIMPLE_PHI)
        return value_from (start, start);
      const tree_code code = gimple_assign_rhs_code (stmt);
      const bool is_unary = gimple_num_ops (stmt) == 2;
      tree a = value_from (gimple_assign_rhs1 (stmt), start);
      tree b = is_unary ? a : value_from (gimple_assign_rhs2 (stmt), start);
      if (!a || !b)
        return NULL_TREE;
      if (code == SSA_NAME)
        return a;
      value = is_unary ? fold_unary (code, TREE_TYPE (value), a)
                       : fold_binary (code, TREE_TYPE (value), a, b);
    }
  return value && TREE_CODE (value) == INTEGER_CST && !TREE_OVERFLOW (value)
             ? value
             : NULL_TREE;
}

/* The constants that PHI holds on even and on odd trips, or nulls.  */
std::pair<tree, tree>
toggled_values (gphi *phi)
{
  loop_p loop = gimple_bb (phi)->loop_father;
  tree even = PHI_ARG_DEF_FROM_EDGE (phi, loop_preheader_edge (loop));
  tree next = PHI_ARG_DEF_FROM_EDGE (phi, loop_latch_edge (loop));
  if (TREE_CODE (even) != INTEGER_CST || !INTEGRAL_TYPE_P (TREE_TYPE (even)))
    return {};
  /* Two numbers that are swapped, as in swap (now, next).  */
  if (gphi *other = successor (phi); other && successor (other) == phi)
    {
      tree odd = PHI_ARG_DEF_FROM_EDGE (other, loop_preheader_edge (loop));
      return { even, TREE_CODE (odd) == INTEGER_CST ? odd : NULL_TREE };
    }
  tree odd = source_phi (next) == phi ? value_from (next, even) : NULL_TREE;
  tree again = odd ? value_from (next, odd) : NULL_TREE;
  return { even, again && tree_int_cst_equal (again, even) ? odd : NULL_TREE };
}

class toggles : public two_buffers
{
public:
  using two_buffers::two_buffers;
  std::optional<evolution> value_of (tree name) override;
};

/* NAME may be the PHI that flips, or be computed from it and constants.  */
std::optional<evolution>
toggles::value_of (tree name)
{
  gphi *phi = source_phi (name);
  if (!phi || !m_graph.contains (gimple_bb (phi))
      || !flow_bb_inside_loop_p (gimple_bb (phi)->loop_father,
                                 gimple_bb (SSA_NAME_DEF_STMT (name))))
    return std::nullopt;
  auto [even, odd] = toggled_values (phi);
  if (!odd || !(even = value_from (name, even))
      || !(odd = value_from (name, odd)) || !tree_fits_shwi_p (even)
      || !tree_fits_shwi_p (odd))
    return std::nullopt;
  const polynomial first = tree_to_shwi (even), second = tree_to_shwi (odd);
  const auto parity = parity_of (gimple_bb (phi)->loop_father, 0);
  if (!parity)
    return std::nullopt;
  return evolution{ first + *parity * (second - first), true };
}

} // namespace

std::unique_ptr<idiom>
make_toggles (const idiom_environment &around)
{
  return std::make_unique<toggles> (around);
}

} // namespace peepx::loops::modelling
