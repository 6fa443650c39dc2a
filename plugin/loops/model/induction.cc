/* Loops: their iterators, their trip counts, and the values that advance by a
   fixed step on each trip.  */

#include "loops/model/analysis.h"

namespace peepx::loops::modelling
{

namespace
{

/* What PHI, in the header of LOOP, becomes on the next trip.  Where the body
   has computed that before a branch, a PHI merely passes it on.  */
tree
next_value (gphi *phi, loop_p loop)
{
  tree next = PHI_ARG_DEF_FROM_EDGE (phi, loop_latch_edge (loop));
  while (TREE_CODE (next) == SSA_NAME && passed_on (SSA_NAME_DEF_STMT (next)))
    next = passed_on (SSA_NAME_DEF_STMT (next));
  return next;
}

/* The step of PHI if that is written as 1 or -1, and otherwise 0.  */
int
unit_step (gphi *phi, loop_p loop)
{
  tree next = next_value (phi, loop);
  if (TREE_CODE (next) != SSA_NAME || !INTEGRAL_TYPE_P (TREE_TYPE (next)))
    return 0;
  auto *stmt = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (next));
  if (!stmt || gimple_assign_rhs_code (stmt) != PLUS_EXPR
      || gimple_assign_rhs1 (stmt) != gimple_phi_result (phi))
    return 0;
  tree step = gimple_assign_rhs2 (stmt);
  return integer_onep (step) ? 1 : integer_all_onesp (step) ? -1 : 0;
}

/* How a counter serves its loop.  */
struct counter_role
{
  bool is_tested = false;
  unsigned other_uses = 0;
};

counter_role
role_of (gphi *phi, loop_p loop, const gimple *exit_test)
{
  tree next = next_value (phi, loop);
  counter_role role;
  for (tree name : { gimple_phi_result (phi), next })
    {
      imm_use_iterator uses;
      use_operand_p use;
      FOR_EACH_IMM_USE_FAST (use, uses, name)
        {
          const gimple *user = USE_STMT (use);
          if (user == exit_test)
            role.is_tested = true;
          else if (!is_gimple_debug (user) && user != phi
                   && user != SSA_NAME_DEF_STMT (next))
            role.other_uses++;
        }
    }
  return role;
}

/* Whether nothing happens between the exit test of LOOP and its header.  */
bool
is_tested_last (loop_p loop, edge exit)
{
  return single_pred_p (loop->latch) && single_pred (loop->latch) == exit->src
         && empty_block_p (loop->latch);
}

/* Whether TEST compares a value that LOOP itself keeps in memory.  */
bool
tests_own_store (loop_p loop, const gimple *test)
{
  for (tree side : { gimple_cond_lhs (test), gimple_cond_rhs (test) })
    if (TREE_CODE (side) == SSA_NAME
        && gimple_assign_load_p (SSA_NAME_DEF_STMT (side)))
      for (auto gsi = gsi_start_bb (loop->latch); !gsi_end_p (gsi);
           gsi_next (&gsi))
        if (gimple_store_p (gsi_stmt (gsi))
            && operand_equal_p (gimple_get_lhs (gsi_stmt (gsi)),
                                gimple_assign_rhs1 (SSA_NAME_DEF_STMT (side))))
          return true;
  return false;
}

/* POINTS, moved by one iteration of their innermost loop.  */
isl::set
one_later (const isl::set &points, int direction)
{
  const int last = isl_set_dim (points.get (), isl_dim_set) - 1;
  isl_multi_aff *back = isl_multi_aff_identity (
      isl_space_map_from_set (isl_set_get_space (points.get ())));
  isl_aff *moved = isl_aff_add_constant_si (isl_multi_aff_get_aff (back, last),
                                            -direction);
  return isl_set_preimage_multi_aff (points.copy (),
                                     isl_multi_aff_set_aff (back, last, moved));
}

/* POINTS and all that follow them in the same run of their innermost loop.  */
isl::set
from_then_on (const isl::set &points, int direction)
{
  const int last = isl_set_dim (points.get (), isl_dim_set) - 1;
  isl_map *later = isl_map_universe (
      isl_space_map_from_set (isl_set_get_space (points.get ())));
  for (int i = 0; i < last; i++)
    later = isl_map_equate (later, isl_dim_in, i, isl_dim_out, i);
  later = (direction > 0 ? isl_map_order_le : isl_map_order_ge) (
      later, isl_dim_in, last, isl_dim_out, last);
  return isl_set_apply (points.copy (), later);
}

isl::set
without_last_dimension (const isl::set &points)
{
  const int last = isl_set_dim (points.get (), isl_dim_set) - 1;
  return isl_set_project_out (points.copy (), isl_dim_set, last, 1);
}

isl::set
with_new_dimension (const isl::set &points)
{
  return isl_set_add_dims (points.copy (), isl_dim_set, 1);
}

} // namespace

