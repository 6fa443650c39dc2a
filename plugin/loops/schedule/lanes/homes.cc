#include "loops/schedule/lanes/homes.h"

#include "loops/schedule/analysis/dataflow.h"
#include "loops/schedule/ast/scan.h"
#include "loops/schedule/lanes/sharing.h"

#include <numeric>

namespace peepx::loops
{
namespace
{

using op = index_expr::op;

bool
is_any (const use &)
{
  return true;
}

bool
is_certain (const use &one)
{
  return !one.is_guarded;
}

bool
is_store (const use &one)
{
  return one.is_store;
}

bool
is_certain_store (const use &one)
{
  return one.is_store && !one.is_guarded;
}

using filter = bool (*) (const use &);

/* The cells that one iteration touches through those of USES that COUNT.  */
isl::set
cells_through (const std::vector<use> &uses, filter count)
{
  isl::set all = isl_set_empty (isl_space_range (
      isl_multi_aff_get_space (uses.front ().place->subscripts.get ())));
  for (auto one = uses.begin (); one != uses.end (); ++one)
    if (count (*one) && std::none_of (uses.begin (), one, [&] (const use &old) {
          return count (old) && old.place->is_same_cell (*one->place)
                 && isl_set_plain_is_equal (old.stmt->domain.get (),
                                            one->stmt->domain.get ())
                        == isl_bool_true;
        }))
      all = isl_set_union (
          all.release (),
          isl_map_range (one->stmt->touches (*one->place).release ()));
  return isl_set_coalesce (all.release ());
}

/* Whether PART lies within WHOLE, given what holds at WHERE.  */
bool
is_within (const isl::set &part, const isl::set &whole,
           const ast_context &where)
{
  return isl::is_subset (
      isl_set_intersect_params (part.copy (), where.context.copy ()), whole);
}

/* Whether the USES that pass SURE touch all the cells of those that pass ANY.
 */
bool
covers (const std::vector<use> &uses, filter sure, filter any,
        const ast_context &where)
{
  return std::all_of (uses.begin (), uses.end (),
                      [&] (const use &one) { return sure (one) || !any (one); })
         || is_within (cells_through (uses, any), cells_through (uses, sure),
                       where);
}

/* CELLS without remainders in their description; null if they have gaps, as
   some fields of a row of records do.  */
isl::set
without_gaps (const isl::set &cells, const ast_context &where)
{
  const isl::set hull = isl_set_coalesce (isl_set_remove_divs (cells.copy ()));
  return is_within (hull, cells, where) ? hull : isl::set ();
}

/* Loops over DOMAIN that assign the cell at SUBSCRIPTS, in the array of LIKE,
   to itself.  */
code
visit (const isl::set &domain, const isl::multi_aff &subscripts,
       const use &like, const ast_context &where)
{
  if (!domain || isl::is_empty (domain))
    return {};
  poly_stmt copy;
  copy.origin = like.stmt->origin;
  copy.domain = domain;
  copy.loops.resize (isl_set_dim (domain.get (), isl_dim_set));
  copy.own_depth = copy.depth ();
  copy.writes = copy.reads = { { like.place->target, subscripts, {} } };
  copy.nodes.resize (1);
  copy.nodes[0].kind = node_kind::read;
  copy.nodes[0].type = like.place->target->element;
  return scan_in_source_order ({ { copy }, {} }, where, loop_kind::brief);
}

code
visit_cells (const isl::set &cells, const use &like, const ast_context &where)
{
  return visit (
      cells,
      isl_multi_aff_identity_on_domain_space (isl_set_get_space (cells.get ())),
      like, where);
}

/* Visits the one cell of STORE, under its own subscripts, if it ever runs.  */
code
visit_total (const use &store, const ast_context &where)
{
  const unsigned depth = store.stmt->depth ();
  return visit (
      isl_set_project_out (store.stmt->domain.copy (), isl_dim_set, 0, depth),
      isl_multi_aff_drop_dims (store.place->subscripts.copy (), isl_dim_in, 0,
                               depth),
      store, where);
}

/* The cells of the array with these USES whose value on entry BODY may read. */
isl::set
live_in (const group &body, const std::vector<use> &uses)
{
  const array &target = *uses.front ().place->target;
  /* After both arms of an `if' have had their turn, the old value is dead.  */
  group stmts = body;
  for (const use &one : uses)
    if (one.is_last_arm)
      {
        poly_stmt &arm = stmts[one.stmt - body.data ()];
        std::swap (arm.writes, arm.may_writes);
      }
  const isl::set whole = isl_set_set_tuple_id (
      isl_set_universe (isl_space_range (
          isl_multi_aff_get_space (uses.front ().place->subscripts.get ()))),
      target.id.copy ());
  access_relations accesses = accesses_of (stmts);
  for (isl::union_map *some :
       { &accesses.reads, &accesses.writes, &accesses.may_writes })
    *some = isl_union_map_intersect_range (
        some->release (), isl_union_set_from_set (whole.copy ()));
  const isl::union_set found
      = isl_union_map_range (compute_dataflow (accesses).live_in.release ());
  return isl_set_reset_tuple_id (isl_union_set_extract_set (
      found.get (), isl_set_get_space (whole.get ())));
}

/* Each iteration stores to the same cells, so the last leaves all the values
   that outlive the loop.  */
bool
privatize (lane_home &home, const group &body, const std::vector<use> &uses,
           const ast_context &where)
{
  if (!covers (uses, is_certain_store, is_store, where))
    return false;
  const isl::set old = isl_set_intersect_params (
      live_in (body, uses).release (), where.context.copy ());
  if (isl::is_empty (old))
    return true;
  if (isl_set_is_disjoint (old.get (), cells_through (uses, is_store).get ())
          != isl_bool_true
      || !is_within (old, cells_through (uses, is_certain), where))
    return false;
  home.copy_in = visit_cells (old, uses.front (), where);
  return true;
}

/* STEPS with only their stores to array NUMBER.  */
code
stores_to (unsigned number, const code &steps)
{
  code kept;
  for (step one : steps)
    {
      bool stays;
      if (auto *branch = std::get_if<branch_step> (&one.action))
        {
          branch->then = stores_to (number, branch->then);
          branch->otherwise = stores_to (number, branch->otherwise);
          stays = !branch->then.empty () || !branch->otherwise.empty ();
        }
      else if (auto *loop = std::get_if<loop_step> (&one.action))
        stays = !(loop->body = stores_to (number, loop->body)).empty ();
      else
        stays = std::get<run_step> (one.action).what->write.array == number;
      if (stays)
        kept.push_back (std::move (one));
    }
  return kept;
}

isl::aff
subscript_of (const use &one, unsigned d)
{
  return isl_multi_aff_get_at (one.place->subscripts.get (), d);
}

/* Where among the parameters of SPACE the lane is, or a negative number.  */
int
lane_position (const isl::space &space, const lanes_step &strips,
               const ast_context &where)
{
  return isl_space_find_dim_by_id (space.get (), isl_dim_param,
                                   where.symbols->id (strips.lane).get ());
}

/* Whether subscript D of ONE moves with the lane.  */
bool
picks_lane (const use &one, unsigned d, const lanes_step &strips,
            const ast_context &where)
{
  const isl::aff value = subscript_of (one, d);
  const int at
      = lane_position (isl_aff_get_domain_space (value.get ()), strips, where);
  return at >= 0
         && isl_aff_involves_dims (value.get (), isl_dim_param, at, 1)
                != isl_bool_false;
}

/* Whether each subscript either ignores the lane in all USES, or is the same
   function of the lane and of no inner loop; and one is such.  */
bool
has_slice_for_each_lane (const std::vector<use> &uses, const lanes_step &strips,
                         const ast_context &where)
{
  bool any = false;
  for (unsigned d = 0; d < uses.front ().place->target->rank; d++)
    {
      const bool picks = picks_lane (uses.front (), d, strips, where);
      any |= picks;
      for (const use &one : uses)
        {
          const isl::aff own = subscript_of (one, d);
          if (picks != picks_lane (one, d, strips, where))
            return false;
          if (picks
              && (isl_aff_dim (own.get (), isl_dim_div) != 0
                  || isl_aff_involves_dims (own.get (), isl_dim_in, 0,
                                            one.stmt->depth ())
                         != isl_bool_false
                  || !(where.symbols->translate (own)
                       == where.symbols->translate (
                           subscript_of (uses.front (), d)))))
            return false;
        }
    }
  return any;
}

/* A block of rows is turned much faster than its cells are gathered.  Cells
   that are adjacent already gain only if loops come back to them: in the
   buffer their rows neither crowd the cache nor take a page each.  */
bool
gains_from_buffer (const std::vector<use> &uses, const lanes_step &strips,
                   const ast_context &where)
{
  const array &target = *uses.front ().place->target;
  const bool is_adjacent
      = picks_lane (uses.front (), target.rank - 1, strips, where);
  return std::any_of (uses.begin (), uses.end (), [&] (const use &one) {
    unsigned moving = 0;
    for (unsigned d = 0; d < one.stmt->depth (); d++)
      moving += one.place->moves_with (d)
                && constant_extent (one.stmt->domain, d).value_or (INT32_MAX)
                       >= strips.width;
    return moving > 0
           && (!is_adjacent
               || (moving < one.stmt->depth () && one.stmt->depth () == 2));
  });
}

/* Bounds that take in subscript D of all CELLS.  */
bounds
range_of (const isl::set &cells, unsigned d, symbol_table &symbols)
{
  const int after = isl_set_dim (cells.get (), isl_dim_set) - d - 1;
  isl_set *line = isl_set_remove_dims (isl_set_remove_divs (cells.copy ()),
                                       isl_dim_set, d + 1, after);
  line = isl_set_coalesce (isl_set_remove_dims (line, isl_dim_set, 0, d));
  std::optional<bounds> all;
  for (const isl::basic_set &piece : pieces_of (isl_set_remove_divs (line)))
    if (const auto own = bounds_of (symbols, piece); !own)
      symbols.fail ();
    else if (!all)
      all = own;
    else
      all = { index_expr::binary (op::min, all->low, own->low),
              index_expr::binary (op::max, all->high, own->high) };
  return all.value_or (bounds{});
}

/* Lays out the box around USES, and returns how many cells it has.  */
index_expr
lay_out_box (lane_home &home, const std::vector<use> &uses,
             const lanes_step &strips, const ast_context &where)
{
  const isl::set cells = cells_through (uses, is_any);
  const unsigned rank = uses.front ().place->target->rank;
  home.lows.assign (rank, {});
  home.pitches.assign (rank, {});
  std::vector<bounds> sides;
  for (unsigned d = rank; d-- > 0;)
    if (!picks_lane (uses.front (), d, strips, where))
      {
        home.pitches[d]
            = points_in (sides, most_buffer_cells, most_buffer_cells);
        sides.push_back (range_of (cells, d, *where.symbols));
        home.lows[d] = sides.back ().low;
      }
  return points_in (sides, most_buffer_cells, most_buffer_cells);
}

} // namespace

bool
plan_copies (lanes_step &strips, const group &body, const ast_context &where)
{
  for (unsigned a = 0; a < strips.homes.size (); a++)
    {
      lane_home &home = strips.homes[a];
      const std::vector<use> uses = uses_of (where.symbols->model (), body,
                                             where.symbols->model ().arrays[a]);
      if (uses.empty ())
        home = {};
      else if (home.is_private && !privatize (home, body, uses, where))
        return false;
      else if (home.where == lane_home::place::parts)
        for (const use &one : uses)
          if (one.is_store)
            append (home.copy_out, visit_total (one, where));
    }
  return true;
}

void
transpose_arrays (lanes_step &strips, const group &body,
                  const ast_context &where)
{
  for (unsigned a = 0; a < strips.homes.size (); a++)
    {
      lane_home &home = strips.homes[a];
      const array &target = where.symbols->model ().arrays[a];
      const std::vector<use> uses
          = uses_of (where.symbols->model (), body, target);
      if (uses.empty () || target.kind != storage::memory
          || target.element->bytes > 8
          || home.where != lane_home::place::unmoved
          || !has_slice_for_each_lane (uses, strips, where)
          || !gains_from_buffer (uses, strips, where))
        continue;
      const isl::set all = without_gaps (cells_through (uses, is_any), where),
                     stored
                     = without_gaps (cells_through (uses, is_store), where);
      if (!all || !stored || !covers (uses, is_certain, is_any, where))
        continue;
      home.where = lane_home::place::buffer;
      home.stores_only_changes
          = !covers (uses, is_certain_store, is_store, where);
      if (!std::all_of (uses.begin (), uses.end (), is_certain_store))
        home.copy_in = visit_cells (all, uses.front (), where);
      home.copy_out = visit_cells (stored, uses.front (), where);
    }
}

/* The loops of the body find those cells without any help from isl.  */
void
plan_last_values (lanes_step &strips)
{
  for (unsigned a = 0; a < strips.homes.size (); a++)
    if (strips.homes[a].is_private)
      strips.homes[a].copy_out = stores_to (a, strips.rest);
}

/* Sizes with the most factors of two come first, so that every vector is
   aligned: 8 bytes go before the 12 of a long double.  */
index_expr
lay_out_buffers (lanes_step &strips, const group &body,
                 const ast_context &where)
{
  const std::vector<array> &arrays = where.symbols->model ().arrays;
  std::vector<unsigned> order (arrays.size ());
  std::iota (order.begin (), order.end (), 0);
  auto alignment = [&] (unsigned a) {
    return arrays[a].element->bytes & -arrays[a].element->bytes;
  };
  std::stable_sort (order.begin (), order.end (), [&] (unsigned a, unsigned b) {
    return alignment (a) > alignment (b);
  });
  index_expr total;
  for (unsigned a : order)
    {
      lane_home &home = strips.homes[a];
      index_expr cells = index_expr::constant (home.jammed_cells);
      if (home.where == lane_home::place::buffer)
        cells = lay_out_box (home,
                             uses_of (where.symbols->model (), body, arrays[a]),
                             strips, where);
      else if (home.jammed_cells == 0)
        continue;
      home.start = total;
      total = total + cells * arrays[a].element->bytes;
    }
  return total;
}

} // namespace peepx::loops
