#include "loops/extract/domains/loop-bounds.h"

#include "loops/query/statements.h"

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
  while (TREE_CODE (next) == SSA_NAME
         && degenerate_phi_value (SSA_NAME_DEF_STMT (next)))
    next = degenerate_phi_value (SSA_NAME_DEF_STMT (next));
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

/* Whether TEST compares a value that LOOP itself keeps in memory, as it does a
   global counter.  This only chooses the words of a refusal.  */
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
loop_bound_analysis::choose_iterator (loop_p loop, loop_model &model)
{
  symbol iterator;
  iterator.kind = symbol_kind::iterator;
  iterator.loop = loop;
  model.iterator = m_symbols.add_symbol (std::move (iterator));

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
      /* The counter that is tested wins; among the others, the most used.  */
      if (role.other_uses <= most_uses
          || (!role.is_tested && most_uses > 0 && TREE_CODE (init) == SSA_NAME))
        continue;
      const auto start = m_evolver.evolve (init, loop_outer (loop));
      if (start && (role.is_tested || !m_symbols.varies (start->value))
          && start->value.degree () <= 1
          && std::abs (start->value.constant_term ()) < magnitude ()
          && m_symbols.affine (start->value, m_graph.depth (loop), gsi.phi ()))
        {
          most_uses = role.is_tested ? UINT_MAX : role.other_uses;
          model.start = start->value;
          model.direction = step;
        }
    }
}

/* Starts from all the points at or past the first trip.  The body runs at those
   that pass the test, and the header at the first and at each one after a point
   of the body.  The iterator is assumed to stay within the magnitude.  */
bool
loop_bound_analysis::model_loop (loop_p loop)
{
  m_assumptions.settle ();
  loop_model &model = m_table.model_of (loop);
  model.entry = m_domains.runs (loop_preheader_edge (loop));
  model.is_tested_last = is_tested_last (loop, model.exit);
  choose_iterator (loop, model);

  gimple *test = last_stmt (model.exit->src);
  const polynomial trips = model.trips ();
  const isl::set entered = with_new_dimension (model.entry.domain);
  const isl::set all = isl_set_intersect (
      entered.copy (), m_symbols.where ({ trips, GE_EXPR }, test)->release ());
  const isl::set begun = isl_set_intersect (
      entered.copy (), m_symbols.where ({ trips, EQ_EXPR }, test)->release ());
  model.first = isl_set_intersect (
      begun.copy (),
      m_graph.depth (loop) > 1
          ? with_new_dimension (m_domains.model_of (loop_outer (loop)).first)
                .release ()
          : m_symbols.universe (1).release ());

  const auto going_on = model_exit (loop, all);
  if (!going_on)
    return false;
  model.body
      = isl_set_coalesce (isl_set_intersect (all.copy (), going_on->copy ()));
  /* An endless loop has no last iteration to put in another order.  */
  if (isl_set_is_bounded (model.body.get ()) != isl_bool_true)
    {
      refuse (tests_own_store (loop, test) ? cause::counter_in_memory
                                           : cause::unknown_trip_count,
              test);
      return false;
    }

  isl::set header = isl_set_intersect (
      all.copy (), one_later (*going_on, model.direction).release ());
  /* A do-while loop nearly always sits behind a test that it has work.  */
  if (model.is_tested_last && model.last)
    m_assumptions.exclude (isl_set_subtract (begun.copy (), header.copy ()));
  else
    header = isl_set_union (header.release (), begun.copy ());
  header = isl_set_coalesce (header.release ());
  m_table.set (loop->header, { header, model.entry.guard });

  /* Keep the iterator small, so that new code can multiply it by a stride.  */
  const unsigned position = m_graph.depth (loop) - 1;
  for (const int sign : { 1, -1 })
    m_assumptions.exclude (
        (sign > 0 ? isl_set_lower_bound_val : isl_set_upper_bound_val) (
            header.copy (), isl_dim_set, position,
            isl_val_int_from_si (m_symbols.ctx (), sign * (magnitude () + 1))));

  return m_assumptions.resolve_deferred (header);
}

