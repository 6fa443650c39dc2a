/* The shape of a register tile, and its price.

   A tile is a block of cells, some rows by some lanes, that stays in registers
   while a reduction runs along a third dimension, the depth.  In
   `c[i][j] += a[i][k] * b[k][j]' rows run along i, lanes along j, and the depth
   along k.  registers/kernel.h has the whole picture.  */

#pragma once

#include "loops/schedule/analysis/statement.h"
#include "loops/schedule/code.h"
#include "loops/schedule/environment.h"

namespace peepx::loops
{

/* The parts that a statement's dimensions play.  Without lanes, rows only serve
   to keep several sums in flight.  Without rows nothing is shared, so vectors
   come straight from memory.  */
struct roles
{
  unsigned depth = 0;
  std::optional<unsigned> row, lane;

  /* Whether operands are copied to a panel, for all rows to share.  */
  bool packs () const { return row && lane; }
};

struct tile_design
{
  roles parts;
  tile_shape shape;
  /* What one step along the depth takes of the panel.  */
  unsigned panel_row_bytes = 0;
  /* How many steps the panel holds.  */
  unsigned depths = 0;
};

/* Whether a value with these bits of `variation' must be computed for each cell
   of the tile.  */
inline bool
is_per_cell (unsigned bits)
{
  return (bits & by_row) && (bits & by_lane);
}

/* These take a KERNEL of STMT that packs.  */

/* As many sums as fit in the registers beside their operands.  */
tile_shape shape_for (const machine &target, const poly_stmt &stmt,
                      const kernel &kernel, unsigned width);

/* Roughly the instructions for each instance.  */
double cost_of (const poly_stmt &stmt, const kernel &kernel,
                const tile_design &design);

} // namespace peepx::loops
