#include "loops/if-conversion/paths.h"

#include "loops/query/loop-tree.h"
#include "loops/query/statements.h"

#include <tree-data-ref.h>
#include <tree-ssa-loop-ivopts.h>

namespace peepx::loops
{
namespace
{

/* Whether E is taken within a trip along PATH.  */
bool
is_on (edge e, const loop_path &path)
{
  return std::count (path.blocks.begin (), path.blocks.end (), e->src) != 0
         && !(path.chosen_case && path.chosen_case->src == e->src
              && path.chosen_case != e);
}

/* Empty if the blocks hold a cycle.  */
loop_path
path_for (loop_p loop, edge chosen_case)
{
  loop_path path{ {}, chosen_case };
  std::set<basic_block> seen;
  bool has_cycle = false;
  std::function<void (basic_block)> visit = [&] (basic_block bb) {
    for (edge e : bb->succs)
      if (e->dest != loop->header && e->dest->loop_father == loop
          && !(chosen_case && chosen_case->src == bb && chosen_case != e))
        {
          if (seen.insert (e->dest).second)
            visit (e->dest);
          has_cycle
              |= std::count (path.blocks.begin (), path.blocks.end (), e->dest)
                 == 0;
        }
    path.blocks.insert (path.blocks.begin (), bb);
  };
  visit (loop->header);
  return has_cycle || seen.count (loop->latch) == 0 ? loop_path{} : path;
}

/* Whether STMT makes a comparison such as isgreater, which must not signal on a
   NaN.  Its vector form does on some machines, and so may its inverse.  */
bool
compares_quietly (const gimple *stmt)
{
  if (!flag_trapping_math || !is_gimple_assign (stmt))
    return false;
  tree first = gimple_assign_rhs1 (stmt);
  const tree_code code = COMPARISON_CLASS_P (first)
                             ? TREE_CODE (first)
                             : gimple_assign_rhs_code (stmt);
  return code == UNLT_EXPR || code == UNLE_EXPR || code == UNGT_EXPR
         || code == UNGE_EXPR || code == UNEQ_EXPR;
}

/* Whether STMT raises nothing when the masks have made its variables 0, and its
   divisor 1.  Arithmetic on constants alone is there because it raises.  */
bool
can_be_masked (gimple *stmt)
{
  if (ZERO_SSA_OPERANDS (stmt, SSA_OP_USE))
    return false;
  for (unsigned i = 0; i < gimple_num_ops (stmt); i++)
    if (tree operand = gimple_op (stmt, i))
      if (COMPARISON_CLASS_P (operand)
          || (TREE_CODE (operand) == REAL_CST
              && !real_isfinite (TREE_REAL_CST_PTR (operand)))
          || (is_gimple_val (operand)
              && (TREE_CODE (TREE_TYPE (operand)) == COMPLEX_TYPE
                  || VECTOR_TYPE_P (TREE_TYPE (operand)))))
        return false;
  if (is_gimple_call (stmt))
    return true;
  switch (is_a<gcond *> (stmt) ? gimple_cond_code (stmt)
                               : gimple_assign_rhs_code (stmt))
    {
    case RDIV_EXPR:
      return !real_zerop (gimple_assign_rhs2 (stmt));
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
    case MIN_EXPR:
    case MAX_EXPR:
    CASE_CONVERT:
    case FLOAT_EXPR:
    case FIX_TRUNC_EXPR:
    case LT_EXPR:
    case LE_EXPR:
    case GT_EXPR:
    case GE_EXPR:
    case EQ_EXPR:
    case NE_EXPR:
      return true;
    default:
      return false;
    }
}

/* Whether CALL is exact, so that its vector form gives the same bits, and is
   defined at 0.  */
bool
is_exact_call (const gcall *call)
{
  if (gimple_vuse (call) || !gimple_call_lhs (call))
    return false;
  switch (gimple_call_combined_fn (call))
    {
    case CFN_BUILT_IN_SQRT:
    case CFN_BUILT_IN_SQRTF:
    case CFN_SQRT:
    case CFN_BUILT_IN_COPYSIGN:
    case CFN_BUILT_IN_COPYSIGNF:
    case CFN_COPYSIGN:
      return true;
    default:
      return false;
    }
}

/* Whether STMT, a load or a store, stays where it is or moves on by one element
   with each trip of LOOP.  Anything else is done lane by lane.  */
bool
is_contiguous (gimple *stmt, loop_p loop)
{
  tree reference = gimple_store_p (stmt) ? gimple_assign_lhs (stmt)
                                         : gimple_assign_rhs1 (stmt);
  innermost_loop_behavior walk;
  return is_gimple_reg_type (TREE_TYPE (reference))
         && dr_analyze_innermost (&walk, reference, loop, stmt)
         && ((integer_zerop (walk.step) && !gimple_store_p (stmt))
             || tree_int_cst_equal (walk.step,
                                    TYPE_SIZE_UNIT (TREE_TYPE (reference))));
}

/* The bytes of a vector that STMT fills for each trip: those of the widest
   number that it moves or computes with.  Nothing if it only finds an address.
 */
int
lane_bytes (gimple *stmt)
{
  constexpr int least = 4;
  tree result = gimple_get_lhs (stmt);
  if (result && !gimple_vuse (stmt)
      && (POINTER_TYPE_P (TREE_TYPE (result))
          || types_compatible_p (TREE_TYPE (result), sizetype)))
    return 0;
  HOST_WIDE_INT bytes = least;
  for (unsigned i = 0; i < gimple_num_ops (stmt); i++)
    if (tree operand = gimple_op (stmt, i);
        operand && (gimple_vuse (stmt) || FLOAT_TYPE_P (TREE_TYPE (operand))))
      bytes = std::max (bytes, int_size_in_bytes (TREE_TYPE (operand)));
  return bytes;
}

/* How many operands of STMT are not the results of its own arm's arithmetic. */
int
masks_for (gimple *stmt)
{
  int count = 0;
  ssa_op_iter operands;
  tree operand = NULL_TREE;
  FOR_EACH_SSA_TREE_OPERAND (operand, stmt, operands, SSA_OP_USE)
    count += gimple_bb (SSA_NAME_DEF_STMT (operand)) != gimple_bb (stmt)
             || !may_raise (SSA_NAME_DEF_STMT (operand));
  return count;
}

/* Adds up a trip along a path, in GCC's units of time.  */
class trip_weigher
{
public:
  trip_weigher (loop_p loop, const loop_path &path)
      : m_loop (loop), m_path (path)
  {
  }

