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

#include "scalarize/branch-free.h"

#include "scalarize/definitions.h"
#include "scalarize/source-branches.h"
#include "support/gimple-builder.h"

#include <dojump.h>
#include <tree-ssa-dce.h>

namespace peepx::scalarize
{

namespace
{

/* The test A CODE B.  */
struct comparison
{
  tree_code code;
  tree a;
  tree b;
};

/* A register to put in VALUE's place in a trial expansion.  */
tree
in_register (tree value)
{
  return make_tree (TREE_TYPE (value),
                    gen_reg_rtx (TYPE_MODE (TREE_TYPE (value))));
}

/* An integer constant stays, since it decides which instructions will do:
   x < 0 is a shift everywhere.  */
tree
on_trial (const comparison &test)
{
  return build2 (test.code, boolean_type_node, in_register (test.a),
                 TREE_CODE (test.b) == INTEGER_CST ? test.b
                                                   : in_register (test.b));
}

/* Whether GCC's code for EXPRESSION has a jump.  No table can tell, because the
   back end's expanders may fail for some modes, conditions or tunings.  So this
   expands it and throws the result away, as ivopts does to price an address. */
bool
expands_to_jump (tree expression)
{
  start_sequence ();
  expand_normal (expression);
  do_pending_stack_adjust ();
  rtx_insn *insn = get_insns ();
  end_sequence ();
  while (insn && !JUMP_P (insn))
    insn = NEXT_INSN (insn);
  return insn;
}

/* The library routine that compares such values has branches of its own.  */
bool
is_soft_float (tree type)
{
  return SCALAR_FLOAT_TYPE_P (type) && !have_insn_for (PLUS, TYPE_MODE (type));
}

/* Whether values of TYPE can be worked on as the bits of an integer.  */
bool
is_maskable (tree type)
{
  if (SCALAR_FLOAT_TYPE_P (type))
    return is_plain_scalar (type) && !scalar_floats_are_inexact ();
  return (INTEGRAL_TYPE_P (type) || POINTER_TYPE_P (type))
         && SCALAR_INT_MODE_P (TYPE_MODE (type));
}

/* The comparison that STMT assigns, if it is one of scalars.  */
std::optional<comparison>
comparison_in (gassign *stmt)
{
  if (!stmt || TREE_CODE_CLASS (gimple_assign_rhs_code (stmt)) != tcc_comparison
      || !is_maskable (TREE_TYPE (gimple_assign_rhs1 (stmt))))
    return std::nullopt;
  return comparison{ gimple_assign_rhs_code (stmt), gimple_assign_rhs1 (stmt),
                     gimple_assign_rhs2 (stmt) };
}

/* The comparison behind the CONDITION of a select, which GCC 12 may have put
   inside the select.  */
std::optional<comparison>
comparison_behind (tree condition)
{
  if (!COMPARISON_CLASS_P (condition))
    return comparison_in (assignment_of (condition));
  return comparison{ TREE_CODE (condition), TREE_OPERAND (condition, 0),
                     TREE_OPERAND (condition, 1) };
}

/* Whether the select STMT would jump.  The expander may see the comparison or
   only its result, depending on what else uses that.  */
bool
select_jumps (gassign *stmt)
{
  tree result = gimple_assign_lhs (stmt);
  auto jumps_on = [&] (tree condition) {
    return expands_to_jump (build3 (COND_EXPR, TREE_TYPE (result), condition,
                                    in_register (result),
                                    in_register (result)));
  };
  tree condition = gimple_assign_rhs1 (stmt);
  if (std::optional<comparison> test = comparison_behind (condition))
    {
      if (!is_maskable (TREE_TYPE (test->a)))
        return false;
      if (is_soft_float (TREE_TYPE (test->a)) || jumps_on (on_trial (*test)))
        return true;
    }
  return !COMPARISON_CLASS_P (condition) && jumps_on (in_register (condition));
}

/* Whether STMT, which is not a select or a comparison, would jump.  */
bool
arithmetic_jumps (gassign *stmt)
{
  tree a = gimple_assign_rhs1 (stmt), b = gimple_assign_rhs2 (stmt);
  tree_code code = gimple_assign_rhs_code (stmt);
  tree type = TREE_TYPE (gimple_assign_lhs (stmt));
  return is_soft_float (type)
         || expands_to_jump (
             b ? build2 (code, type, in_register (a), in_register (b))
               : build1 (code, type, in_register (a)));
}

/* Emits arithmetic as it is written here.  The simplifier would turn it back
   into selects.  */
class masking
{
public:
  explicit masking (gimple_builder &out) : m_out (out) {}

