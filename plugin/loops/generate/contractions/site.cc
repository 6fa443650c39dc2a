#include "loops/generate/contractions/site.h"

namespace peepx::loops
{

index_point
origin_of (const index_box &box)
{
  index_point origin;
  for (const index_range &side : box)
    origin.push_back (side.first);
  return origin;
}

void
contraction_site::bind (const std::vector<axis> &axes,
                        const index_point &values)
{
  for (std::size_t at = 0; at < axes.size (); at++)
    bind (axes[at].coordinate, values[at]);
}

index_range
contraction_site::range_of (const axis &one)
{
  return { context.index (one.low), context.index (one.high) };
}

index_box
contraction_site::box_of (const std::vector<axis> &axes)
{
  index_box box;
  for (const axis &one : axes)
    box.push_back (range_of (one));
  return box;
}

tree
contraction_site::length (const index_range &range)
{
  return out.sum (out.difference (range.last, range.first), 1);
}

tree
contraction_site::volume (const index_box &box)
{
  tree points = index_constant (1);
  for (const index_range &side : box)
    points = out.arithmetic (
        MULT_EXPR, points,
        out.arithmetic (MAX_EXPR, length (side), index_constant (0)));
  return points;
}

tree
contraction_site::has_points (const index_box &box)
{
  tree all = boolean_true_node;
  for (const index_range &side : box)
    all = out.both (all, out.compare (LE_EXPR, side.first, side.last));
  return all;
}

tree
contraction_site::position_in (const index_box &whole)
{
  tree position = index_constant (0);
  for (std::size_t at = 0; at < whole.size (); at++)
    {
      tree before = out.arithmetic (MULT_EXPR, position, length (whole[at]));
      tree term = context.known.symbols[tile.terms[at].coordinate];
      position = out.sum (before, out.difference (term, whole[at].first));
    }
  return position;
}

std::vector<unsigned>
contraction_site::reads_for (unsigned n,
                             const std::vector<unsigned> &packed) const
{
  std::set<unsigned> needed = { n };
  std::vector<unsigned> reads;
  for (unsigned at = n + 1; at-- > 0;)
    {
      const node &one = update.nodes[at];
      if (!needed.count (at) || std::count (packed.begin (), packed.end (), at))
        continue;
      needed.insert (one.operands.begin (), one.operands.end ());
      if (one.kind == node_kind::read && !(tile.variations[at] & by_sum))
        reads.push_back (at);
    }
  return reads;
}

tree
contraction_site::address_of (unsigned n)
{
  return out.convert (sizetype,
                      context.address (update.reads[update.nodes[n].index]));
}

/* In in[x + u][z], the cell after the last z is the first of the next u, unless
   rows are padded.  Then z can simply run on, and one long loop does the work
   of several short ones.  The cells exist, so their number cannot overflow.  */
void
contraction_site::join_inner_terms (index_box &window,
                                    const std::vector<unsigned> &reads)
{
  index_range &inner = window.back (), &outer = window[window.size () - 2];
  index_point past_the_end = origin_of (window), next_row = past_the_end;
  past_the_end.back () = out.sum (inner.last, 1);
  next_row[window.size () - 2] = out.sum (outer.first, 1);
  tree joins = has_points (window), moves = boolean_false_node;
  for (unsigned n : reads)
    if (tile.variations[n] & by_depth)
      {
        bind (tile.terms, origin_of (window));
        tree start = address_of (n);
        bind (tile.terms, past_the_end);
        tree end = address_of (n);
        bind (tile.terms, next_row);
        joins = out.both (joins, out.compare (EQ_EXPR, end, address_of (n)));
        moves = out.fold (BIT_IOR_EXPR, boolean_type_node, moves,
                          out.compare (NE_EXPR, start, end));
      }
  joins = out.both (joins, moves);
  tree rows = out.select (joins, length (outer), index_constant (1));
  inner.last = out.sum (
      inner.first,
      out.sum (out.arithmetic (MULT_EXPR, rows, length (inner)), -1));
  outer.last = out.select (joins, outer.first, outer.last);
}

void
contraction_site::each_term (index_box window,
                             const std::vector<unsigned> &reads, loop_kind kind,
                             const function_builder::body &body, unsigned lanes)
{
  if (tile.may_join_terms)
    join_inner_terms (window, reads);
  std::function<void (std::size_t)> inside = [&] (std::size_t level) {
    if (level == window.size ())
      return body ();
    const bool is_innermost = level + 1 == window.size ();
    out.count (
        window[level].first, window[level].last, index_constant (1),
        is_innermost ? kind : loop_kind::brief,
        [&] (tree term) {
          bind (tile.terms[level].coordinate, term);
          inside (level + 1);
        },
        {}, is_innermost ? lanes : 0);
  };
  inside (0);
}

} // namespace peepx::loops