/* Makes the iterator of LOOP the counter that its subscripts use, so that
   a[i][j] stays a[i][j] whatever j starts from.  Failing that, it counts trips
   from 0.  */
void
analysis::choose_iterator (loop_p loop, loop_model &model)
{
  symbol iterator;
  iterator.kind = symbol_kind::iterator;
  iterator.loop = loop;
  model.iterator = add_symbol (std::move (iterator));

  unsigned most_uses = 0;
  for (auto gsi = gsi_start_phis (loop->header); !gsi_end_p (gsi);
       gsi_next (&gsi))
    {
      const int step = unit_step (gsi.phi (), loop);
      if (step == 0)
        continue;
      const counter_role role
          = role_of (gsi.phi (), loop, last_stmt (model.exit->src));
      tree init
          = PHI_ARG_DEF_FROM_EDGE (gsi.phi (), loop_preheader_edge (loop));
      if (role.other_uses <= most_uses
          || (!role.is_tested && most_uses > 0 && TREE_CODE (init) == SSA_NAME))
        continue;
      const auto start = evolve (init, loop_outer (loop));
      if (start && (role.is_tested || !varies (start->value))
          && start->value.degree () <= 1
          && std::abs (start->value.constant_term ()) < magnitude ()
          && affine (start->value, depth (loop), gsi.phi ()))
        {
          most_uses = role.is_tested ? UINT_MAX : role.other_uses;
          model.start = start->value;
          model.direction = step;
        }
    }
}

/* Finds the domains of the header and the body of LOOP.  */
bool
analysis::model_loop (loop_p loop)
{
  m_settled_assumptions = m_facts.assumptions.size ();
  loop_model &model = m_loops[loop->num];
  model.entry = runs (loop_preheader_edge (loop));
  model.is_tested_last = is_tested_last (loop, model.exit);
  choose_iterator (loop, model);

  gimple *test = last_stmt (model.exit->src);
  const polynomial trips
      = (polynomial::of (model.iterator) - model.start) * model.direction;
  const isl::set entered = with_new_dimension (model.entry.domain);
  const isl::set all = isl_set_intersect (
      entered.copy (), where ({ trips, GE_EXPR }, test)->release ());
  const isl::set begun = isl_set_intersect (
      entered.copy (), where ({ trips, EQ_EXPR }, test)->release ());
  model.first = isl_set_intersect (
      begun.copy (),
      depth (loop) > 1
          ? with_new_dimension (model_of (loop_outer (loop)).first).release ()
          : universe (1).release ());

  const auto going_on = model_exit (loop, all);
  if (!going_on)
    return false;
  model.body
      = isl_set_coalesce (isl_set_intersect (all.copy (), going_on->copy ()));
  if (isl_set_is_bounded (model.body.get ()) != isl_bool_true)
    {
      fail (tests_own_store (loop, test) ? cause::counter_in_memory
                                         : cause::unknown_trip_count,
            test);
      return false;
    }

  isl::set header = isl_set_intersect (
      all.copy (), one_later (*going_on, model.direction).release ());
  /* A do-while loop nearly always sits behind a test that it has work.  */
  if (model.is_tested_last && model.last)
    exclude (isl_set_subtract (begun.copy (), header.copy ()));
  else
    header = isl_set_union (header.release (), begun.copy ());
  header = isl_set_coalesce (header.release ());
  m_block_runs[loop->header->index] = { header, model.entry.guard };

  const unsigned position = depth (loop) - 1;
  for (const int sign : { 1, -1 })
    exclude ((sign > 0 ? isl_set_lower_bound_val : isl_set_upper_bound_val) (
        header.copy (), isl_dim_set, position,
        isl_val_int_from_si (ctx (), sign * (magnitude () + 1))));

  for (const pending_fit &fit : std::exchange (m_pending, {}))
    if (!assume_fits (fit.value, fit.type, header, fit.user))
      return false;
  return true;
}