  /* Blocks come in the order of the path.  Returns false if BB could not be
     converted.  */
  bool add_block (basic_block bb);

  bool needs_masks () const { return m_needs_masks; }
  bool vectors_win () const;

private:
  bool add_statement (gimple *stmt, bool is_conditional);
  bool is_conditional (basic_block bb) const;

  loop_p m_loop;
  const loop_path &m_path;
  bool m_needs_masks = false;
  /* The vector loop runs every arm.  Each statement counts with its bytes.  */
  int m_all_arms = 0;
  /* The scalar loop takes at least the cheapest way to each block.  */
  std::map<basic_block, int> m_cheapest;
};

/* Whether some edge of the path leaps over BB.  */
bool
trip_weigher::is_conditional (basic_block bb) const
{
  const auto &blocks = m_path.blocks;
  const auto place = std::find (blocks.begin (), blocks.end (), bb);
  for (auto later = place + 1; later != blocks.end (); ++later)
    for (edge e : (*later)->preds)
      if (is_on (e, m_path) && std::count (blocks.begin (), place, e->src) != 0)
        return true;
  return false;
}

bool
trip_weigher::add_statement (gimple *stmt, bool is_conditional)
{
  /* A masked store takes many times as long as a plain one on some machines. */
  constexpr int masked_store = 12, masked_load = 1;
  if (is_ignorable (stmt)
      || (m_path.chosen_case && stmt == last_stmt (m_path.chosen_case->src)))
    return true;
  if (gimple_has_volatile_ops (stmt) || compares_quietly (stmt)
      || !(is_gimple_call (stmt)
               ? is_exact_call (as_a<gcall *> (stmt))
               : is_gimple_assign (stmt) || is_a<gcond *> (stmt))
      || (gimple_vuse (stmt) && !is_contiguous (stmt, m_loop))
      || ((is_conditional || is_a<gcond *> (stmt)) && may_raise (stmt)
          && !can_be_masked (stmt)))
    return false;

  const int bytes = lane_bytes (stmt);
  const int time = bytes ? estimate_num_insns (stmt, &eni_time_weights) : 0;
  m_cheapest[gimple_bb (stmt)] += time;
  m_all_arms += time * bytes;
  if (is_conditional && gimple_vuse (stmt))
    m_all_arms += (gimple_store_p (stmt) ? masked_store : masked_load) * bytes;
  else if (is_conditional && may_raise (stmt))
    {
      m_all_arms += masks_for (stmt) * bytes;
      /* With operations that take a mask, as in SVE, GCC needs no help.  */
      m_needs_masks |= is_gimple_assign (stmt) && gimple_could_trap_p (stmt)
                       && !vectorized_internal_fn_supported_p (IFN_COND_MUL,
                                                               float_type_node);
    }
  return true;
}

bool
trip_weigher::add_block (basic_block bb)
{
  /* It takes one instruction on some machines, and three on others.  */
  constexpr int selection = 2;
  int before = bb == m_loop->header ? 0 : INT_MAX, ways_in = 0;
  for (edge e : bb->preds)
    if (bb != m_loop->header && is_on (e, m_path))
      {
        before = std::min (before, m_cheapest.at (e->src));
        ways_in++;
      }
  m_cheapest[bb] = before;

  /* The vectorizer would add up a sum of reals one lane at a time.  */
  for (auto gsi = gsi_start_phis (bb); !gsi_end_p (gsi); gsi_next (&gsi))
    if (tree result = gimple_phi_result (gsi.phi ());
        bb == m_loop->header && FLOAT_TYPE_P (TREE_TYPE (result)))
      return false;
    else if (bb != m_loop->header && !virtual_operand_p (result))
      m_all_arms
          += (ways_in - 1) * selection * int_size_in_bytes (TREE_TYPE (result));

  const bool is_passed_by = is_conditional (bb);
  for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
    if (!add_statement (gsi_stmt (gsi), is_passed_by))
      return false;
  return true;
}

/* The estimate is rough, so it must promise a quarter of the time.  */
bool
trip_weigher::vectors_win () const
{
  const machine_mode vector = targetm.vectorize.preferred_simd_mode (SFmode);
  return VECTOR_MODE_P (vector)
         && 4 * m_all_arms
                <= 3 * m_cheapest.at (m_loop->latch)
                       * int (constant_lower_bound (GET_MODE_SIZE (vector)));
}

} // namespace

bool
may_raise (gimple *stmt)
{
  if (!flag_trapping_math || is_ignorable (stmt) || gimple_vuse (stmt))
    return false;
  if (is_gimple_call (stmt))
    return true;
  if (is_a<gcond *> (stmt))
    return FLOAT_TYPE_P (TREE_TYPE (gimple_cond_lhs (stmt)));
  if (!is_gimple_assign (stmt))
    return false;
  const tree_code code = gimple_assign_rhs_code (stmt);
  if (code == COND_EXPR)
    return COMPARISON_CLASS_P (gimple_assign_rhs1 (stmt))
           && FLOAT_TYPE_P (
               TREE_TYPE (TREE_OPERAND (gimple_assign_rhs1 (stmt), 0)));
  return !gimple_assign_single_p (stmt) && code != NEGATE_EXPR
         && code != ABS_EXPR && code != PAREN_EXPR
         && (FLOAT_TYPE_P (TREE_TYPE (gimple_assign_lhs (stmt)))
             || FLOAT_TYPE_P (TREE_TYPE (gimple_assign_rhs1 (stmt))));
}

std::vector<loop_path>
paths_through (loop_p loop)
{
  constexpr unsigned most_blocks = 100, most_cases = 16;
  if (loop->num_nodes > most_blocks)
    return {};
  for (basic_block bb : blocks_of (loop))
    if (auto *choice = safe_dyn_cast<gswitch *> (last_stmt (bb)))
      {
        std::vector<loop_path> paths;
        if (gimple_switch_num_labels (choice) <= most_cases
            && expr_invariant_in_loop_p (loop, gimple_switch_index (choice))
            && just_once_each_iteration_p (loop, bb))
          for (edge e : bb->succs)
            if (e != gimple_switch_default_edge (cfun, choice))
              paths.push_back (path_for (loop, e));
        return paths;
      }
  return { path_for (loop, nullptr) };
}

bool
is_worth_copying (loop_p loop, const loop_path &path)
{
  trip_weigher weigher (loop, path);
  return !path.blocks.empty ()
         && std::all_of (
             path.blocks.begin (), path.blocks.end (),
             [&] (basic_block bb) { return weigher.add_block (bb); })
         && (path.chosen_case || weigher.needs_masks ())
         && weigher.vectors_win ();
}

} // namespace peepx::loops
