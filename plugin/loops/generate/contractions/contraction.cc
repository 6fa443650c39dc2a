/* The loops round the tiles of a contraction.

     for each block of lanes               as many as the panels hold
       pack them
       for each block of rows that have one window
         for each tile's worth of those rows
           for each tile's worth of the lanes
             start the cells, add their terms, finish them  */

#include "loops/generate/contractions/contraction.h"

#include "loops/generate/contractions/products.h"
#include "loops/generate/contractions/terms.h"

namespace peepx::loops
{
namespace
{

class contraction_writer
{
public:
  contraction_writer (function_context &context, const contraction_tile &tile)
      : m_site (context, tile), m_out (context.out), m_tile (tile)
  {
  }

  void write ();

private:
  using range_body = std::function<void (index_range)>;

  tree last_with_same_window (symbol coordinate, index_range rest);
  void each_run (symbol coordinate, index_range all, const range_body &body);
  void each_strip (index_range lanes, unsigned size, bool overlaps,
                   const std::function<void (index_range, tree)> &body);
  void write_tiles (const tile_shape &shape, const tile_rows &rows,
                    index_range lanes, const index_box &window);
  void write_block (const tile_shape &shape, const index_box &rows,
                    index_range lanes);
  void sweep (const tile_shape &shape, index_range lanes, index_box rows = {});
  void write_in_place (index_range lanes);
  void write_with_panels (index_range lanes);

