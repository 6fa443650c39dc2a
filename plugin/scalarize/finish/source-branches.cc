/* On a target without conditional moves, GCC gives each lane of

     r = a < b ? x : y;

   a branch, and it makes that select of (x & m) | (y & ~m) too.  Masks would
   take up to twice as many instructions, and hide nothing that GCC hides.  So
   these selects keep their branches.  GCC has none where its if-conversion
   finds arithmetic: if X or Y is zero, if both are constant, or if one is the
   other plus one, or negated, or the like.

   A statement does not survive the optimizers, but its source location does.
   So the lanes are known again by that.  */

#include "scalarize/finish/source-branches.h"

#include "scalarize/model/definitions.h"
#include "scalarize/plan/cost.h"

namespace peepx::scalarize
{

namespace
{

/* An attribute of the function that lists the locations.  */
constexpr const char *branching_places = "peepx branches";

tree
without_casts (tree value)
{
  while (gassign *cast = assignment_of (value))
    if (gimple_assign_rhs_code (cast) == VIEW_CONVERT_EXPR)
      value = TREE_OPERAND (gimple_assign_rhs1 (cast), 0);
    else if (CONVERT_EXPR_CODE_P (gimple_assign_rhs_code (cast)))
      value = gimple_assign_rhs1 (cast);
    else
      break;
  return value;
}

/* Whether VALUE is one arithmetic operation away from ORIGIN.  */
bool
derives_from (tree value, tree origin)
{
  gassign *step = assignment_of (without_casts (value));
  if (!step || gimple_assign_rhs_class (step) == GIMPLE_TERNARY_RHS)
    return false;
  for (unsigned i = 1; i < gimple_num_ops (step); i++)
    if (without_casts (gimple_op (step, i)) == without_casts (origin))
      return true;
  return false;
}

/* Whether no arithmetic that GCC knows chooses between X and Y.  */
bool
are_unrelated (tree x, tree y)
{
  auto is_mask_value = [] (tree value) {
    return initializer_zerop (value) || integer_all_onesp (value);
  };
  return !is_mask_value (x) && !is_mask_value (y)
         && !(CONSTANT_CLASS_P (x) && CONSTANT_CLASS_P (y))
         && !derives_from (x, y) && !derives_from (y, x);
}

/* Where the target has vector registers, GCC may select in those.  */
bool
gcc_would_branch (const operation &op)
{
  return op.code () == VEC_COND_EXPR && !is_native (op)
         && !layout_of_value (op.result).in_vector_registers ()
         && are_unrelated (op.operands[1], op.operands[2]);
}

/* Whether the lanes of OP could be selects with its location.  */
bool
may_yield_select (const operation &op)
{
  switch (op.kind)
    {
    case operation_kind::elementwise:
      return TREE_CODE_CLASS (op.code ()) != tcc_comparison;
    case operation_kind::variable_shuffle:
    case operation_kind::cross_lane:
    case operation_kind::gather_scatter:
      return true;
    default:
      return false;
    }
}

} // namespace

void
note_source_branches (function *fn, const plan &steps)
{
  /* An inlined helper or a macro puts many operations at one place.  */
  std::map<location_t, bool> all_branch;
  for (const step &each : steps.steps)
    if (each.split_into && may_yield_select (each.op))
      all_branch
          .try_emplace (LOCATION_LOCUS (gimple_location (each.op.stmt)), true)
          .first->second
          &= gcc_would_branch (each.op);

  tree places = NULL_TREE;
  for (const auto &[place, branches] : all_branch)
    if (branches && place > BUILTINS_LOCATION)
      places = tree_cons (NULL_TREE,
                          build_int_cstu (long_long_unsigned_type_node, place),
                          places);
  if (places)
    DECL_ATTRIBUTES (fn->decl) = tree_cons (get_identifier (branching_places),
                                            places, DECL_ATTRIBUTES (fn->decl));
}

source_branches::source_branches (function *fn)
{
  if (tree noted
      = lookup_attribute (branching_places, DECL_ATTRIBUTES (fn->decl)))
    for (tree each = TREE_VALUE (noted); each; each = TREE_CHAIN (each))
      m_places.insert (tree_to_uhwi (TREE_VALUE (each)));
}

bool
source_branches::include (gassign *stmt) const
{
  tree_code code = gimple_assign_rhs_code (stmt);
  if ((code != COND_EXPR && code != MIN_EXPR && code != MAX_EXPR)
      || !m_places.count (LOCATION_LOCUS (gimple_location (stmt))))
    return false;
  /* A single lane may have turned out to be simpler than its vector.  */
  unsigned last = gimple_num_ops (stmt) - 1;
  return are_unrelated (gimple_op (stmt, last - 1), gimple_op (stmt, last));
}

} // namespace peepx::scalarize
