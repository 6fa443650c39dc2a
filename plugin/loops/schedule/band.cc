#include "loops/schedule/band.h"

#include "loops/schedule/kernel.h"

namespace peepx::loops
{
namespace
{

/* Steeper skews leave tiles that are all edge.  */
constexpr int steepest_skew = 6;

std::string
name_of (unsigned position)
{
  return "S" + std::to_string (position);
}

isl::set
named_domain (const graph &source, unsigned position)
{
  return isl_set_set_tuple_name (source.tasks[position].domain.copy (),
                                 name_of (position).c_str ());
}

/* The scheduler's time grows so fast with the pieces of the dependences that a
   count of its operations does not bound it.  And no useful band holds two
   loops that sum into one cell.  */
bool
is_worth_scheduling (const graph &source)
{
  constexpr int most_pieces = 128;
  int pieces = 0, sums = 0;
  for (const dependence &edge : source.dependences)
    pieces += isl_map_n_basic_map (edge.pairs.get ());
  const task &main = busiest (source.tasks);
  for (unsigned d = 0; d < main.depth (); d++)
    sums += reduces_along (main, d);
  return pieces <= most_pieces && sums < 2;
}

/* With validity as its only concern, isl picks the smallest coefficients, and
   so the band that is closest to the source.  */
isl::schedule
run_scheduler (const graph &source)
{
  isl_ctx *ctx = isl_set_get_ctx (source.tasks.front ().domain.get ());
  isl_options_set_schedule_whole_component (ctx, 1);
  isl_options_set_schedule_max_coefficient (ctx, steepest_skew);

  isl_union_set *domains = isl_union_set_empty_ctx (ctx);
  for (unsigned t = 0; t < source.tasks.size (); t++)
    domains
        = isl_union_set_add_set (domains, named_domain (source, t).release ());
  isl_union_map *validity = isl_union_map_empty_ctx (ctx);
  for (const dependence &edge : source.dependences)
    {
      isl_map *pairs = edge.pairs.copy ();
      pairs = isl_map_set_tuple_name (pairs, isl_dim_in,
                                      name_of (edge.from).c_str ());
      pairs = isl_map_set_tuple_name (pairs, isl_dim_out,
                                      name_of (edge.to).c_str ());
      validity = isl_union_map_add_map (validity, pairs);
    }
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

/* Moves TASK to where PLACEMENT puts it, unless that folds it up.  */
bool
embed (task &task, const isl::map &placement)
{
  isl::multi_aff back = as_function (isl_map_reverse (placement.copy ()));
  if (!back)
    back = as_function (isl_map_reverse (
        isl_map_intersect_domain (placement.copy (), task.domain.copy ())));
  if (!back || isl_multi_aff_involves_locals (back.get ()) != isl_bool_false)
    return false;
  isl::set placed = isl_set_apply (task.domain.copy (), placement.copy ());
  task.change_coordinates (back);
  task.domain = placed;
  task.loops.assign (isl_map_dim (placement.get (), isl_dim_out), 0);
  return true;
}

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

bool
can_order_ties (graph band)
{
  for (unsigned d = 0, depth = depth_of (band.tasks); d < depth; d++)
    if (!band.is_forward (d))
      return false;
  for (unsigned d = 0, depth = depth_of (band.tasks); d < depth; d++)
    band.enter (d);
  return band.components ().size () == band.tasks.size ();
}

void
dump_placement (const task &task, isl::map placement)
{
  if (!dump_file)
    return;
  placement = isl_map_set_tuple_name (placement.release (), isl_dim_in,
                                      name_of (task.origin).c_str ());
  fprintf (dump_file, "schedule: %s\n", placement.str ().c_str ());
}

} // namespace

bool
is_band_already (const graph &source)
{
  unsigned depth = depth_of (source.tasks);
  if (common_loops (source.tasks) != depth)
    return false;
  for (unsigned d = 0; d < depth; d++)
    if (!source.is_forward (d))
      return false;
  return true;
}

std::optional<graph>
find_band (const graph &source)
{
  if (is_band_already (source))
    {
      for (const task &task : source.tasks)
        dump_placement (task, isl_map_identity (isl_space_map_from_set (
                                  isl_set_get_space (task.domain.get ()))));
      return source;
    }

  if (!is_worth_scheduling (source))
    return std::nullopt;
  isl::schedule order = run_scheduler (source);
  if (!order)
    return std::nullopt;
  isl::schedule_node top
      = isl_schedule_node_child (isl_schedule_get_root (order.get ()), 0);
  if (isl_schedule_node_get_type (top.get ()) != isl_schedule_node_band
      || isl_schedule_node_band_n_member (top.get ())
             != int (depth_of (source.tasks)))
    return std::nullopt;
  isl::union_map members
      = isl_schedule_node_band_get_partial_schedule_union_map (top.get ());

  graph band = source;
  std::vector<isl::map> placements;
  for (unsigned t = 0; t < source.tasks.size (); t++)
    {
      placements.push_back (placement_of (members, named_domain (source, t)));
      if (!placements.back () || !embed (band.tasks[t], placements.back ()))
        return std::nullopt;
    }
  for (dependence &edge : band.dependences)
    edge.pairs = isl_map_apply_range (
        isl_map_apply_domain (edge.pairs.release (),
                              placements[edge.from].copy ()),
        placements[edge.to].copy ());
  if (!can_order_ties (band))
    return std::nullopt;
  for (unsigned t = 0; t < source.tasks.size (); t++)
    dump_placement (source.tasks[t], placements[t]);
  return band;
}

} // namespace peepx::loops
