#include "loops/inlining/survey.h"

#include "loops/query/error-exits.h"
#include "loops/query/loop-tree.h"
#include "loops/query/validity.h"
#include "support/gate.h"

namespace peepx::loops
{
namespace
{

/* Whether STMT will be gone or rewritten by the time that nests are sought.  */
bool
will_be_rewritten (const gimple *stmt)
{
  for (const built_in_function each :
       { BUILT_IN_EXPECT, BUILT_IN_MEMSET, BUILT_IN_MEMCPY, BUILT_IN_MEMMOVE })
    if (gimple_call_builtin_p (stmt, each))
      return true;
  return gimple_code (stmt) == GIMPLE_RETURN
         || gimple_code (stmt) == GIMPLE_SWITCH;
}

/* Whether LOOP and the loops inside it each end by one test of integers or
   pointers.  A loop that looks for a null pointer has no count.  */
bool
looks_counted (loop_p loop)
{
  if (!loop->header || !loop->latch)
    return false;
  const std::vector<edge> exits = ordinary_exits (loop);
  const auto *test = exits.size () == 1
                         ? safe_dyn_cast<gcond *> (last_stmt (exits[0]->src))
                         : nullptr;
  if (!test || FLOAT_TYPE_P (TREE_TYPE (gimple_cond_lhs (test)))
      || (POINTER_TYPE_P (TREE_TYPE (gimple_cond_rhs (test)))
          && integer_zerop (gimple_cond_rhs (test))))
    return false;
  for (loop_p inner = loop->inner; inner; inner = inner->next)
    if (!looks_counted (inner))
      return false;
  return true;
}

/* Whether LOOP, which looks counted, and the loops inside it end at small
   constants.  */
bool
is_short (loop_p loop)
{
  constexpr int most_trips = 16;
  tree bound = gimple_cond_rhs (last_stmt (exit_of (loop)->src));
  bool result = TREE_CODE (bound) == INTEGER_CST
                && compare_tree_int (bound, most_trips) <= 0;
  for (loop_p inner = loop->inner; inner && result; inner = inner->next)
    result = is_short (inner);
  return result;
}

/* Whether the loops of the current function are those of a helper.  A long nest
   is better optimized where it is, once for all its callers.  */
bool
has_helper_loops ()
{
  for (loop_p loop = current_loops->tree_root->inner; loop; loop = loop->next)
    if (!looks_counted (loop) || (loop->inner && !is_short (loop)))
      return false;
  return true;
}

/* Whether NODE's body is final, has been optimized and may leave its place. The
   inliner itself compares its options with the caller's.  */
bool
may_be_inlined (cgraph_node *node)
{
  const function *fn = DECL_STRUCT_FUNCTION (node->decl);
  return node->has_gimple_body_p () && fn && gimple_in_ssa_p (fn)
         && fn->x_current_loops
         && !(node->get_section () && !node->implicit_section)
         && !exempted (pass_id::loops, node->decl)
         && !lookup_attribute ("cold", DECL_ATTRIBUTES (node->decl))
         && tree_inlinable_function_p (node->decl);
}

long
local_bytes (function *fn)
{
  long bytes = 0;
  unsigned i = 0;
  tree local = NULL_TREE;
  FOR_EACH_LOCAL_DECL (fn, i, local)
    if (VAR_P (local) && !is_global_var (local) && !is_gimple_reg (local))
      bytes
          += std::max<HOST_WIDE_INT> (int_size_in_bytes (TREE_TYPE (local)), 0);
  return bytes;
}

/* Whether NODE has one call, and is not needed once that is inlined.  */
bool
would_vanish (cgraph_node *node)
{
  return node->callers && !node->callers->next_caller
         && node->can_remove_if_no_direct_calls_p ();
}

/* The function that CALL is sure to reach, or null.  */
cgraph_node *
bound_callee (const gcall *call)
{
  tree decl = gimple_call_fndecl (call);
  cgraph_node *named = decl ? cgraph_node::get (decl) : nullptr;
  availability known = AVAIL_NOT_AVAILABLE;
  cgraph_node *node = named ? named->ultimate_alias_target (&known) : nullptr;
  return known > AVAIL_INTERPOSABLE ? node : nullptr;
}

} // namespace

bool
call_survey::is_helper (const gcall *call) const
{
  const auto found = m_callees.find (bound_callee (call));
  return found != m_callees.end () && found->second;
}

bool
call_survey::add_call (gcall *call, unsigned depth, inlined_shape &shape)
{
  cgraph_node *node = bound_callee (call);
  if (!node || m_level == most_helper_levels)
    return false;
  const std::optional<inlined_shape> &callee = shape_of (node);
  if (!callee)
    return false;
  shape.calls.push_back (call);
  shape.size += callee->size;
  shape.growth += would_vanish (node) ? callee->growth : callee->size;
  shape.frame_bytes += callee->frame_bytes;
  shape.height = std::max (shape.height, depth + callee->height);
  return true;
}

/* Adds BB, which has DEPTH loops around it, to SHAPE.  Returns false if it
   holds something that no inlining removes.  */
bool
call_survey::add_block (basic_block bb, unsigned depth, inlined_shape &shape)
{
  const bool is_error
      = bb->loop_father == current_loops->tree_root && is_dead_end (bb);
  shape.height = std::max (shape.height, depth);
  for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
    {
      gimple *stmt = gsi_stmt (gsi);
      if (auto *call = dyn_cast<gcall *> (stmt);
          call && !is_error && add_call (call, depth, shape))
        continue;
      if (!is_error && !will_be_rewritten (stmt) && statement_refusal (stmt))
        return false;
      shape.size += estimate_num_insns (stmt, &eni_size_weights);
    }
  return true;
}

/* A function that calls itself finds the empty entry of its own survey.  */
const std::optional<inlined_shape> &
call_survey::shape_of (cgraph_node *callee)
{
  const auto [entry, is_new] = m_callees.try_emplace (callee);
  if (!is_new || callee->decl == cfun->decl || !may_be_inlined (callee))
    return entry->second;
  push_cfun (DECL_STRUCT_FUNCTION (callee->decl));
  m_level++;
  inlined_shape shape;
  shape.frame_bytes = local_bytes (cfun);
  calculate_dominance_info (CDI_DOMINATORS);
  bool is_clean = has_helper_loops ();
  free_dominance_info (CDI_DOMINATORS);
  basic_block bb = nullptr;
  FOR_EACH_BB_FN (bb, cfun)
    is_clean = is_clean && add_block (bb, loop_depth (bb->loop_father), shape);
  m_level--;
  pop_cfun ();
  if (is_clean)
    entry->second = std::move (shape);
  return entry->second;
}

std::optional<inlined_shape>
call_survey::shape_of (loop_p loop)
{
  if (!looks_counted (loop))
    return std::nullopt;
  inlined_shape shape;
  for (basic_block bb : blocks_of (loop))
    if (!add_block (bb, loop_depth (bb->loop_father) - loop_depth (loop) + 1,
                    shape))
      return std::nullopt;
  return shape;
}

} // namespace peepx::loops