/* TEST, on which the loop of MODEL goes on.  If that is t * step < n, as it is
   for `i += step', the same with a parameter for the number of trips.  */
comparison
loop_bound_analysis::by_trip_count (const loop_model &model,
                                    const comparison &test)
{
  const bool is_above = test.code == GT_EXPR || test.code == GE_EXPR;
  const bool is_strict = test.code == GT_EXPR || test.code == LT_EXPR;
  const polynomial difference
      = test.difference * (is_above ? -1 : 1) - (is_strict ? 0 : 1);
  const polynomial rest = difference.with (model.iterator, 0);
  const polynomial step = difference.with (model.iterator, 1) - rest;
  auto is_parametric = [this] (const polynomial &value) {
    return !value.is_too_large () && !value.mentions ([this] (symbol_id id) {
      return m_symbols[id].kind != symbol_kind::parameter
             || m_symbols[id].table;
    });
  };
  if (test.code == EQ_EXPR || test.code == NE_EXPR || model.direction < 0
      || step.degree () == 0 || !is_parametric (step) || !is_parametric (rest)
      || !(rest + step * polynomial::of (model.iterator) == difference))
    return test;
  const auto backward = m_symbols.affine (-step, 0, nullptr);
  if (!backward)
    return test;
  m_assumptions.exclude (isl_pw_aff_nonneg_set (backward->copy ()));
  return { polynomial::of (model.iterator) - m_symbols.trip_count (-rest, step),
           LT_EXPR };
}

/* A set that holds just those points of ALL from which LOOP goes on.  In
   general a test may hold again after it has failed, so all points from the
   first failure on are taken away.  */
std::optional<isl::set>
loop_bound_analysis::model_exit (loop_p loop, const isl::set &all)
{
  const loop_model &model = m_domains.model_of (loop);
  auto *test = as_a<gcond *> (last_stmt (model.exit->src));
  tree_code code = gimple_cond_code (test);
  tree left = gimple_cond_lhs (test);
  tree right = gimple_cond_rhs (test);
  if (FLOAT_TYPE_P (TREE_TYPE (left)))
    return refuse (cause::data_dependent, test);
  if (model.exit->flags & EDGE_TRUE_VALUE)
    code = invert_tree_comparison (code, false);

  if (const auto simple = m_conditions.compare (code, left, right, test))
    if (auto going_on
        = model_simple_exit (loop, all, by_trip_count (model, *simple)))
      return going_on;

  const auto holds = m_conditions.where (code, left, right, test);
  if (!holds)
    return std::nullopt;
  const isl::set leaving = isl_set_subtract (all.copy (), holds->copy ());
  return isl::set (isl_set_subtract (
      all.copy (), from_then_on (leaving, model.direction).release ()));
}

/* Likewise where TEST compares the iterator with a bound that it nears.  Such a
   test never holds again, and tells the iterator's last value.  For any other
   test this returns nothing, without refusing.  */
std::optional<isl::set>
loop_bound_analysis::model_simple_exit (loop_p loop, const isl::set &all,
                                        comparison test)
{
  loop_model &model = m_table.model_of (loop);
  gimple *user = last_stmt (model.exit->src);
  /* Bring the test into the form `difference < 0' or `difference != 0', where
     the difference grows with each trip.  */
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
      || m_symbols.innermost_loop (rest) == loop)
    return std::nullopt;

  auto going_on = m_symbols.where ({ test.difference, LT_EXPR }, user);
  if (!going_on)
    return std::nullopt;
  if (test.code == NE_EXPR)
    {
      /* The counter must not miss its bound.  */
      const isl::set hit = isl_set_intersect (
          all.copy (),
          m_symbols.where ({ test.difference, EQ_EXPR }, user)->release ());
      m_assumptions.exclude (isl_set_subtract (
          model.entry.domain.copy (), without_last_dimension (hit).release ()));
    }
  model.last = rest.divided_by (-slope);
  return going_on;
}

} // namespace peepx::loops::modelling
