/* Detection by induction on the loop tree: a loop can be part of a SCoP if its
   inner loops can, it has one way out, and its own blocks are free of side
   effects.  Structure is judged before statements, and whether bounds and
   subscripts are affine is left to the model, so most loops cost a glance.  */

#include "loops/detect/region.h"

#include "loops/detect/loop-blocks.h"
#include "loops/detect/reallocation.h"
#include "loops/detect/vector-math.h"
#include "loops/policy.h"

namespace peepx::loops
{

namespace
{

bool
is_permitted_call (const gcall *call)
{
  const combined_fn function = gimple_call_combined_fn (call);
  if (function == CFN_LAST || internal_fn_p (function))
    return false;
  std::string_view name
      = IDENTIFIER_POINTER (DECL_NAME (gimple_call_fndecl (call)));
  constexpr std::string_view prefix = "__builtin_";
  if (name.substr (0, prefix.size ()) == prefix)
    name.remove_prefix (prefix.size ());
  return std::count (scop_calls.begin (), scop_calls.end (), name) != 0;
}

std::optional<refusal>
call_fault (gcall *call)
{
  if (is_simd_marker (call) || is_square (call))
    return std::nullopt;
  if (!is_permitted_call (call))
    return refusal{ cause::call, call };
  if (must_keep_variant (call))
    return refusal{ cause::vector_math, call };
  if (gimple_vuse (call)
      && !(gimple_vdef (call) && errno_set_by (call) && gimple_call_lhs (call)))
    return refusal{ cause::errno_call, call };
  return std::nullopt;
}

std::optional<refusal>
statement_fault (gimple *stmt)
{
  if (is_inert (stmt))
    return std::nullopt;
  if (gimple_code (stmt) == GIMPLE_ASM)
    return refusal{ cause::inline_asm, stmt };
  if (stmt_references_abnormal_ssa_name (stmt))
    return refusal{ cause::abnormal_value, stmt };
  if (gimple_has_volatile_ops (stmt))
    return refusal{ cause::is_volatile, stmt };
  if (auto *call = dyn_cast<gcall *> (stmt))
    return call_fault (call);
  if (stmt_could_throw_p (cfun, stmt))
    return refusal{ cause::may_throw, stmt };
  if (!is_gimple_assign (stmt) && gimple_code (stmt) != GIMPLE_COND)
    return refusal{ cause::unusual_control, stmt };
  return std::nullopt;
}

std::optional<refusal>
block_fault (basic_block bb)
{
  for (auto gsi = gsi_start_phis (bb); !gsi_end_p (gsi); gsi_next (&gsi))
    for (unsigned i = 0; i < gimple_phi_num_args (gsi.phi ()); i++)
      if (tree value = gimple_phi_arg_def (gsi.phi (), i);
          TREE_CODE (value) == SSA_NAME && !virtual_operand_p (value)
          && SSA_NAME_OCCURS_IN_ABNORMAL_PHI (value))
        return refusal{ cause::abnormal_value, gsi.phi () };
  for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
    if (auto fault = statement_fault (gsi_stmt (gsi)))
      return fault;
  for (edge e : bb->succs)
    if (e->flags & EDGE_COMPLEX)
      return refusal{ cause::unusual_control, last_stmt (bb) };
  if (bb_has_abnormal_pred (bb))
    return refusal{ cause::unusual_control, last_stmt (bb) };
  return std::nullopt;
}

/* One test must decide, on every iteration, whether LOOP goes on.  */
std::optional<refusal>
exit_fault (loop_p loop)
{
  auto_vec<edge> exits = get_loop_exit_edges (loop);
  if (exits.is_empty ())
    return refusal{ cause::unknown_trip_count, loop_statement (loop) };
  gimple *test = last_stmt (exits.last ()->src);
  if (exits.length () > 1)
    return refusal{ cause::several_exits, test };
  if (exits[0]->src->loop_father != loop
      || !dominated_by_p (CDI_DOMINATORS, loop->latch, exits[0]->src))
    return refusal{ cause::unusual_control, test };
  return std::nullopt;
}

edge
exit_of (loop_p loop)
{
  return get_loop_exit_edges (loop)[0];
}

} // namespace

tree
passed_on (gimple *stmt)
{
  auto *phi = dyn_cast<gphi *> (stmt);
  return phi && gimple_bb (phi) != gimple_bb (phi)->loop_father->header
             ? degenerate_phi_result (phi)
             : NULL_TREE;
}

bool
is_inert (const gimple *stmt)
{
  switch (gimple_code (stmt))
    {
    case GIMPLE_LABEL:
      {
        tree label = gimple_label_label (as_a<const glabel *> (stmt));
        return !FORCED_LABEL (label) && !DECL_NONLOCAL (label);
      }
    case GIMPLE_DEBUG:
    case GIMPLE_NOP:
    case GIMPLE_PREDICT:
      return true;
    default:
      return gimple_clobber_p (stmt);
    }
}

std::optional<errno_value>
errno_set_by (const gcall *call)
{
  if (!gimple_call_builtin_p (call, BUILT_IN_NORMAL))
    return std::nullopt;
  switch (DECL_FUNCTION_CODE (gimple_call_fndecl (call)))
    {
      CASE_FLT_FN (BUILT_IN_SQRT)
          : CASE_FLT_FN (BUILT_IN_ACOS) : return errno_value::domain;
      CASE_FLT_FN (BUILT_IN_EXP)
          : CASE_FLT_FN (BUILT_IN_EXP2)
          : CASE_FLT_FN (BUILT_IN_EXPM1)
          : CASE_FLT_FN (BUILT_IN_COSH)
          : CASE_FLT_FN (BUILT_IN_SINH)
          : CASE_FLT_FN (BUILT_IN_ERFC)
          : CASE_FLT_FN (BUILT_IN_HYPOT) : return errno_value::range;
    default:
      return std::nullopt;
    }
}

bool
is_square (const gimple *stmt)
{
  if (!gimple_call_builtin_p (stmt, BUILT_IN_POW)
      && !gimple_call_builtin_p (stmt, BUILT_IN_POWF))
    return false;
  tree exponent = gimple_call_arg (stmt, 1);
  return gimple_call_lhs (stmt) && TREE_CODE (exponent) == REAL_CST
         && real_equal (TREE_REAL_CST_PTR (exponent), &dconst2);
}

bool
is_simd_marker (const gimple *stmt)
{
  return gimple_call_internal_p (stmt, IFN_GOMP_SIMD_VF)
         || (gimple_call_internal_p (stmt, IFN_GOMP_SIMD_LANE)
             && integer_zerop (gimple_call_arg (stmt, 1)))
         || gimple_call_internal_p (stmt, IFN_GOMP_SIMD_LAST_LANE);
}

unsigned
nest_height (const class loop *loop)
{
  unsigned below = 0;
  for (const class loop *inner = loop->inner; inner; inner = inner->next)
    below = std::max (below, nest_height (inner));
  return below + 1;
}

bool
has_nest (function *fn)
{
  return loops_for_fn (fn) && nest_height (loops_for_fn (fn)->tree_root) > 2;
}

gimple *
loop_statement (loop_p loop)
{
  for (edge exit : get_loop_exit_edges (loop))
    if (gimple *test = last_stmt (exit->src))
      if (exit->src->loop_father == loop && gimple_has_location (test))
        return test;
  return last_stmt (loop->header);
}

location_t
loop_location (loop_p loop)
{
  if (const gimple *test = loop_statement (loop);
      test && gimple_has_location (test))
    return gimple_location (test);
  for (basic_block bb : blocks_of (loop, get_loop_body_in_dom_order))
    for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
      if (!is_inert (gsi_stmt (gsi)) && gimple_has_location (gsi_stmt (gsi)))
        return gimple_location (gsi_stmt (gsi));
  return DECL_SOURCE_LOCATION (cfun->decl);
}

std::vector<loop_p>
inner_loops (loop_p loop)
{
  std::vector<loop_p> result;
  for (loop_p inner = loop->inner; inner; inner = inner->next)
    result.push_back (inner);
  /* A dominator is numbered before the blocks that it dominates.  */
  std::sort (result.begin (), result.end (), [] (loop_p a, loop_p b) {
    return bb_dom_dfs_in (CDI_DOMINATORS, a->header)
           < bb_dom_dfs_in (CDI_DOMINATORS, b->header);
  });
  return result;
}

region
region_of (const std::vector<loop_p> &nests)
{
  return { loop_preheader_edge (nests.front ()), exit_of (nests.back ()),
           nests };
}

const std::optional<refusal> &
detector::fault (loop_p loop)
{
  auto known = m_faults.find (loop->num);
  if (known == m_faults.end ())
    known = m_faults.emplace (loop->num, find_fault (loop)).first;
  return known->second;
}

std::optional<refusal>
detector::find_fault (loop_p loop)
{
  for (loop_p inner = loop->inner; inner; inner = inner->next)
    if (fault (inner))
      return fault (inner);

  const std::vector<basic_block> body
      = blocks_of (loop, get_loop_body_in_dom_order);
  /* A loop may lie on an irreducible cycle, but must not hold one.  */
  for (basic_block bb : body)
    if (bb->loop_father == loop && bb->flags & BB_IRREDUCIBLE_LOOP)
      return refusal{ cause::irreducible, last_stmt (bb) };

  /* A call that throws or aborts is an exit too: name the call.  */
  const std::set<basic_block> left_out = reallocation_blocks (loop);
  for (basic_block bb : body)
    if (bb->loop_father == loop && left_out.count (bb) == 0)
      if (auto found = block_fault (bb))
        return found;
  return exit_fault (loop);
}

/* Whether every path from FIRST leads to SECOND, and no other does, through
   harmless blocks that are in no loop of their own.  */
bool
detector::is_followed_by (loop_p first, loop_p second)
{
  constexpr size_t max_blocks_between = 16;
  edge from = exit_of (first);
  edge to = loop_preheader_edge (second);
  std::vector<basic_block> between;
  auto is_between = [&] (basic_block bb) {
    return std::count (between.begin (), between.end (), bb) != 0;
  };

  if (from != to)
    between.push_back (from->dest);
  for (size_t i = 0; i < between.size (); i++)
    {
      basic_block bb = between[i];
      if (i == max_blocks_between || bb->loop_father != loop_outer (first)
          || bb == bb->loop_father->header || EDGE_COUNT (bb->succs) == 0
          || bb->flags & BB_IRREDUCIBLE_LOOP || block_fault (bb))
        return false;
      for (edge e : bb->succs)
        if (e != to && !is_between (e->dest))
          between.push_back (e->dest);
    }

  for (basic_block bb : between)
    for (edge e : bb->preds)
      if (e != from && !is_between (e->src))
        return false;
  return true;
}

std::vector<std::vector<loop_p>>
detector::sequences (const std::vector<loop_p> &siblings)
{
  std::vector<std::vector<loop_p>> result;
  for (loop_p loop : siblings)
    {
      if (fault (loop))
        continue;
      if (result.empty () || !is_followed_by (result.back ().back (), loop))
        result.emplace_back ();
      result.back ().push_back (loop);
    }
  return result;
}

} // namespace peepx::loops
