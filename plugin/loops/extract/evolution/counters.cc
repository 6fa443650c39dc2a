#include "loops/extract/evolution/counters.h"

#include "loops/query/statements.h"

namespace peepx::loops::modelling
{

/* Puts the last value of each iterator in its place.  That is right only if the
   bound does not lie before the start, so a loop such as for (j = 0; j < m;
   j++) is assumed to have m >= 0.  */
std::optional<evolution>
counter_analysis::seen_from (evolution inside, loop_p defined_in, loop_p at,
                             gimple *definition)
{
  for (loop_p loop = defined_in; loop != at && !flow_loop_nested_p (loop, at);
       loop = loop_outer (loop))
    {
      if (m_symbols.innermost_loop (inside.value) != loop)
        continue;
      const loop_model &model = m_domains.model_of (loop);
      if (!model.last)
        return refuse (cause::not_affine, definition);
      inside.value = inside.value.with (model.iterator, *model.last);
      auto trips
          = m_symbols.affine ((*model.last - model.start) * model.direction,
                              m_graph.depth (loop) - 1, definition);
      if (!trips || m_symbols.innermost_loop (inside.value) == loop)
        return refuse (cause::not_affine, definition);
      m_assumptions.exclude (
          isl_set_subtract (model.entry.domain.copy (),
                            isl_pw_aff_nonneg_set (trips->release ())));
    }
  return inside;
}

/* A counter is its first value plus all that it has gained.  */
std::optional<evolution>
counter_analysis::evolve_counter (gphi *phi)
{
  loop_p loop = gimple_bb (phi)->loop_father;
  const auto gained = advance (phi);
  if (!gained)
    return std::nullopt;
  const auto init = m_evolver.evolve (
      PHI_ARG_DEF_FROM_EDGE (phi, loop_preheader_edge (loop)),
      loop_outer (loop));
  if (!init)
    return std::nullopt;
  return evolution{ init->value + gained->value,
                    init->is_exact && gained->is_exact };
}

/* How far PHI, in a loop header, has come since its loop began.  A step that
   grows with the loop's own iterator would make that quadratic.  */
std::optional<evolution>
counter_analysis::advance (gphi *phi)
{
  loop_p loop = gimple_bb (phi)->loop_father;
  const loop_model &model = m_domains.model_of (loop);
  /* An inner loop that the walk through the region has yet to reach.  */
  if (!model.entry.domain)
    return refuse (cause::not_affine, phi);
  const auto step = distance (
      PHI_ARG_DEF_FROM_EDGE (phi, loop_latch_edge (loop)), phi, loop);
  if (!step)
    return std::nullopt;
  if (m_symbols.innermost_loop (step->value) == loop)
    return refuse (cause::polynomial, phi);
  const polynomial trips = model.trips ();
  return evolution{ step->value * trips, step->is_exact };
}

/* VALUE, seen from AT, less the result of PHI in the same iteration.  Follows
   the definitions back from VALUE to PHI, through any inner loops.  */
std::optional<evolution>
counter_analysis::distance (tree value, gphi *phi, loop_p at)
{
  if (value == gimple_phi_result (phi))
    return evolution{ 0, true };
  loop_p loop = gimple_bb (phi)->loop_father;
  if (!m_evolver.take_search_step () || !m_graph.is_defined_inside (value)
      || !flow_bb_inside_loop_p (loop, gimple_bb (SSA_NAME_DEF_STMT (value))))
    return refuse (cause::not_affine, phi);

  gimple *stmt = SSA_NAME_DEF_STMT (value);
  loop_p home = gimple_bb (stmt)->loop_father;
  std::optional<evolution> result;
  if (auto *assignment = dyn_cast<gassign *> (stmt))
    result = distance_through (assignment, phi);
  else if (tree same = degenerate_phi_value (stmt))
    result = distance (same, phi, home);
  else if (auto *other = dyn_cast<gphi *> (stmt);
           other && home != loop && gimple_bb (other) == home->header)
    {
      /* An inner counter: what it had gained when its loop began, plus what it
         has gained since.  */
      const auto before
          = distance (PHI_ARG_DEF_FROM_EDGE (other, loop_preheader_edge (home)),
                      phi, loop_outer (home));
      if (const auto within = before ? advance (other) : std::nullopt)
        result = { before->value + within->value,
                   before->is_exact && within->is_exact };
    }
  else
    return refuse (cause::data_dependent, phi);
  return result ? seen_from (*result, home, at, stmt) : std::nullopt;
}

/* Likewise for the result of STMT.  Only additions, copies and conversions that
   lose none of the bits of PHI may lie on the way.  */
std::optional<evolution>
counter_analysis::distance_through (gassign *stmt, gphi *phi)
{
  const tree_code code = gimple_assign_rhs_code (stmt);
  tree type = TREE_TYPE (gimple_assign_lhs (stmt));
  tree carried = gimple_assign_rhs1 (stmt);
  if ((!INTEGRAL_TYPE_P (type) && !POINTER_TYPE_P (type))
      || TYPE_PRECISION (type)
             < TYPE_PRECISION (TREE_TYPE (gimple_phi_result (phi))))
    return refuse (cause::not_affine, stmt);

  if (code == SSA_NAME || CONVERT_EXPR_CODE_P (code))
    {
      auto same = distance (carried, phi, m_graph.loop_of (stmt));
      if (same && code != SSA_NAME)
        same->is_exact = false;
      return same;
    }
  if (code == MULT_EXPR || code == LSHIFT_EXPR || code == RSHIFT_EXPR
      || code == TRUNC_DIV_EXPR)
    return refuse (cause::exponential, stmt);
  if (code != PLUS_EXPR && code != MINUS_EXPR && code != POINTER_PLUS_EXPR)
    return refuse (cause::data_dependent, stmt);

  /* A sum may have the counter on either side.  */
  tree added = gimple_assign_rhs2 (stmt);
  auto before = distance (carried, phi, m_graph.loop_of (stmt));
  if (!before && code == PLUS_EXPR && TREE_CODE (added) == SSA_NAME)
    {
      std::swap (carried, added);
      before = distance (carried, phi, m_graph.loop_of (stmt));
    }
  if (!before)
    return std::nullopt;
  /* x + x doubles.  */
  if (added == carried)
    return refuse (cause::exponential, stmt);
  /* The addend may be in an inner loop that has not been reached.  */
  if (TREE_CODE (added) == SSA_NAME
      && !m_domains.model_of (m_graph.loop_of (stmt)).entry.domain)
    return refuse (cause::not_affine, stmt);
  const auto step = m_evolver.evolve_addend (added, stmt);
  if (!step)
    return std::nullopt;
  return evolution{ before->value + step->value * (code == MINUS_EXPR ? -1 : 1),
                    before->is_exact && step->is_exact
                        && TYPE_OVERFLOW_UNDEFINED (type) };
}

} // namespace peepx::loops::modelling
