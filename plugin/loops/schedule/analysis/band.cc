#include "loops/schedule/analysis/band.h"

#include "loops/schedule/analysis/dataflow.h"

namespace peepx::loops
{
namespace
{

/* Steeper skews leave tiles that are all edge.  */
constexpr int steepest_skew = 6;

/* The scheduler's time grows so fast with the pieces of the dependences that a
   count of its operations does not bound it.  And no useful band holds two
   loops that sum into one cell.  */
bool
is_worth_scheduling (const dependence_graph &source)
{
  constexpr int most_pieces = 128;
  int pieces = 0;
  for (const dependence &edge : source.dependences)
    pieces += isl_map_n_basic_map (edge.pairs.get ());
  const poly_stmt &main = dominant (source.stmts);
  return pieces <= most_pieces
         && reduction_dimensions (main, main.depth ()).size () < 2;
}

/* With validity as its only concern, isl picks the smallest coefficients, and
   so the band that is closest to the source.  */
isl::schedule
run_scheduler (const dependence_graph &source)
{
  isl_ctx *ctx = isl_set_get_ctx (source.stmts.front ().domain.get ());
  /* A band for each statement apart would be of no use.  */
  isl_options_set_schedule_whole_component (ctx, 1);
  isl_options_set_schedule_max_coefficient (ctx, steepest_skew);

  isl_union_set *domains = isl_union_set_empty_ctx (ctx);
  for (unsigned t = 0; t < source.stmts.size (); t++)
    domains = isl_union_set_add_set (domains,
                                     named_domain (source.stmts, t).release ());
  isl_union_map *validity = isl_union_map_empty_ctx (ctx);
  for (const dependence &edge : source.dependences)
    validity = isl_union_map_add_map (
        validity, with_names (edge.pairs, edge.from, edge.to).release ());
  isl::schedule found = isl_schedule_constraints_compute_schedule (
      isl_schedule_constraints_set_validity (
          isl_schedule_constraints_on_domain (domains), validity));
  /* The source's order is valid, so only isl's own limits can be at fault.  */
  if (!found && isl_ctx_last_error (ctx) == isl_error_unknown)
    isl_ctx_reset_error (ctx);
  return found;
}

/* The one affine function that MAP is, or null.  */
isl::multi_aff
as_function (const isl::map &map)
{
  if (isl_map_is_single_valued (map.get ()) != isl_bool_true)
    return {};
  isl::pw_multi_aff pieces = isl_pw_multi_aff_from_map (map.copy ());
  if (isl_pw_multi_aff_n_piece (pieces.get ()) != 1)
    return {};
  isl::multi_aff function;
  isl_pw_multi_aff_foreach_piece (
      pieces.get (),
      [] (isl_set *where, isl_multi_aff *piece, void *result) {
        isl_set_free (where);
        *static_cast<isl::multi_aff *> (result) = piece;
        return isl_stat_ok;
      },
      &function);
  return function;
}

/* Moves STMT to where PLACEMENT puts it, unless that folds it up.  Its
   subscripts must be rewritten, which takes the inverse as one affine
   function.  A statement with fewer loops than the band has that only on its
   own domain:

     S0[i, j] -> [i, j, 0]                 back: [i, j, k] -> S0[i, j]  */
bool
embed (poly_stmt &stmt, const isl::map &placement)
{
  isl::multi_aff back = as_function (isl_map_reverse (placement.copy ()));
  if (!back)
    back = as_function (isl_map_reverse (
        isl_map_intersect_domain (placement.copy (), stmt.domain.copy ())));
  if (!back || isl_multi_aff_involves_locals (back.get ()) != isl_bool_false)
    return false;
  isl::set placed = isl_set_apply (stmt.domain.copy (), placement.copy ());
  stmt.change_coordinates (back);
  stmt.domain = placed;
  /* All statements now share every loop, and none is a loop of the source.  */
  stmt.loops.assign (isl_map_dim (placement.get (), isl_dim_out), 0);
  return true;
}

/* The part of the band MEMBERS that places DOMAIN, or null.  */
isl::map
placement_of (const isl::union_map &members, const isl::set &domain)
{
  isl::union_map own = isl_union_map_intersect_domain_space (
      members.copy (), isl_set_get_space (domain.get ()));
  if (isl_union_map_n_map (own.get ()) != 1)
    return {};
  return isl_map_reset_tuple_id (isl_map_from_union_map (own.release ()),
                                 isl_dim_in);
}

/* Whether BAND is permutable, and the instances that fall on one of its points
   depend on each other without a cycle.  */
bool
can_order_ties (dependence_graph band)
{
  for (unsigned d = 0, depth = depth_of (band.stmts); d < depth; d++)
    if (!band.is_forward (d))
      return false;
  for (unsigned d = 0, depth = depth_of (band.stmts); d < depth; d++)
    band.enter (d);
  return band.components ().size () == band.stmts.size ();
}

void
dump_placement (std::FILE *dump, const poly_stmt &stmt, isl::map placement)
{
  if (!dump)
    return;
  placement = isl_map_set_tuple_name (placement.release (), isl_dim_in,
                                      tuple_name (stmt.origin).c_str ());
  fprintf (dump, "schedule: %s\n", placement.str ().c_str ());
}

} // namespace

bool
is_band_already (const dependence_graph &source)
{
  unsigned depth = depth_of (source.stmts);
  if (common_loops (source.stmts) != depth)
    return false;
  for (unsigned d = 0; d < depth; d++)
    if (!source.is_forward (d))
      return false;
  return true;
}

std::optional<dependence_graph>
find_band (const dependence_graph &source, std::FILE *dump)
{
  if (is_band_already (source))
    {
      for (const poly_stmt &stmt : source.stmts)
        dump_placement (dump, stmt,
                        isl_map_identity (isl_space_map_from_set (
                            isl_set_get_space (stmt.domain.get ()))));
      return source;
    }

  if (!is_worth_scheduling (source))
    return std::nullopt;
  isl::schedule order = run_scheduler (source);
  if (!order)
    return std::nullopt;
  isl::schedule_node top
      = isl_schedule_node_child (isl_schedule_get_root (order.get ()), 0);
  /* A shallower band leaves loops inside that cannot be tiled with it;
     keeping an outer loop does better then.  */
  if (isl_schedule_node_get_type (top.get ()) != isl_schedule_node_band
      || isl_schedule_node_band_n_member (top.get ())
             != int (depth_of (source.stmts)))
    return std::nullopt;
  isl::union_map members
      = isl_schedule_node_band_get_partial_schedule_union_map (top.get ());

  dependence_graph band = source;
  std::vector<isl::map> placements;
  for (unsigned t = 0; t < source.stmts.size (); t++)
    {
      placements.push_back (
          placement_of (members, named_domain (source.stmts, t)));
      if (!placements.back () || !embed (band.stmts[t], placements.back ()))
        return std::nullopt;
    }
  for (dependence &edge : band.dependences)
    edge.pairs = isl_map_apply_range (
        isl_map_apply_domain (edge.pairs.release (),
                              placements[edge.from].copy ()),
        placements[edge.to].copy ());
  if (!can_order_ties (band))
    return std::nullopt;
  for (unsigned t = 0; t < source.stmts.size (); t++)
    dump_placement (dump, source.stmts[t], placements[t]);
  return band;
}

} // namespace peepx::loops
