#include "loops/schedule/cost/register-tile.h"

#include <set>

namespace peepx::loops
{
namespace
{

/* The most packed values that go into one update of the sum: they are all in
   registers at once.  */
unsigned
packed_at_once (const poly_stmt &stmt, const kernel &kernel)
{
  std::vector<std::set<unsigned>> needs (stmt.nodes.size ());
  std::size_t most = 1;
  for (unsigned n = 0; n < stmt.nodes.size (); n++)
    {
      if (std::binary_search (kernel.packed.begin (), kernel.packed.end (), n))
        needs[n] = { n };
      else
        for (unsigned operand : stmt.nodes[n].operands)
          if (!(kernel.variations[operand] & by_sum))
            needs[n].insert (needs[operand].begin (), needs[operand].end ());
      most = std::max (most, needs[n].size ());
    }
  return most;
}

/* The share of a tile's SIZE rows or lanes that DIMENSION fills.  Ten
   columns in tiles of eight fill 10 of 16.  An unknown extent is taken to be
   large.  */
double
filling (const poly_stmt &stmt, unsigned dimension, unsigned size)
{
  auto extent = constant_extent (stmt.domain, dimension);
  return extent ? double (*extent) / next_multiple (*extent, size) : 1;
}

} // namespace

/* Each packed operand takes a register for each vector of a row, and one for
   the value that is broadcast to meet it.  One more holds a product.  So 16
   registers give a matrix product 6 rows of 2 vectors:

     12 sums  +  2 of the panel  +  1 broadcast  +  1 product  */
tile_shape
shape_for (const machine &target, const poly_stmt &stmt, const kernel &kernel,
           unsigned width)
{
  int registers = target.register_count (stmt.write ().type (), width);
  int live = packed_at_once (stmt, kernel);
  int vectors = registers >= 30 && live == 1 ? 4 : live > 2 ? 1 : 2;
  int rows = (registers - live * (vectors + 1) - 1) / vectors;
  return { unsigned (std::clamp (rows, 2, 6)), unsigned (vectors), width };
}

/* A vector operation counts a half, as two issue at once.  Work for the panels
   is shared by many tiles, and counts less.  A read that jumps along both the
   depth and the rows misses the cache for each row.  */
double
cost_of (const poly_stmt &stmt, const kernel &kernel, const tile_design &design)
{
  const auto &[parts, shape, bytes, depths] = design;
  double each_step = 0;
  double row_operation = kernel.packed_by_row.empty () ? 0.5 : 0.1;
  for (unsigned n = 0; n < stmt.nodes.size (); n++)
    {
      const node &one = stmt.nodes[n];
      unsigned bits = kernel.variations[n];
      if (!(bits & by_depth))
        continue;
      if (is_per_cell (bits))
        each_step += shape.rows * shape.vectors * 0.5;
      else if (bits & by_lane)
        each_step += kernel.is_vector[n] ? 0.1 : 0.3;
      else if (one.kind != node_kind::read)
        each_step += bits & by_row ? shape.rows * row_operation : 0.25;
      else if (stmt.reads[one.index].jumps_along (parts.depth))
        each_step += stmt.reads[one.index].jumps_along (*parts.row) ? 6 : 1;
    }
  /* The sums go in and out one by one, once for each panel.  The blocks of a
     factorization are shallower than a panel.  */
  constexpr unsigned usual_depths = 48;
  if (!kernel.has_adjacent_sums)
    each_step
        += 2.0 * shape.rows * shape.lanes () / std::min (depths, usual_depths);
  return each_step / (shape.rows * filling (stmt, *parts.row, shape.rows))
         / (shape.lanes () * filling (stmt, *parts.lane, shape.lanes ()));
}

} // namespace peepx::loops
