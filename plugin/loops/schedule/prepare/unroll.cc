/* Unrolls short inner loops, and joins the copies into one expression.

     s = 0;                              out[x] = 0 + w[0] * in[x]
     for (d = 0; d < 3; d++)                        + w[1] * in[x + 1]
       s += w[d] * in[x + d];                       + w[2] * in[x + 2];
     out[x] = s;  */

#include "loops/schedule/prepare/prepare.h"

#include "loops/schedule/contractions/layout.h"

namespace peepx::loops
{
namespace
{

/* Enough for a window of 7 by 7.  */
constexpr std::size_t most_unrolled_nodes = 320;

/* Whether B can take the value that A stores straight from A's expression.
   The store of A is then left out, so B must not read it under other
   subscripts, as b[i - 1] would read b[i].  */
bool
can_join (const poly_stmt &a, const poly_stmt &b)
{
  if (a.guard || b.guard || a.loops != b.loops
      || isl_set_is_equal (a.domain.get (), b.domain.get ()) != isl_bool_true)
    return false;
  return std::all_of (
      b.reads.begin (), b.reads.end (), [&] (const reference &read) {
        return read.target != a.write ().target
               || read.is_same_cell (a.write ())
               || isl_map_is_disjoint (b.touches (read).get (),
                                       a.touches (a.write ()).get ())
                      == isl_bool_true;
      });
}

/* The node of TO that does READ.  If there is none, COPY becomes one.  */
unsigned
read_node (poly_stmt &to, const reference &read, node copy)
{
  for (const node &known : to.nodes)
    if (known.kind == node_kind::read
        && to.reads[known.index].is_same_cell (read))
      return &known - to.nodes.data ();
  copy.index = to.reads.size ();
  to.reads.push_back (read);
  to.nodes.push_back (copy);
  return to.nodes.size () - 1;
}

/* A, then B, without the store of A.  */
poly_stmt
join (poly_stmt a, const poly_stmt &b)
{
  std::vector<unsigned> moved;
  for (node next : b.nodes)
    if (next.kind == node_kind::read)
      moved.push_back (b.reads[next.index].is_same_cell (a.write ())
                           ? a.value
                           : read_node (a, b.reads[next.index], next));
    else
      {
        for (unsigned &operand : next.operands)
          operand = moved[operand];
        if (next.kind == node_kind::iterator)
          {
            a.counters.push_back (b.counters[next.index]);
            next.index = a.counters.size () - 1;
          }
        moved.push_back (a.nodes.size ());
        a.nodes.push_back (next);
      }
  a.value = moved[b.value];
  a.writes = b.writes;
  return a;
}

/* Whether the store of statement AT is of use to the next statement alone.  */
bool
feeds_only_next (const group &stmts, std::size_t at)
{
  const reference &stored = stmts[at].write ();
  if (stored.is_same_cell (stmts[at + 1].write ()))
    return true;
  if (stored.target->kind != storage::temporary)
    return false;
  for (std::size_t other = 0; other < stmts.size (); other++)
    for (const reference &read : stmts[other].reads)
      if (other != at + 1 && read.target == stored.target)
        return false;
  return true;
}

/* Makes one statement of each run that passes a value along:

     t = a[i] * 2;  b[i] = t + 1;          b[i] = a[i] * 2 + 1;  */
void
join_neighbours (group &stmts)
{
  for (std::size_t at = 0; at + 1 < stmts.size ();)
    if (feeds_only_next (stmts, at) && can_join (stmts[at], stmts[at + 1]))
      {
        stmts[at] = join (stmts[at], stmts[at + 1]);
        stmts.erase (stmts.begin () + at + 1);
      }
    else
      at++;
}

/* Whether unrolling could leave WHOLE a call on constants.  GCC would fold it,
   and may round better than the library that the source calls.  */
bool
has_foldable_call (const poly_stmt &whole)
{
  std::vector<bool> is_known;
  for (const node &one : whole.nodes)
    {
      is_known.push_back (
          one.kind != node_kind::read && one.kind != node_kind::parameter
          && one.kind != node_kind::invariant
          && std::all_of (one.operands.begin (), one.operands.end (),
                          [&] (unsigned n) { return is_known[n]; }));
      if (one.kind == node_kind::call && is_known.back ())
        return true;
    }
  return false;
}

/* The iterations of the innermost loop of WHOLE as one statement, if that loop
   is short and they all update one cell.  */
std::optional<poly_stmt>
unrolled (const poly_stmt &whole)
{
  unsigned inner = whole.depth () - 1;
  auto trips = constant_extent (whole.domain, inner);
  if (!trips || *trips > longest_unrolled_loop
      || whole.write ().moves_with (inner)
      || *trips * whole.nodes.size () > most_unrolled_nodes
      || has_foldable_call (whole))
    return std::nullopt;

  isl::aff value = isl_aff_val_on_domain_space (
      isl_space_params (isl_set_get_space (whole.domain.get ())),
      isl_set_dim_min_val (whole.domain.copy (), inner));
  group copies (*trips, whole);
  for (poly_stmt &copy : copies)
    {
      copy.fix (inner, value);
      value = isl_aff_add_constant_si (value.release (), 1);
    }
  join_neighbours (copies);
  if (copies.size () != 1)
    return std::nullopt;
  return copies.front ();
}

/* The copies of ONE would otherwise have to alternate with those of its
   neighbour.  */
bool
is_alone_in_its_loop (const group &stmts, const poly_stmt &one)
{
  return std::none_of (
      stmts.begin (), stmts.end (), [&] (const poly_stmt &other) {
        return &other != &one && common_loops (one, other) == one.depth ();
      });
}

} // namespace

bool
unroll_short_loops (const environment &env, group &stmts)
{
  bool any = false;
  /* Once the inner loop of a window is gone, the next may go too.  */
  for (bool changed = true; changed; any |= changed)
    {
      changed = false;
      join_neighbours (stmts);
      for (poly_stmt &stmt : stmts)
        if (stmt.depth () > 1 && is_alone_in_its_loop (stmts, stmt))
          if (auto flat = unrolled (stmt); flat && !is_tiled_whole (env, stmt))
            {
              stmt = *flat;
              changed = true;
            }
    }
  return any;
}

} // namespace peepx::loops
