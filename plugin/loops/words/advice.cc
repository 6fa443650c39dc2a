#include "loops/words/advice.h"

#include "loops/query/loop-tree.h"

namespace peepx::loops
{
namespace
{

/* How a value or an address changes from one trip of a loop to the next.  */
enum class motion
{
  none,
  adjacent,
  /* By a row or more.  */
  far,
  with_data
};

class motion_in
{
public:
  explicit motion_in (loop_p loop) : m_loop (loop) {}

  /* EXPRESSION is a value, or a reference for its address.  */
  motion of (tree expression);

private:
  motion of_definition (gimple *definition);

  loop_p m_loop;
  std::map<tree, motion> m_known;
};

motion
motion_in::of_definition (gimple *definition)
{
  basic_block bb = gimple_bb (definition);
  if (!bb || !flow_bb_inside_loop_p (m_loop, bb))
    return motion::none;
  if (is_a<gphi *> (definition) && bb == m_loop->header)
    return motion::adjacent;
  if (is_gimple_call (definition))
    return motion::with_data;
  motion result = motion::none;
  if (auto *phi = dyn_cast<gphi *> (definition))
    for (unsigned i = 0; i < gimple_phi_num_args (phi); i++)
      result = std::max (result, of (gimple_phi_arg_def (phi, i)));
  if (!is_gimple_assign (definition))
    return result;
  for (unsigned i = 1; i < gimple_num_ops (definition); i++)
    result = std::max (result, of (gimple_op (definition, i)));
  if (result != motion::none && gimple_assign_load_p (definition))
    return motion::with_data;
  constexpr unsigned largest_element = 32;
  tree factor = gimple_assign_rhs2 (definition);
  const bool is_by_rows = gimple_assign_rhs_code (definition) == MULT_EXPR
                          && !(tree_fits_uhwi_p (factor)
                               && tree_to_uhwi (factor) <= largest_element);
  return result == motion::adjacent && is_by_rows ? motion::far : result;
}

motion
motion_in::of (tree expression)
{
  if (TREE_CODE (expression) == SSA_NAME)
    {
      /* The entry also ends the walk round the cycle of an inner loop.  */
      const auto [known, is_new] = m_known.emplace (expression, motion::none);
      if (is_new)
        known->second = of_definition (SSA_NAME_DEF_STMT (expression));
      return known->second;
    }
  if (!EXPR_P (expression) || TREE_OPERAND_LENGTH (expression) == 0)
    return motion::none;
  const motion whole = of (TREE_OPERAND (expression, 0));
  if (TREE_CODE (expression) != ARRAY_REF)
    return whole;
  const motion index = of (TREE_OPERAND (expression, 1));
  const bool is_row = TREE_CODE (TREE_TYPE (expression)) == ARRAY_TYPE;
  return std::max (whole,
                   index == motion::adjacent && is_row ? motion::far : index);
}

/* Whether NEST or a loop in it comes back to the cell REFERENCE of STMT.  */
bool
is_revisited (loop_p nest, const gimple *stmt, tree reference)
{
  for (loop_p loop = gimple_bb (stmt)->loop_father;
       loop == nest || flow_loop_nested_p (nest, loop);
       loop = loop_outer (loop))
    if (motion_in (loop).of (reference) == motion::none)
      return true;
  return false;
}

/* Whether the innermost LOOP of NEST does what another order does better: it
   walks across rows, waits for a sum of reals, or updates cells repeatedly.  */
bool
has_slow_order (loop_p nest, loop_p loop)
{
  for (auto gsi = gsi_start_phis (loop->header); !gsi_end_p (gsi);
       gsi_next (&gsi))
    if (FLOAT_TYPE_P (TREE_TYPE (gimple_phi_result (gsi.phi ()))))
      return true;
  motion_in trips (loop);
  for (basic_block bb : blocks_of (loop))
    for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
      if (gimple *stmt = gsi_stmt (gsi);
          gimple_assign_single_p (stmt) && gimple_vuse (stmt))
        {
          const bool is_store = gimple_store_p (stmt);
          tree cell
              = is_store ? gimple_assign_lhs (stmt) : gimple_assign_rhs1 (stmt);
          if (trips.of (cell) >= motion::far
              || (is_store && is_revisited (nest, stmt, cell)))
            return true;
        }
  return false;
}

/* Whether an innermost loop of NEST within LOOP, other than BUSY, is slow.  */
bool
has_room_to_gain (loop_p nest, loop_p loop, loop_p busy)
{
  bool found = !loop->inner && loop != busy && has_slow_order (nest, loop);
  for (loop_p inner = loop->inner; inner && !found; inner = inner->next)
    found = has_room_to_gain (nest, inner, busy);
  return found;
}

/* Whether some exit of NEST is taken on data that the nest goes through.  */
bool
exits_on_data (loop_p nest)
{
  for (basic_block bb : blocks_of (nest))
    if (auto *test = safe_dyn_cast<gcond *> (last_stmt (bb));
        test && loop_exits_from_bb_p (bb->loop_father, bb))
      for (tree side : { gimple_cond_lhs (test), gimple_cond_rhs (test) })
        if (motion_in (bb->loop_father).of (side) == motion::with_data)
          return true;
  return false;
}

/* Whether CALL computes a value by a function that the author has written.  */
bool
could_be_inlined (const gimple *call)
{
  tree callee = is_gimple_call (call) ? gimple_call_fndecl (call) : NULL_TREE;
  return callee && gimple_call_lhs (call) && !fndecl_built_in_p (callee)
         && !DECL_IN_SYSTEM_HEADER (callee) && !stdarg_p (TREE_TYPE (callee))
         && !startswith (IDENTIFIER_POINTER (DECL_NAME (callee)), "_gfortran");
}

bool
can_be_followed (loop_p nest, const refusal &reason)
{
  gimple *stmt = reason.statement;
  switch (reason.why)
    {
    case cause::several_exits:
      return !exits_on_data (nest);
    case cause::call:
      return stmt && could_be_inlined (stmt);
    case cause::indirect:
      /* To copy a cell that is read once costs more than can be gained.  */
      return stmt && gimple_assign_load_p (stmt)
             && is_revisited (nest, stmt, gimple_assign_rhs1 (stmt));
    case cause::is_volatile:
      return stmt && gimple_assign_load_p (stmt)
             && motion_in (nest).of (gimple_assign_rhs1 (stmt)) == motion::none;
    default:
      return true;
    }
}

} // namespace

std::string
advice_for (loop_p nest, const refusal &reason)
{
  const std::string advice = reason.advice ();
  /* A loop that calls the math library spends its time there in any order.  */
  loop_p busy = reason.why == cause::errno_call && reason.statement
                    ? gimple_bb (reason.statement)->loop_father
                    : nullptr;
  return !advice.empty () && can_be_followed (nest, reason)
                 && has_room_to_gain (nest, nest, busy)
             ? advice
             : "";
}

} // namespace peepx::loops