/* A set that holds just those points of ALL from which LOOP goes on.  */
std::optional<isl::set>
analysis::model_exit (loop_p loop, const isl::set &all)
{
  const loop_model &model = model_of (loop);
  auto *test = as_a<gcond *> (last_stmt (model.exit->src));
  tree_code code = gimple_cond_code (test);
  tree left = gimple_cond_lhs (test);
  tree right = gimple_cond_rhs (test);
  if (FLOAT_TYPE_P (TREE_TYPE (left)))
    return fail (cause::data_dependent, test);
  if (model.exit->flags & EDGE_TRUE_VALUE)
    code = invert_tree_comparison (code, false);

  if (const auto simple = compare (code, left, right, test))
    if (auto going_on = model_simple_exit (loop, all, *simple))
      return going_on;

  const auto holds = where (code, left, right, test);
  if (!holds)
    return std::nullopt;
  const isl::set leaving = isl_set_subtract (all.copy (), holds->copy ());
  return isl::set (isl_set_subtract (
      all.copy (), from_then_on (leaving, model.direction).release ()));
}

/* Likewise where TEST compares the iterator with a bound that it nears.  */
std::optional<isl::set>
analysis::model_simple_exit (loop_p loop, const isl::set &all, comparison test)
{
  loop_model &model = m_loops[loop->num];
  gimple *user = last_stmt (model.exit->src);
  int64_t slope = test.difference.coefficient ({ model.iterator });
  if (slope * model.direction < 0)
    {
      test = { -test.difference, swap_tree_comparison (test.code) };
      slope = -slope;
    }
  if (test.code == LE_EXPR)
    test = { test.difference - 1, LT_EXPR };
  const polynomial rest = test.difference.with (model.iterator, 0);
  if (slope == 0 || (test.code != LT_EXPR && test.code != NE_EXPR)
      || innermost_loop (rest) == loop)
    return std::nullopt;

  auto going_on = where ({ test.difference, LT_EXPR }, user);
  if (!going_on)
    return std::nullopt;
  if (test.code == NE_EXPR)
    {
      /* The counter must not miss its bound.  */
      const isl::set hit = isl_set_intersect (
          all.copy (), where ({ test.difference, EQ_EXPR }, user)->release ());
      exclude (isl_set_subtract (model.entry.domain.copy (),
                                 without_last_dimension (hit).release ()));
    }
  model.last = rest.divided_by (-slope);
  return going_on;
}

/* INSIDE is a value of the loop DEFINED_IN.  Returns what is left of it in AT,
   once the loops between have ended.  */
std::optional<evolution>
analysis::seen_from (evolution inside, loop_p defined_in, loop_p at,
                     gimple *definition)
{
  for (loop_p loop = defined_in; loop != at && !flow_loop_nested_p (loop, at);
       loop = loop_outer (loop))
    {
      if (innermost_loop (inside.value) != loop)
        continue;
      const loop_model &model = model_of (loop);
      if (!model.last)
        return fail (cause::not_affine, definition);
      inside.value = inside.value.with (model.iterator, *model.last);
      auto trips = affine ((*model.last - model.start) * model.direction,
                           depth (loop) - 1, definition);
      if (!trips || innermost_loop (inside.value) == loop)
        return fail (cause::not_affine, definition);
      exclude (isl_set_subtract (model.entry.domain.copy (),
                                 isl_pw_aff_nonneg_set (trips->release ())));
    }
  return inside;
}

std::optional<evolution>
analysis::evolve_counter (gphi *phi)
{
  loop_p loop = gimple_bb (phi)->loop_father;
  if (const auto swapped = evolve_swapped (phi))
    return swapped;
  const auto gained = advance (phi);
  if (!gained)
    return std::nullopt;
  const auto init
      = evolve (PHI_ARG_DEF_FROM_EDGE (phi, loop_preheader_edge (loop)),
                loop_outer (loop));
  if (!init)
    return std::nullopt;
  return evolution{ init->value + gained->value,
                    init->is_exact && gained->is_exact };
}