  tree holds (const comparison &test);
  tree select (tree condition, tree if_true, tree if_false);
  tree absolute (tree value);
  tree cast (tree type, tree value);

private:
  tree apply (tree_code code, tree a, tree b = NULL_TREE);
  tree bits (tree value);
  tree top_bit (tree value);
  tree mask (tree type, tree condition, bool is_inverted);
  tree step_if (tree condition, tree stepped, tree start, bool is_inverted);
  tree compare_integers (const comparison &test);
  tree compare_floats (const comparison &test);

  gimple_builder &m_out;
};

tree
masking::apply (tree_code code, tree a, tree b)
{
  if (CONSTANT_CLASS_P (a) && b && CONSTANT_CLASS_P (b))
    return int_const_binop (code, a, b);
  return m_out.verbatim (code, TREE_TYPE (a), a, b);
}

/* Converts between integers and pointers, and keeps the bits of a float.  */
tree
masking::cast (tree type, tree value)
{
  if (!SCALAR_FLOAT_TYPE_P (type) && !SCALAR_FLOAT_TYPE_P (TREE_TYPE (value)))
    return m_out.convert_verbatim (type, value);
  tree folded = CONSTANT_CLASS_P (value)
                    ? const_unop (VIEW_CONVERT_EXPR, type, value)
                    : NULL_TREE;
  return folded ? folded : m_out.verbatim (VIEW_CONVERT_EXPR, type, value);
}

tree
masking::bits (tree value)
{
  return cast (unsigned_type (bits_of (TREE_TYPE (value))), value);
}

tree
masking::top_bit (tree value)
{
  tree last
      = build_int_cst (integer_type_node, bits_of (TREE_TYPE (value)) - 1);
  return cast (boolean_type_node, apply (RSHIFT_EXPR, value, last));
}

tree
masking::compare_integers (const comparison &test)
{
  auto negation = [&] (tree truth) { return apply (BIT_NOT_EXPR, truth); };
  switch (test.code)
    {
    case EQ_EXPR:
      return negation (compare_integers ({ NE_EXPR, test.a, test.b }));
    case GE_EXPR:
      return negation (compare_integers ({ LT_EXPR, test.a, test.b }));
    case GT_EXPR:
    case LE_EXPR:
      return compare_integers (
          { swap_tree_comparison (test.code), test.b, test.a });
    default:
      break;
    }

  tree type = TREE_TYPE (test.a);
  /* With a bit to spare, the difference cannot overflow.  */
  bool is_narrow = TYPE_PRECISION (type) < BITS_PER_WORD;
  tree word = unsigned_type (is_narrow ? BITS_PER_WORD : bits_of (type));
  tree a = cast (word, test.a);
  tree b = cast (word, test.b);
  if (test.code == LT_EXPR && is_narrow)
    return top_bit (apply (MINUS_EXPR, a, b));
  tree differing = apply (BIT_XOR_EXPR, a, b);
  if (test.code == NE_EXPR)
    return top_bit (
        apply (BIT_IOR_EXPR, differing, apply (NEGATE_EXPR, differing)));

  /* Where the top bits agree the sign of the difference decides, and where they
     do not, the top bit of one operand.  */
  tree difference = apply (MINUS_EXPR, a, b);
  tree deciding
      = apply (BIT_XOR_EXPR, difference, TYPE_UNSIGNED (type) ? b : a);
  return top_bit (apply (BIT_XOR_EXPR, difference,
                         apply (BIT_AND_EXPR, differing, deciding)));
}

/* TEST by the comparisons that C has, or null if those would raise an exception
   for a NaN where TEST is quiet.  */
tree
masking::compare_floats (const comparison &test)
{
  auto plain = [&] (tree_code code, tree a, tree b) {
    return m_out.verbatim (code, boolean_type_node, a, b);
  };
  auto either = [&] (const comparison &first, const comparison &second) {
    tree one = holds (first);
    return apply (BIT_IOR_EXPR, one, holds (second));
  };
  tree a = test.a, b = test.b;
  switch (test.code)
    {
    case UNORDERED_EXPR:
      return either ({ NE_EXPR, a, a }, { NE_EXPR, b, b });
    case ORDERED_EXPR:
      return apply (BIT_NOT_EXPR, holds ({ UNORDERED_EXPR, a, b }));
    case UNEQ_EXPR:
      return either ({ UNORDERED_EXPR, a, b }, { EQ_EXPR, a, b });
    case LTGT_EXPR:
      return either ({ LT_EXPR, a, b }, { GT_EXPR, a, b });
    case UNLT_EXPR:
    case UNLE_EXPR:
    case UNGT_EXPR:
    case UNGE_EXPR:
      if (flag_trapping_math)
        return NULL_TREE;
      return apply (BIT_NOT_EXPR,
                    plain (invert_tree_comparison (test.code, true), a, b));
    default:
      return NULL_TREE;
    }
}

bool
comparison_jumps (const comparison &test)
{
  return !is_soft_float (TREE_TYPE (test.a))
         && expands_to_jump (on_trial (test));
}

/* Whether TEST holds, as a boolean.  */
tree
masking::holds (const comparison &test)
{
  tree result = NULL_TREE;
  if (comparison_jumps (test))
    result = SCALAR_FLOAT_TYPE_P (TREE_TYPE (test.a)) ? compare_floats (test)
                                                      : compare_integers (test);
  return result ? result
                : m_out.verbatim (test.code, boolean_type_node, test.a, test.b);
}

/* All ones in TYPE where CONDITION holds, or with IS_INVERTED where it does
   not.  Both words of a long mask are the same, so one is computed.  */
tree
masking::mask (tree type, tree condition, bool is_inverted)
{
  tree word = signed_type (BITS_PER_WORD);
  tree bit = cast (word, cast (boolean_type_node, condition));
  return cast (type, is_inverted
                         ? apply (PLUS_EXPR, bit, build_minus_one_cst (word))
                         : apply (NEGATE_EXPR, bit));
}

/* If STEPPED is START + k or the like, then CONDITION ? STEPPED : START is
   START + (k & mask), which is shorter.  Null otherwise.  */
tree
masking::step_if (tree condition, tree stepped, tree start, bool is_inverted)
{
  gassign *step = assignment_of (stepped);
  if (!step || !INTEGRAL_TYPE_P (TREE_TYPE (start))
      || gimple_assign_rhs1 (step) != start
      || stmt_references_abnormal_ssa_name (step))
    return NULL_TREE;
  tree_code code = gimple_assign_rhs_code (step);
  if (code != PLUS_EXPR && code != MINUS_EXPR && code != BIT_XOR_EXPR
      && code != BIT_IOR_EXPR)
    return NULL_TREE;
  tree amount = bits (gimple_assign_rhs2 (step));
  tree masked = apply (
      BIT_AND_EXPR, mask (TREE_TYPE (amount), condition, is_inverted), amount);
  return apply (code, bits (start), masked);
}

/* The bits of CONDITION ? IF_TRUE : IF_FALSE, as an unsigned integer.  */
tree
masking::select (tree condition, tree if_true, tree if_false)
{
  if (tree result = step_if (condition, if_true, if_false, false))
    return result;
  if (tree result = step_if (condition, if_false, if_true, true))
    return result;
  tree x = bits (if_true);
  tree y = bits (if_false);
  auto masked = [&] (tree_code code, tree value, bool is_inverted) {
    return apply (code, mask (TREE_TYPE (x), condition, is_inverted), value);
  };
  if (integer_zerop (y))
    return masked (BIT_AND_EXPR, x, false);
  if (integer_zerop (x))
    return masked (BIT_AND_EXPR, y, true);
  if (integer_all_onesp (x))
    return masked (BIT_IOR_EXPR, y, false);
  if (integer_all_onesp (y))
    return masked (BIT_IOR_EXPR, x, true);
  tree differing = apply (BIT_XOR_EXPR, x, y);
  return apply (BIT_XOR_EXPR, masked (BIT_AND_EXPR, differing, false), y);
}

tree
masking::absolute (tree value)
{
  unsigned width = bits_of (TREE_TYPE (value));
  tree sign = bits (apply (RSHIFT_EXPR, cast (signed_type (width), value),
                           build_int_cst (integer_type_node, width - 1)));
  return apply (MINUS_EXPR, apply (BIT_XOR_EXPR, bits (value), sign), sign);
}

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

/* What STMT extracts from an overflow test, by plain arithmetic, or null.  */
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

/* Where it has one, GCC's if-conversion may yet remove a branch that its
   expander made, so no select is known to keep its branch.  */
bool
has_conditional_move ()
{
  tree word = build_zero_cst (signed_type (BITS_PER_WORD));
  return !expands_to_jump (build3 (COND_EXPR, TREE_TYPE (word),
                                   on_trial ({ NE_EXPR, word, word }),
                                   in_register (word), in_register (word)));
}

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
