#include "loops/schedule/contractions/layout.h"

#include "loops/schedule/contractions/products.h"
#include "loops/schedule/registers/kernel.h"

#include <map>
#include <set>

namespace peepx::loops
{
namespace
{

/* Each costs a comparison and an address for every row of a tile.  */
constexpr std::size_t most_row_dimensions = 3;

bool
is_operand (const contraction &whole, const reference &read)
{
  return !read.is_same_cell (whole.update.write ());
}

std::vector<unsigned>
variations_of (const contraction &whole, const contraction_layout &layout)
{
  const poly_stmt &update = whole.update;
  std::vector<unsigned> all;
  for (const node &one : update.nodes)
    {
      unsigned bits = 0;
      auto note = [&] (const std::vector<unsigned> &dimensions, unsigned bit) {
        for (unsigned d : dimensions)
          if (update.reads[one.index].moves_with (d))
            bits |= bit;
      };
      if (one.kind == node_kind::read)
        {
          note (layout.rows, by_row);
          note ({ layout.lane }, by_lane);
          note (whole.terms, by_depth);
          if (!is_operand (whole, update.reads[one.index]))
            bits = by_row | by_lane | by_sum;
        }
      for (unsigned operand : one.operands)
        bits |= all[operand];
      all.push_back (bits);
    }
  return all;
}

/* Whether vectors of WIDTH lanes can compute the nodes that vary in all the
   WANTED ways.  A mask cannot be broadcast or packed for them.  */
bool
has_vector_forms (const machine &target, const poly_stmt &update,
                  const contraction_layout &layout, unsigned wanted,
                  unsigned width)
{
  auto is_wanted
      = [&] (unsigned n) { return (layout.variations[n] & wanted) == wanted; };
  for (unsigned n = 0; width > 1 && n < update.nodes.size (); n++)
    {
      const node &one = update.nodes[n];
      if (!is_wanted (n))
        continue;
      if (one.kind == node_kind::read)
        {
          if (!(layout.variations[n] & by_sum)
              && !update.reads[one.index].is_contiguous_along (layout.lane))
            return false;
          continue;
        }
      const scalar_type &sum = update.write ().type ();
      if (!target.has_vector_form (one, update.nodes, width, sum)
          && !(widens_a_read (update.nodes, n)
               && !(layout.variations[n] & by_sum)
               && one.type->bytes <= sum.bytes
               && target.has_widening_load (
                   *one.type, *update.nodes[one.operands[0]].type, width)))
        return false;
      for (unsigned operand : one.operands)
        if (!is_wanted (operand)
            && update.nodes[operand].type->kind == type_kind::boolean)
          return false;
    }
  return true;
}

/* The widths for the sums of UPDATE, widest first and down to 1.  */
std::vector<unsigned>
widths_for (const machine &target, const poly_stmt &update)
{
  std::vector<unsigned> widths = target.vector_widths (update.write ().type ());
  widths.push_back (1);
  return widths;
}

/* Whether only the borders cut the window short along DIMENSION.  In a triangle
   each value has a window of its own, and would get a tile of its own.  */
bool
has_common_window (const contraction &whole, unsigned dimension)
{
  for (unsigned term : whole.terms)
    for (const limit &moving : whole.limits[term])
      if (moving.moved_by == dimension
          && std::none_of (whole.limits[term].begin (),
                           whole.limits[term].end (), [&] (const limit &one) {
                             return !one.moved_by
                                    && one.is_lower == moving.is_lower;
                           }))
        return false;
  return true;
}

/* Whether one panel can hold just the terms that some row has.  They must be a
   box, and be bounded whatever the cell.  See tile.cc for the gaps that a
   stride can leave.  */
bool
has_packable_window (const contraction &whole, unsigned lane)
{
  std::set<unsigned> movers;
  for (unsigned term : whole.terms)
    {
      /* By whether they move, and whether they are lower.  */
      unsigned count[2][2] = {};
      for (const limit &one : whole.limits[term])
        count[one.moved_by.has_value ()][one.is_lower]++;
      const std::optional<unsigned> mover = whole.mover_of (term);
      if (!count[0][0] || !count[0][1] || count[1][0] > 1 || count[1][1] > 1
          || mover == lane || (mover && !movers.insert (*mover).second))
        return false;
    }
  return true;
}

/* Makes LAYOUT one for an integer product, if that saves work in the kernel.
   Such a tile stores even a cell that has no term.  */
bool
pack_both (const machine &target, const contraction &whole,
           contraction_layout &layout, unsigned width)
{
  const poly_stmt &update = whole.update;
  const auto product = find_product (target, update, layout.variations, width);
  if (!product || width == 1
      || (whole.before.empty ()
          && std::any_of (layout.rows.begin (), layout.rows.end (),
                          [&] (unsigned d) { return whole.moves_window (d); }))
      || update.nodes[product->row.whole].operands.empty ())
    return false;
  layout.source = operand_source::both_panels;
  layout.product = product;
  const unsigned registers
      = target.register_count (update.write ().type (), width);
  const unsigned vectors = registers >= 30 && width <= 4 ? 4 : 2;
  layout.shape = { std::clamp ((registers - vectors - 2) / vectors, 2U, 6U),
                   vectors, width };
  layout.term_bytes
      = layout.shape.lanes () * product->instruction.operand_bytes;
  return true;
}

/* Makes LAYOUT one with a panel for what all its rows share.  */
bool
pack_lanes (const machine &target, const poly_stmt &update,
            contraction_layout &layout, unsigned width)
{
  if (!has_vector_forms (target, update, layout, by_row | by_lane, width))
    return false;
  std::set<unsigned> packed;
  unsigned widest = 0;
  for (unsigned n = 0; n < update.nodes.size (); n++)
    for (unsigned operand : update.nodes[n].operands)
      if (is_per_cell (layout.variations[n])
          && (layout.variations[operand] & (by_row | by_lane)) == by_lane)
        {
          packed.insert (operand);
          widest = std::max (widest, update.nodes[operand].type->bytes);
        }
  layout.source = operand_source::lane_panel;
  kernel same;
  same.variations = layout.variations;
  same.packed = layout.packed = { packed.begin (), packed.end () };
  layout.shape = shape_for (target, update, same, width);
  layout.term_bytes = widest * packed.size () * layout.shape.lanes ();
  return !packed.empty ();
}

/* The rows are the dimensions along which nothing moves that the lanes move. */
std::optional<contraction_layout>
with_panels (const environment &env, const contraction &whole, unsigned lane)
{
  const std::vector<reference> &reads = whole.update.reads;
  contraction_layout layout{ {}, lane };
  for (unsigned d : whole.free)
    if (d != lane
        && std::none_of (reads.begin (), reads.end (), [&] (auto &read) {
             return is_operand (whole, read) && read.moves_with (lane)
                    && read.moves_with (d);
           }))
      layout.rows.push_back (d);
  if (layout.rows.size () > most_row_dimensions)
    layout.rows.erase (layout.rows.begin (),
                       layout.rows.end () - most_row_dimensions);
  if (layout.rows.empty () || !has_packable_window (whole, lane))
    return std::nullopt;
  layout.variations = variations_of (whole, layout);
  constexpr int fewest_terms = 32;
  for (unsigned width : widths_for (env.target, whole.update))
    if (pack_both (env.target, whole, layout, width)
        || pack_lanes (env.target, whole.update, layout, width))
      {
        /* Scalars are loaded as cheaply from where they are.  */
        if (width == 1 || most_terms (env, layout) < fewest_terms)
          break;
        return layout;
      }
  return std::nullopt;
}

/* Whether GCC can vectorize the innermost loop over terms.  */
bool
has_vector_terms (const machine &target, const contraction &whole)
{
  const poly_stmt &update = whole.update;
  const unsigned inner = whole.terms.back ();
  return !target.vector_widths (update.write ().type ()).empty ()
         && (!update.write ().type ().is_floating ()
             || update.rules.may_reassociate)
         && constant_extent (update.domain, inner).value_or (16) >= 16
         && std::all_of (update.reads.begin (), update.reads.end (),
                         [&] (const reference &read) {
                           return !read.moves_with (inner)
                                  || read.is_contiguous_along (inner);
                         });
}

/* Each row and each lane takes a register for its value, and one for its
   address.  */
tile_shape
scalar_shape (const machine &target, const scalar_type &sum,
              const contraction_layout &layout)
{
  const unsigned registers = target.register_count (
      sum, layout.has_vector_terms ? target.vector_widths (sum).front () : 1);
  if (layout.rows.empty ())
    return { 1, 4, 1 };
  return { 2, registers >= 15 ? 4U : 2U, 1 };
}

/* Without buffers the stage is on a stack that may be very small.  */
tile_shape
vector_shape (const environment &env, const contraction &whole,
              const contraction_layout &layout, unsigned width)
{
  const scalar_type &sum = whole.update.write ().type ();
  const std::int64_t lanes
      = constant_extent (whole.cells, layout.lane).value_or (4 * width);
  const unsigned wanted = layout.rows.empty ()               ? 4
                          : whole.moves_window (layout.lane) ? 1
                                                             : 2;
  const unsigned vectors = std::clamp<std::int64_t> (lanes / width, 1, wanted);
  const unsigned stage_bytes = env.buffer_bytes ? 512 : 128;
  const unsigned sums
      = std::min (env.target.register_count (sum, width) - vectors - 2,
                  stage_bytes / (width * sum.bytes));
  return { layout.rows.empty () ? 1 : std::clamp (sums / vectors, 1U, 6U),
           vectors, width };
}

std::optional<contraction_layout>
in_place (const environment &env, const contraction &whole,
          contraction_layout layout, unsigned width)
{
  const poly_stmt &update = whole.update;
  layout.variations = variations_of (whole, layout);
  if (width > 1)
    {
      if (!has_vector_forms (env.target, update, layout, by_lane, width)
          || constant_extent (whole.cells, layout.lane).value_or (width)
                 < width)
        return std::nullopt;
      layout.shape = vector_shape (env, whole, layout, width);
      return layout;
    }
  layout.has_vector_terms = has_vector_terms (env.target, whole);
  /* The source lets GCC vectorize a sum that we could not.  */
  if (update.is_simd && !layout.has_vector_terms)
    return std::nullopt;
  layout.shape = scalar_shape (env.target, update.write ().type (), layout);
  return layout;
}

/* The instructions of a tile for one term.  */
double
instructions_a_term (const contraction_layout &layout)
{
  const tile_shape &shape = layout.shape;
  if (layout.product)
    return (shape.rows + shape.vectors + 2.0 * shape.rows * shape.vectors)
           * layout.product->instruction.operand_bytes / 4;
  double count = 2.0 + layout.packed.size () * shape.vectors;
  for (unsigned bits : layout.variations)
    if ((bits & by_depth)
        && (layout.packed.empty () || (bits & by_row) || !(bits & by_lane)))
      count += (bits & by_row ? shape.rows : 1)
               * (bits & by_lane ? shape.vectors : 1);
  return count;
}

/* Whether the lanes take each term from another line of the cache.  */
bool
walks_down_columns (const contraction &whole, const contraction_layout &layout)
{
  return std::any_of (whole.update.reads.begin (), whole.update.reads.end (),
                      [&] (const reference &read) {
                        return read.moves_with (layout.lane)
                               && read.jumps_along (whole.terms.back ());
                      });
}

/* Roughly the instructions for each instance, at common sizes.  This only
   spares the cost model the hopeless layouts.  */
double
rough_price (const environment &env, const contraction &whole,
             const contraction_layout &layout)
{
  auto points = [&] (const std::vector<unsigned> &dimensions, double usual) {
    double all = 1;
    for (unsigned d : dimensions)
      all *= constant_extent (whole.update.domain, d).value_or (usual);
    return all;
  };
  auto padding = [] (double count, unsigned unit) {
    return next_multiple (count, unit) / count;
  };
  const tile_shape &shape = layout.shape;
  const double rows = points (layout.rows, 48),
               lanes = points ({ layout.lane }, 64);
  double price = instructions_a_term (layout) / (shape.rows * shape.lanes ())
                 * padding (rows, shape.rows) * padding (lanes, shape.lanes ());
  if (layout.has_vector_terms)
    price
        *= 1.5
           / env.target.vector_widths (whole.update.write ().type ()).front ();
  if (layout.source != operand_source::in_place)
    price += 5 / rows;
  else if (env.target.last_cache_bytes && walks_down_columns (whole, layout))
    price *= 2;
  if (shape.width > 1 && whole.moves_window (layout.lane))
    price += 16 / lanes;
  const poly_stmt &last
      = whole.after.empty () ? whole.update : whole.after.back ();
  if (!last.write ().is_contiguous_along (layout.lane))
    price += 5 / points (whole.terms, whole.terms.size () > 1 ? 6 : 64);
  return price;
}

std::vector<contraction_layout>
layouts_with_lanes (const environment &env, const contraction &whole,
                    unsigned lane)
{
  std::vector<contraction_layout> all;
  if (!has_common_window (whole, lane))
    return all;
  if (auto packed = with_panels (env, whole, lane))
    all.push_back (std::move (*packed));
  for (auto row = whole.free.rbegin (); row != whole.free.rend (); ++row)
    {
      contraction_layout bare{ {}, lane };
      if (!has_common_window (whole, *row))
        continue;
      if (*row != lane)
        bare.rows = { *row };
      else if (whole.free.size () > 1)
        continue;
      for (unsigned width : widths_for (env.target, whole.update))
        if (auto layout = in_place (env, whole, bare, width))
          all.push_back (std::move (*layout));
    }
  return all;
}

} // namespace

std::int64_t
lane_panel_bytes (const contraction_layout &layout, std::int64_t terms)
{
  if (!layout.product)
    return terms * layout.term_bytes;
  /* Whole groups of terms, and then what the offset adds to each lane.  */
  const unsigned group_bytes = 4 * layout.shape.lanes ();
  return next_multiple (terms * layout.term_bytes, group_bytes) + group_bytes;
}

std::int64_t
row_panel_bytes (const contraction_layout &layout, std::int64_t terms)
{
  if (!layout.product)
    return 0;
  return layout.shape.rows
         * next_multiple (terms * layout.product->instruction.operand_bytes, 4);
}

std::int64_t
most_terms (const environment &env, const contraction_layout &layout)
{
  /* Its square fits the type of an index on every target.  */
  constexpr std::int64_t ceiling = 1 << 14, alignment_bytes = 128;
  auto bytes = [&] (std::int64_t terms) {
    return lane_panel_bytes (layout, terms) + row_panel_bytes (layout, terms);
  };
  const std::int64_t room = std::int64_t (env.buffer_bytes)
                            - env.scratch_budget () - bytes (0)
                            - alignment_bytes;
  return std::clamp<std::int64_t> (room / (bytes (4) - bytes (0)) * 4, 0,
                                   ceiling);
}

std::vector<contraction_layout>
layouts_of (const environment &env, const contraction &whole)
{
  if (!is_tileable (env.target, whole.update))
    return {};
  std::multimap<double, contraction_layout> by_price;
  for (auto lane = whole.free.rbegin (); lane != whole.free.rend (); ++lane)
    for (contraction_layout &one : layouts_with_lanes (env, whole, *lane))
      if (one.variations[whole.update.value] & by_sum)
        by_price.emplace (rough_price (env, whole, one), one);
  std::vector<contraction_layout> best;
  std::set<unsigned> lanes;
  for (auto &[price, one] : by_price)
    if (price <= 3 * by_price.begin ()->first && lanes.insert (one.lane).second)
      best.push_back (std::move (one));
  return best;
}

bool
is_tiled_whole (const environment &env, const poly_stmt &stmt)
{
  if (stmt.depth () < 4 || stmt.is_border)
    return false;
  std::optional<contraction> whole = find_contraction ({ stmt });
  if (!whole)
    return false;
  const std::vector<contraction_layout> layouts = layouts_of (env, *whole);
  if (layouts.empty () || layouts.front ().shape.width == 1
      || whole->moves_window (layouts.front ().lane))
    return false;
  const std::vector<node> &nodes = whole->update.nodes;
  bool shares_all_reads = true;
  for (unsigned n = 0; n < nodes.size (); n++)
    shares_all_reads
        &= nodes[n].kind != node_kind::read
           || layouts.front ().variations[n] != (by_row | by_lane | by_depth);
  return shares_all_reads
         || std::any_of (whole->free.begin (), whole->free.end (),
                         [&] (unsigned d) { return whole->moves_window (d); });
}

} // namespace peepx::loops