/* How far PHI, in a loop header, has come since its loop began.  */
std::optional<evolution>
analysis::advance (gphi *phi)
{
  loop_p loop = gimple_bb (phi)->loop_father;
  const loop_model &model = model_of (loop);
  /* An inner loop that the walk through the region has yet to reach.  */
  if (!model.entry.domain)
    return fail (cause::not_affine, phi);
  const auto step = distance (
      PHI_ARG_DEF_FROM_EDGE (phi, loop_latch_edge (loop)), phi, loop);
  if (!step)
    return std::nullopt;
  if (innermost_loop (step->value) == loop)
    return fail (cause::polynomial, phi);
  const polynomial trips
      = (polynomial::of (model.iterator) - model.start) * model.direction;
  return evolution{ step->value * trips, step->is_exact };
}

/* VALUE, seen from AT, less the result of PHI in the same iteration.  */
std::optional<evolution>
analysis::distance (tree value, gphi *phi, loop_p at)
{
  if (value == gimple_phi_result (phi))
    return evolution{ 0, true };
  loop_p loop = gimple_bb (phi)->loop_father;
  if (--m_search_steps_left < 0 || !is_defined_inside (value)
      || !flow_bb_inside_loop_p (loop, gimple_bb (SSA_NAME_DEF_STMT (value))))
    return fail (cause::not_affine, phi);

  gimple *stmt = SSA_NAME_DEF_STMT (value);
  loop_p home = gimple_bb (stmt)->loop_father;
  std::optional<evolution> result;
  if (auto *assignment = dyn_cast<gassign *> (stmt))
    result = distance_through (assignment, phi);
  else if (tree same = passed_on (stmt))
    result = distance (same, phi, home);
  else if (auto *other = dyn_cast<gphi *> (stmt);
           other && home != loop && gimple_bb (other) == home->header)
    {
      const auto before
          = distance (PHI_ARG_DEF_FROM_EDGE (other, loop_preheader_edge (home)),
                      phi, loop_outer (home));
      if (const auto within = before ? advance (other) : std::nullopt)
        result = { before->value + within->value,
                   before->is_exact && within->is_exact };
    }
  else
    return fail (cause::data_dependent, phi);
  return result ? seen_from (*result, home, at, stmt) : std::nullopt;
}

std::optional<evolution>
analysis::distance_through (gassign *stmt, gphi *phi)
{
  const tree_code code = gimple_assign_rhs_code (stmt);
  tree type = TREE_TYPE (gimple_assign_lhs (stmt));
  tree carried = gimple_assign_rhs1 (stmt);
  if ((!INTEGRAL_TYPE_P (type) && !POINTER_TYPE_P (type))
      || TYPE_PRECISION (type)
             < TYPE_PRECISION (TREE_TYPE (gimple_phi_result (phi))))
    return fail (cause::not_affine, stmt);

  if (code == SSA_NAME || CONVERT_EXPR_CODE_P (code))
    {
      auto same = distance (carried, phi, loop_of (stmt));
      if (same && code != SSA_NAME)
        same->is_exact = false;
      return same;
    }
  if (code == MULT_EXPR || code == LSHIFT_EXPR || code == RSHIFT_EXPR
      || code == TRUNC_DIV_EXPR)
    return fail (cause::exponential, stmt);
  if (code != PLUS_EXPR && code != MINUS_EXPR && code != POINTER_PLUS_EXPR)
    return fail (cause::data_dependent, stmt);

  tree added = gimple_assign_rhs2 (stmt);
  auto before = distance (carried, phi, loop_of (stmt));
  if (!before && code == PLUS_EXPR && TREE_CODE (added) == SSA_NAME)
    {
      std::swap (carried, added);
      before = distance (carried, phi, loop_of (stmt));
    }
  if (!before)
    return std::nullopt;
  if (added == carried)
    return fail (cause::exponential, stmt);
  /* The addend may be in an inner loop that has not been reached.  */
  if (TREE_CODE (added) == SSA_NAME && !model_of (loop_of (stmt)).entry.domain)
    return fail (cause::not_affine, stmt);
  const auto step = evolve_addend (added, stmt);
  if (!step)
    return std::nullopt;
  return evolution{ before->value + step->value * (code == MINUS_EXPR ? -1 : 1),
                    before->is_exact && step->is_exact
                        && TYPE_OVERFLOW_UNDEFINED (type) };
}

} // namespace peepx::loops::modelling
