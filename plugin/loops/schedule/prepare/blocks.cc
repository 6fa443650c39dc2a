/* Undoes blocking and unrolling that the author did by hand.

     for (kk = 0; kk < n; kk += 32)              for (i...)
       for (i...)                                  for (k = 0; k < n; k++)
         for (k = kk; k < min (kk + 32, n); k++)     for (j = 0; j < m - m % 2;
           for (j = 0; j + 1 < m; j += 2) {               j++)
             c[i][j] += a[i][k] * b[k][j];             c[i][j] += a[i][k]
             c[i][j + 1] += a[i][k] * b[k][j + 1];                * b[k][j];
           }

   Those blocks were cut for another machine, and are too small for register
   tiles.  A loop over blocks can go if an inner counter tells which block it is
   in, and if the order without it keeps every dependence.  Unrolled copies are
   first shown as a short inner loop, which makes them a block like any other.
 */

#include "loops/schedule/prepare/prepare.h"

#include "loops/schedule/analysis/dependences.h"
#include "loops/schedule/contractions/contraction.h"

namespace peepx::loops
{
namespace
{

/* A nest with fewer loops has no tile left once one of them is gone.  */
constexpr unsigned shallowest = 4;

isl::aff
subscript_at (const reference &place, unsigned position)
{
  return isl_multi_aff_get_at (place.subscripts.get (), position);
}

bool
involves (const isl::aff &function, unsigned first, unsigned count = 1)
{
  return isl_aff_involves_dims (function.get (), isl_dim_in, first, count)
         != isl_bool_false;
}

bool
is_in_loop (const poly_stmt &stmt, unsigned level, unsigned loop)
{
  return stmt.depth () > level && stmt.loops[level] == loop;
}

/* The subscripts of STMT in memory, and its counters.  */
std::vector<isl::aff>
functions_of (const poly_stmt &stmt)
{
  std::vector<isl::aff> all = stmt.counters;
  for (const reference *place : stmt.references ())
    for (unsigned p = 0; place->is_in_memory () && p < place->target->rank; p++)
      all.push_back (subscript_at (*place, p));
  return all;
}

/* Turns [p][q] into [0][RATIO * p + q] in all the references to TARGET.  */
void
fold_subscript (group &stmts, const array *target, unsigned position,
                std::int64_t ratio)
{
  for (poly_stmt &stmt : stmts)
    for (reference *place : stmt.references ())
      if (place->target == target)
        {
          const isl::aff outer = subscript_at (*place, position);
          isl_ctx *ctx = isl_aff_get_ctx (outer.get ());
          isl_aff *sum = isl_aff_add (
              isl_aff_scale_val (outer.copy (),
                                 isl_val_int_from_si (ctx, ratio)),
              subscript_at (*place, position + 1).release ());
          isl_multi_aff *folded = isl_multi_aff_set_at (
              place->subscripts.release (), position + 1, sum);
          place->subscripts = isl_multi_aff_set_at (
              folded, position, isl_aff_sub (outer.copy (), outer.copy ()));
        }
}

/* The model may show c[32 * jj + j] as c[jj][j], in rows of 32.  This takes
   that back where dimension LEVEL of statement AT is such a jj.  */
void
fold_blocks_of_arrays (group &stmts, std::size_t at, unsigned level)
{
  for (const reference *place : stmts[at].references ())
    for (unsigned p = 0; place->is_in_memory () && p + 1 < place->target->rank;
         p++)
      {
        const auto outer = place->target->strides[p],
                   inner = place->target->strides[p + 1];
        if (outer && inner > 0 && *outer % *inner == 0
            && involves (subscript_at (*place, p), level))
          fold_subscript (stmts, place->target, p, *outer / *inner);
      }
}

/* Dimension INNER has gained SIZE for each block.  */
struct recount
{
  unsigned inner = 0;
  std::int64_t size = 0;
};

/* Changes a counter of STMT from its place in a block of dimension LEVEL to its
   place in the whole.  Nothing if some subscript would still need the block. */
std::optional<recount>
count_across_blocks (poly_stmt &stmt, unsigned level)
{
  const std::vector<isl::aff> functions = functions_of (stmt);
  auto moved = std::find_if (functions.begin (), functions.end (),
                             [&] (auto &one) { return involves (one, level); });
  if (moved == functions.end ())
    return recount ();
  for (unsigned inner = level + 1; inner < stmt.depth (); inner++)
    {
      if (!involves (*moved, inner))
        continue;
      const isl::val size
          = isl_val_div (coefficient (*moved, level).release (),
                         coefficient (*moved, inner).release ());
      auto agrees = [&] (const isl::aff &one) {
        const isl::val scaled
            = isl_val_mul (size.copy (), coefficient (one, inner).release ());
        return isl_aff_dim (one.get (), isl_dim_div) == 0
               && isl_val_eq (coefficient (one, level).get (), scaled.get ())
                      == isl_bool_true;
      };
      if (isl_val_is_int (size.get ()) != isl_bool_true
          || isl_val_cmp_si (size.get (), 2) < 0
          || !std::all_of (functions.begin (), functions.end (), agrees))
        continue;
      stmt.change_coordinates (isl_multi_aff_set_at (
          isl_multi_aff_identity_on_domain_space (
              isl_set_get_space (stmt.domain.get ())),
          inner,
          isl_aff_set_coefficient_val (stmt.coordinate (inner).release (),
                                       isl_dim_in, level,
                                       isl_val_neg (size.copy ()))));
      return recount{ inner, isl_val_get_num_si (size.get ()) };
    }
  return std::nullopt;
}

/* Whether the statements INSIDE still run in their old order after CHANGES: all
   those in one loop must count it alike.  */
bool
keeps_order (const group &inside, const std::vector<recount> &changes)
{
  for (std::size_t a = 0; a < inside.size (); a++)
    for (std::size_t b = 0; b < inside.size (); b++)
      if (const auto [inner, size] = changes[a];
          size != 0 && inner < common_loops (inside[a], inside[b])
          && (changes[b].inner != inner || changes[b].size != size))
        return false;
  return true;
}

/* Whether the first COUNT dimensions of STMT, less LEVEL, tell that one.  */
bool
is_implied (const poly_stmt &stmt, unsigned level, unsigned count)
{
  isl_map *others = isl_map_project_out (
      isl_set_identity (isl_set_project_out (stmt.domain.copy (), isl_dim_set,
                                             count, stmt.depth () - count)),
      isl_dim_out, level, 1);
  return isl_map_is_injective (isl::map (others).get ()) == isl_bool_true;
}

/* The same for all of STMT, and for the cells of the scalars that it uses.  */
bool
knows_its_block (const poly_stmt &stmt, unsigned level)
{
  for (const reference *place : stmt.references ())
    if (!place->is_in_memory () && place->moves_with (level))
      {
        unsigned rank = stmt.depth ();
        while (!place->moves_with (rank - 1))
          rank--;
        if (!is_implied (stmt, level, rank))
          return false;
      }
  return is_implied (stmt, level, stmt.depth ());
}

/* DOMAIN without dimension LEVEL, or null if that takes a division of a
   counter.  Where the last block is always full, the bound divides a size.  */
isl::set
without_dimension (const isl::set &domain, unsigned level)
{
  const isl::set exact
      = isl_set_project_out (domain.copy (), isl_dim_set, level, 1);
  isl::set hull = isl_set_coalesce (
      isl_set_remove_divs (isl_set_coalesce (exact.copy ())));
  for (int d = isl_set_dim (hull.get (), isl_dim_set);
       d-- > int (level) && !isl::is_subset (hull, exact);)
    {
      isl::pw_aff last
          = isl_pw_aff_coalesce (isl_set_dim_max (exact.copy (), d));
      if (isl_pw_aff_n_piece (last.get ()) != 1)
        continue;
      last = isl_pw_aff_insert_domain (last.release (),
                                       isl_set_get_space (hull.get ()));
      isl_pw_aff *counter = isl_pw_aff_var_on_domain (
          isl_local_space_from_space (isl_set_get_space (hull.get ())),
          isl_dim_set, d);
      const isl::set below = isl_pw_aff_le_set (counter, last.release ());
      if (!isl::is_subset (hull, below))
        hull = isl_set_intersect (hull.release (), below.copy ());
    }
  return isl::is_subset (hull, exact) && inequalities_of (hull) ? hull
                                                                : isl::set ();
}

/* Whether the statements INSIDE a loop at LEVEL can do without it.  Their
   counters run across the blocks, which did not change their order.  */
bool
keeps_dependences (const group &inside, unsigned level)
{
  const dependence_graph graph = find_dependences (inside);
  for (const auto &[from, to, pairs] : graph.dependences)
    {
      isl::map undecided = pairs;
      for (unsigned d = 0; d < common_loops (inside[from], inside[to]); d++)
        if (d != level)
          {
            if (!isl::is_empty (isl::map (isl_map_order_gt (
                    undecided.copy (), isl_dim_in, d, isl_dim_out, d))))
              return false;
            undecided = isl_map_equate (undecided.release (), isl_dim_in, d,
                                        isl_dim_out, d);
          }
      if (from >= to && !isl::is_empty (undecided))
        return false;
    }
  return true;
}

/* Drops dimension LEVEL of STMT, on which nothing in memory depends.  */
bool
drop_dimension (poly_stmt &stmt, unsigned level)
{
  const isl::set domain = without_dimension (stmt.domain, level);
  stmt.fix (level, isl_aff_zero_on_domain_space (isl_space_params (
                       isl_set_get_space (stmt.domain.get ()))));
  stmt.domain = domain;
  return bool (domain);
}

/* STMTS without the loop at LEVEL round statement AT, if it runs over blocks.
 */
std::optional<group>
without_loop (group stmts, std::size_t at, unsigned level)
{
  const unsigned loop = stmts[at].loops[level];
  fold_blocks_of_arrays (stmts, at, level);
  group inside;
  std::vector<recount> changes;
  for (poly_stmt &stmt : stmts)
    if (is_in_loop (stmt, level, loop))
      {
        const std::optional<recount> change = count_across_blocks (stmt, level);
        if (!change)
          return std::nullopt;
        changes.push_back (*change);
        inside.push_back (stmt);
      }
  for (const poly_stmt &stmt : inside)
    if (stmt.depth () == level + 1 || !knows_its_block (stmt, level))
      return std::nullopt;
  if (!keeps_order (inside, changes) || !keeps_dependences (inside, level))
    return std::nullopt;
  for (poly_stmt &stmt : stmts)
    if (is_in_loop (stmt, level, loop) && !drop_dimension (stmt, level))
      return std::nullopt;
  return stmts;
}

bool
is_sum (const poly_stmt &stmt)
{
  return !reduction_dimensions (stmt, stmt.depth ()).empty ();
}

/* Takes away the loops over blocks round statement AT, from the inside out.  */
bool
merge_blocks (group &stmts, std::size_t at)
{
  bool any = false;
  for (unsigned level = stmts[at].depth () - 1;
       stmts[at].depth () >= shallowest && level-- > 0;)
    if (std::optional<group> merged = without_loop (stmts, at, level))
      {
        stmts = std::move (*merged);
        any = true;
      }
  return any;
}

/* STMT in a new innermost loop of COUNT iterations, from one of which to the
   next its subscripts change as they do from STMT to NEXT.  */
poly_stmt
rolled (poly_stmt stmt, const poly_stmt &next, unsigned count, unsigned loop)
{
  const unsigned inner = stmt.depth ();
  const poly_stmt first = stmt;
  isl_multi_aff *old = isl_multi_aff_identity_on_domain_space (
      isl_set_get_space (stmt.domain.get ()));
  stmt.change_coordinates (isl_multi_aff_add_dims (old, isl_dim_in, 1));
  stmt.domain = isl_set_upper_bound_si (
      isl_set_lower_bound_si (stmt.domain.release (), isl_dim_set, inner, 0),
      isl_dim_set, inner, count - 1);
  stmt.loops.push_back (loop);
  stmt.own_depth++;
  const auto from = first.references (), to = next.references ();
  const std::vector<reference *> places = stmt.references ();
  for (std::size_t r = 0; r < places.size (); r++)
    for (unsigned p = 0; p < places[r]->target->rank; p++)
      {
        isl_val *change = isl_val_sub (
            isl_aff_get_constant_val (subscript_at (*to[r], p).get ()),
            isl_aff_get_constant_val (subscript_at (*from[r], p).get ()));
        isl_aff *moving = isl_aff_set_coefficient_val (
            subscript_at (*places[r], p).release (), isl_dim_in, inner, change);
        places[r]->subscripts = isl_multi_aff_set_at (
            places[r]->subscripts.release (), p, moving);
      }
  return stmt;
}

/* Whether A and B do the same to the same arrays in memory.  */
bool
are_alike (const poly_stmt &a, const poly_stmt &b)
{
  const auto in_a = a.references (), in_b = b.references ();
  return a.loops == b.loops && a.value == b.value && a.guard == b.guard
         && a.counters.empty ()
         && std::equal (a.nodes.begin (), a.nodes.end (), b.nodes.begin (),
                        b.nodes.end (),
                        [] (const node &x, const node &y) {
                          return x.kind == y.kind && x.type == y.type
                                 && x.index == y.index && x.code == y.code
                                 && x.operands == y.operands;
                        })
         && std::equal (in_a.begin (), in_a.end (), in_b.begin (), in_b.end (),
                        [] (const reference *x, const reference *y) {
                          return x->target == y->target && x->is_in_memory ();
                        })
         && isl_set_is_equal (a.domain.get (), b.domain.get ())
                == isl_bool_true;
}

/* Whether COPY is iteration NUMBER of the innermost loop of WHOLE.  */
bool
is_iteration (poly_stmt whole, const poly_stmt &copy, unsigned number)
{
  isl_space *space = isl_space_params (isl_set_get_space (whole.domain.get ()));
  whole.fix (
      whole.depth () - 1,
      isl_aff_add_constant_si (isl_aff_zero_on_domain_space (space), number));
  const auto ours = std::as_const (whole).references (),
             theirs = copy.references ();
  return std::equal (ours.begin (), ours.end (), theirs.begin (),
                     [] (const reference *x, const reference *y) {
                       return x->is_same_cell (*y);
                     });
}

/* STMTS with the copies of statement AT that follow it as one, in LOOP.  */
std::optional<group>
with_copies_rolled (const group &stmts, std::size_t at, unsigned loop)
{
  std::size_t count = 1;
  while (at + count < stmts.size () && are_alike (stmts[at], stmts[at + count]))
    count++;
  if (count == 1)
    return std::nullopt;
  const poly_stmt whole = rolled (stmts[at], stmts[at + 1], count, loop);
  for (std::size_t copy = 1; copy < count; copy++)
    if (!is_iteration (whole, stmts[at + copy], copy))
      return std::nullopt;
  group fewer = stmts;
  fewer.erase (fewer.begin () + at + 1, fewer.begin () + at + count);
  fewer[at] = whole;
  return fewer;
}

} // namespace

bool
undo_blocking (group &stmts, unsigned &unused_loop)
{
  bool any = false;
  for (std::size_t at = 0; at < stmts.size (); at++)
    {
      if (stmts[at].depth () + 1 < shallowest || !is_sum (stmts[at]))
        continue;
      if (std::optional<group> fewer
          = with_copies_rolled (stmts, at, unused_loop++);
          fewer && merge_blocks (*fewer, at))
        {
          stmts = std::move (*fewer);
          any = true;
        }
      else
        any |= merge_blocks (stmts, at);
    }
  return any;
}

} // namespace peepx::loops