  contraction_site m_site;
  function_builder &m_out;
  const contraction_tile &m_tile;
  index_box m_all_rows, m_all_terms;
  std::optional<product_writer> m_product;
  /* What one tile's worth of lanes takes, and where the first such panel is. */
  tree m_panel_bytes = NULL_TREE, m_panels = NULL_TREE;
};

/* How far into REST the window stays as it is at the start.  */
tree
contraction_writer::last_with_same_window (symbol coordinate, index_range rest)
{
  std::vector<axis> moving;
  for (const axis &term : m_tile.terms)
    if (term.depends_on (coordinate))
      moving.push_back (term);
  m_site.bind (coordinate, rest.first);
  const index_box window = m_site.box_of (moving);
  tree last = m_out.variable (index_type ());
  m_out.store (last, rest.first);
  m_out.repeat (loop_kind::brief, rest.last, [&] {
    tree known = m_out.assign (last), next = m_out.sum (known, 1);
    m_site.bind (coordinate, next);
    const index_box other = m_site.box_of (moving);
    tree is_same = m_out.compare (LE_EXPR, next, rest.last);
    for (std::size_t at = 0; at < moving.size (); at++)
      for (tree index_range::*end : { &index_range::first, &index_range::last })
        is_same = m_out.both (
            is_same, m_out.compare (EQ_EXPR, window[at].*end, other[at].*end));
    m_out.store (last, m_out.select (is_same, next, known));
    return m_out.select (is_same, next, m_out.sum (rest.last, 1));
  });
  return m_out.assign (last);
}

/* Cuts ALL, which is not empty, wherever the window changes.  */
void
contraction_writer::each_run (symbol coordinate, index_range all,
                              const range_body &body)
{
  if (m_tile.product || !m_tile.has_varying_window (coordinate))
    return body (all);
  tree start = m_out.variable (index_type ());
  m_out.store (start, all.first);
  m_out.repeat (loop_kind::brief, all.last, [&] {
    tree first = m_out.assign (start);
    tree last = last_with_same_window (coordinate, { first, all.last });
    body ({ first, last });
    tree next = m_out.sum (last, 1);
    m_out.store (start, next);
    return next;
  });
}

/* Gives BODY each SIZE of LANES, with their panel if they have one.  The last
   strip is short, or if it OVERLAPS starts early.  */
void
contraction_writer::each_strip (
    index_range lanes, unsigned size, bool overlaps,
    const std::function<void (index_range, tree)> &body)
{
  tree cursor = m_panels ? m_out.variable (ptr_type_node) : NULL_TREE;
  if (cursor)
    m_out.store (cursor, m_panels);
  m_out.count (lanes.first, lanes.last, index_constant (size), loop_kind::brief,
               [&] (tree first) {
                 tree last = m_out.arithmetic (
                     MIN_EXPR, m_out.sum (first, size - 1), lanes.last);
                 if (overlaps)
                   first = m_out.sum (last, 1 - std::int64_t (size));
                 tree panel = cursor ? m_out.assign (cursor) : NULL_TREE;
                 body ({ first, last }, panel);
                 if (cursor)
                   m_out.store (cursor, m_out.offset (panel, m_panel_bytes));
               });
}

/* All the tiles that have these ROWS.  */
void
contraction_writer::write_tiles (const tile_shape &shape, const tile_rows &rows,
                                 index_range lanes, const index_box &window)
{
  tree lines = NULL_TREE;
  if (m_product)
    m_product->pack_rows (rows, lines = m_site.context.panel ());
  const bool is_always_full = !m_panels && shape.width > 1;
  each_strip (lanes, shape.lanes (), is_always_full,
              [&] (index_range strip, tree panel) {
                tile_cells cells (m_site, shape, rows, strip, is_always_full);
                const std::vector<tree> sums = cells.start ();
                if (m_product)
                  m_product->add (sums, panel, lines);
                else
                  term_writer (m_site, shape, rows, strip, sums)
                      .add (window, m_all_terms, panel);
                cells.finish (sums);
              });
}

/* Cells that have no term and no start are not touched.  */
void
contraction_writer::write_block (const tile_shape &shape, const index_box &rows,
                                 index_range lanes)
{
  m_site.bind (m_tile.rows, origin_of (rows));
  m_site.bind (m_tile.lane.coordinate, lanes.first);
  const index_box window = m_site.box_of (m_tile.terms);
  auto write_all = [&] {
    if (rows.empty ())
      return write_tiles (shape, tile_rows (m_site, {}, {}, 1), lanes, window);
    index_point cursor;
    for (tree start : origin_of (rows))
      m_out.store (cursor.emplace_back (m_out.variable (index_type ())), start);
    m_out.repeat (loop_kind::plain, rows.front ().last, [&] {
      index_point at;
      for (tree variable : cursor)
        at.push_back (m_out.assign (variable));
      const tile_rows some (m_site, rows, at, shape.rows);
      write_tiles (shape, some, lanes, window);
      at = some.following ();
      for (std::size_t d = 0; d < at.size (); d++)
        m_out.store (cursor[d], at[d]);
      return at.front ();
    });
  };
  m_out.branch (m_tile.before.empty () ? m_site.has_points (window)
                                       : boolean_true_node,
                write_all);
}

/* Takes LANES through all the rows whose first coordinates are in ROWS.  */
void
contraction_writer::sweep (const tile_shape &shape, index_range lanes,
                           index_box rows)
{
  const std::size_t level = rows.size ();
  if (level == m_all_rows.size ())
    return write_block (shape, rows, lanes);
  rows.emplace_back ();
  each_run (m_tile.rows[level].coordinate, m_all_rows[level],
            [&] (index_range run) {
              rows.back () = run;
              sweep (shape, lanes, rows);
            });
}

/* A vector from the source's memory has no spare lanes.  The lanes that fill
   none get tiles one scalar wide.  */
void
contraction_writer::write_in_place (index_range lanes)
{
  const tile_shape &shape = m_tile.shape;
  if (shape.width == 1)
    return sweep (shape, lanes);
  tree count = m_site.length (lanes), size = index_constant (shape.lanes ());
  tree left_over = m_tile.is_repeatable
                       ? m_out.select (m_out.compare (LT_EXPR, count, size),
                                       count, index_constant (0))
                       : m_out.arithmetic (TRUNC_MOD_EXPR, count, size);
  tree last = m_out.difference (lanes.last, left_over);
  const index_range full{ lanes.first, last },
      rest{ m_out.sum (last, 1), lanes.last };
  m_out.branch (m_site.has_points ({ full }), [&] { sweep (shape, full); });
  m_out.branch (
      m_site.has_points ({ rest }),
      [&] {
        sweep ({ std::min (shape.rows, 4U), 1, 1 }, rest);
      },
      {}, profile_probability::even ());
}

/* The lines of a product's rows come before the panels of its lanes.  */
void
contraction_writer::write_with_panels (index_range lanes)
{
  const tile_shape &shape = m_tile.shape;
  m_all_terms = m_site.box_of (m_tile.all_terms);
  tree buffer = m_panels = m_site.context.panel ();
  if (m_tile.product)
    {
      m_panel_bytes = m_product.emplace (m_site, m_all_terms).panel_bytes ();
      m_panels = m_out.offset (buffer, size_int (m_tile.lines_bytes));
    }
  else
    m_panel_bytes
        = m_out.scale (m_site.volume (m_all_terms), m_tile.term_bytes);
  tree one = index_constant (1);
  tree panels = m_out.arithmetic (
      TRUNC_DIV_EXPR, index_constant (m_tile.block_bytes),
      m_out.arithmetic (MAX_EXPR, m_panel_bytes, index_constant (64)));
  tree size
      = m_out.scale (m_out.arithmetic (MAX_EXPR, panels, one), shape.lanes ());
  m_out.count (
      lanes.first, lanes.last, size, loop_kind::brief, [&] (tree first) {
        const index_range block{
          first,
          m_out.arithmetic (MIN_EXPR, m_out.sum (first, m_out.sum (size, -1)),
                            lanes.last)
        };
        each_strip (block, shape.lanes (), false,
                    [&] (index_range strip, tree panel) {
                      if (m_product)
                        m_product->pack_lanes (strip, panel, buffer);
                      else
                        pack_lane_panel (m_site, m_all_terms, strip, panel);
                    });
        sweep (shape, block);
      });
}

void
contraction_writer::write ()
{
  function_context &context = m_site.context;
  m_out.move_to (context.trees.statements[m_site.update.origin]);
  for (auto [coordinate, holder] : m_tile.fixed)
    m_site.bind (coordinate, context.known.symbols[holder]);
  m_all_rows = m_site.box_of (m_tile.rows);
  const index_range lanes = m_site.range_of (m_tile.lane);
  m_out.branch (m_out.both (m_site.has_points (m_all_rows),
                            m_site.has_points ({ lanes })),
                [&] {
                  if (m_tile.source != operand_source::in_place)
                    return write_with_panels (lanes);
                  each_run (m_tile.lane.coordinate, lanes,
                            [&] (index_range run) { write_in_place (run); });
                });
}

} // namespace

void
write_contraction (function_context &context, const contraction_tile &tile)
{
  /* What the loops bind does not dominate the code after them.  */
  bindings outside = context.known;
  contraction_writer (context, tile).write ();
  context.known = std::move (outside);
}

} // namespace peepx::loops
