/* Vector code has no branches on its lanes, and cryptographic code depends on
   that.  The lanes go through GCC's optimizers as selects, minima and
   comparisons, which those understand best.  But where the target has no
   instruction for one, GCC expands it with a jump.  So, last of all:

     r = a < b ? x : y;      =>      m = -(a < b);
                                     r = ((x ^ y) & m) ^ y;

   and, if even the comparison would jump, as for two words on a 32-bit target,

     c = a != b;             =>      d = a ^ b;
                                     c = (d | -d) >> 63;

   Folding has by now mixed the lanes with the function's own scalars, so all
   statements are treated alike, but for those selects on which GCC alone is
   known to branch too.  */

#include "scalarize/finish/branch-free.h"

#include "scalarize/finish/masking.h"
#include "scalarize/finish/source-branches.h"

#include <tree-ssa-dce.h>

namespace peepx::scalarize
{

namespace
{

/* The call whose sum or overflow flag STMT extracts, if it is an unsigned
   addition or subtraction.  GCC makes one from `a + b < a', as in a saturating
   sum, and always expands its flag with a jump.  */
gcall *
overflow_test_behind (gassign *stmt)
{
  tree pair = TREE_OPERAND (gimple_assign_rhs1 (stmt), 0);
  gcall *call = TREE_CODE (pair) == SSA_NAME
                    ? dyn_cast<gcall *> (SSA_NAME_DEF_STMT (pair))
                    : nullptr;
  if (!call
      || !(gimple_call_internal_p (call, IFN_ADD_OVERFLOW)
           || gimple_call_internal_p (call, IFN_SUB_OVERFLOW))
      || stmt_references_abnormal_ssa_name (call))
    return nullptr;
  tree type = TREE_TYPE (TREE_TYPE (pair));
  for (unsigned i = 0; i < 2; i++)
    if (!types_compatible_p (type, TREE_TYPE (gimple_call_arg (call, i))))
      return nullptr;
  return TYPE_UNSIGNED (type) ? call : nullptr;
}

/* Whether the overflow flag of CALL is used for anything but to branch.  */
bool
flag_is_data (gcall *call)
{
  imm_use_iterator parts, users;
  use_operand_p part, user;
  FOR_EACH_IMM_USE_FAST (part, parts, gimple_call_lhs (call))
    if (auto *extraction = dyn_cast<gassign *> (USE_STMT (part));
        extraction && gimple_assign_rhs_code (extraction) == IMAGPART_EXPR)
      FOR_EACH_IMM_USE_FAST (user, users, gimple_assign_lhs (extraction))
        if (is_gimple_assign (USE_STMT (user)))
          return true;
  return false;
}

/* What STMT extracts from an overflow test, by plain arithmetic, or null.
   IS_UNDONE remembers the decision for each call, since undoing one part
   removes the uses that it was based on.

     t = .ADD_OVERFLOW (a, b);
     s = REALPART_EXPR <t>;       =>      s = a + b;
     o = IMAGPART_EXPR <t>;               o = a + b < a;  */
tree
without_overflow_test (gimple_builder &out, gassign *stmt,
                       std::map<gcall *, bool> &is_undone)
{
  gcall *call = overflow_test_behind (stmt);
  if (!call || !is_undone.try_emplace (call, flag_is_data (call)).first->second)
    return NULL_TREE;
  tree a = gimple_call_arg (call, 0), b = gimple_call_arg (call, 1);
  bool adds = gimple_call_internal_p (call, IFN_ADD_OVERFLOW);
  tree result
      = out.verbatim (adds ? PLUS_EXPR : MINUS_EXPR, TREE_TYPE (a), a, b);
  if (gimple_assign_rhs_code (stmt) == REALPART_EXPR)
    return result;
  return masking (out).holds (adds ? comparison{ LT_EXPR, result, a }
                                   : comparison{ LT_EXPR, a, b });
}

/* The value of STMT without a jump, or null if it needs no help.  */
tree
without_jump (gimple_builder &out, gassign *stmt)
{
  masking masks (out);
  tree a = gimple_assign_rhs1 (stmt), b = gimple_assign_rhs2 (stmt);
  switch (tree_code code = gimple_assign_rhs_code (stmt))
    {
    case COND_EXPR:
      if (!select_jumps (stmt))
        return NULL_TREE;
      return masks.select (
          COMPARISON_CLASS_P (a) ? masks.holds (*comparison_behind (a)) : a, b,
          gimple_assign_rhs3 (stmt));
    case MIN_EXPR:
    case MAX_EXPR:
      {
        if (!arithmetic_jumps (stmt))
          return NULL_TREE;
        tree is_less = masks.holds ({ LT_EXPR, a, b });
        return code == MIN_EXPR ? masks.select (is_less, a, b)
                                : masks.select (is_less, b, a);
      }
    case ABS_EXPR:
    case ABSU_EXPR:
      return INTEGRAL_TYPE_P (TREE_TYPE (a)) && !TYPE_UNSIGNED (TREE_TYPE (a))
                     && !(code == ABS_EXPR
                          && TYPE_OVERFLOW_TRAPS (TREE_TYPE (a)))
                     && arithmetic_jumps (stmt)
                 ? masks.absolute (a)
                 : NULL_TREE;
    default:
      {
        std::optional<comparison> test = comparison_in (stmt);
        return test && comparison_jumps (*test) ? masks.holds (*test)
                                                : NULL_TREE;
      }
    }
}

/* A statement that may throw ends its block, and must stay the one that
   does.  */
bool
may_rewrite (function *fn, gassign *stmt)
{
  tree result = gimple_assign_lhs (stmt);
  return TREE_CODE (result) == SSA_NAME && is_maskable (TREE_TYPE (result))
         && !stmt_could_throw_p (fn, stmt)
         && !stmt_references_abnormal_ssa_name (stmt);
}

} // namespace

void
keep_branch_free (function *fn)
{
  gimple_builder out;
  std::map<gcall *, bool> is_undone;
  auto_bitmap perhaps_unused;
  /* Where the target has a conditional move, GCC's if-conversion may yet remove
     a branch that its expander made, so no select is known to keep one.  */
  std::optional<source_branches> branches;
  if (!has_conditional_move ())
    branches.emplace (fn);
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    {
      /* The expanders choose by whether the block is hot.  */
      rtl_profile_for_bb (block);
      for (gimple_stmt_iterator at = gsi_start_bb (block); !gsi_end_p (at);
           gsi_next (&at))
        {
          auto *stmt = dyn_cast<gassign *> (gsi_stmt (at));
          if (!stmt || !may_rewrite (fn, stmt)
              || (branches && branches->include (stmt)))
            continue;
          out.set_location (gimple_location (stmt));
          tree_code code = gimple_assign_rhs_code (stmt);
          tree value = code == REALPART_EXPR || code == IMAGPART_EXPR
                           ? without_overflow_test (out, stmt, is_undone)
                           : without_jump (out, stmt);
          if (!value)
            continue;
          ssa_op_iter operands;
          tree operand;
          FOR_EACH_SSA_TREE_OPERAND (operand, stmt, operands, SSA_OP_USE)
            bitmap_set_bit (perhaps_unused, SSA_NAME_VERSION (operand));
          value = masking (out).cast (TREE_TYPE (gimple_assign_lhs (stmt)),
                                      value);
          gsi_insert_seq_before (&at, out.take (), GSI_SAME_STMT);
          gimple_assign_set_rhs_from_tree (&at, value);
          update_stmt (gsi_stmt (at));
        }
    }
  default_rtl_profile ();
  simple_dce_from_worklist (perhaps_unused);
}

} // namespace peepx::scalarize
