/* A register tile that takes its cells through their whole lives: the first
   value, every term of the sum, and whatever is made of the result.

     for (y...) for (x...) for (o...) {      for each block of lanes o
       t = bias[o];                            pack w[o][v][z]
       for (v...) for (z...)                   for each few pixels y, x: the
   rows if (y + v is inside)                    for each few lanes of the block
           t += in[y + v][x][z] * w[o][v][z];      `before', to registers
       out[y][x][o] = max (t, 0);                  `update', for all v and z
     }                                             `after', from the stage

   The terms that a cell has are its window.  Where that varies from cell to
   cell, as at the border of a padded image, the rows of one tile are taken from
   a block of cells with the same window.  So the borders need no code of their
   own.

   The stage is a small buffer with a place for each sum of a tile.  */

#pragma once

#include "loops/schedule/code.h"
#include "loops/schedule/machine.h"

namespace peepx::loops
{

/* A coordinate and its range.  Both ends are included.  */
struct axis
{
  symbol coordinate = 0;
  index_expr low, high;

  bool depends_on (symbol other) const
  {
    return low.mentions (other) || high.mentions (other);
  }
};

/* Where the update of a tile finds its operands.  */
enum class operand_source
{
  /* In the arrays of the source.  */
  in_place,
  /* Those that vary by lane alone are in a panel.  */
  lane_panel,
  /* Both factors of an integer_product are in panels.  */
  both_panels
};

/* One side of an integer_product: a CORE, plus or minus some invariants, such
   as the zero point of a quantized value.  All are nodes of the update.  */
struct product_factor
{
  unsigned whole = 0, core = 0;
  std::vector<unsigned> added, subtracted;

  bool has_offset () const { return !added.empty () || !subtracted.empty (); }
};

/* An update that adds ROW times LANE to a 32-bit sum.  Its terms may be taken
   in any order, and a missing one is as good as a zero.  */
struct integer_product
{
  product_factor row, lane;
  dot_product instruction;
};

/* Whether node N converts what is read from memory to a wider integer.  */
inline bool
widens_a_read (const std::vector<node> &nodes, unsigned n)
{
  const node &one = nodes[n];
  return (one.code == opcode::nop || one.code == opcode::convert)
         && one.type->is_integral ()
         && nodes[one.operands[0]].kind == node_kind::read
         && nodes[one.operands[0]].type->bytes < one.type->bytes;
}

struct contraction_tile
{
  /* Runs for each cell at which CONDITION holds.  */
  struct cell_statement
  {
    index_expr condition;
    std::shared_ptr<const assignment> what;
  };

  tile_shape shape;
  operand_source source = operand_source::in_place;
  /* The coordinates of outer loops, and the symbols that hold them.  */
  std::vector<std::pair<symbol, symbol>> fixed;
  /* The rows run through all these, the last fastest.  There may be none.  */
  std::vector<axis> rows;
  axis lane;
  /* The window, outermost first.  Each depends on at most one of the above.  */
  std::vector<axis> terms;
  /* With panels: the terms that some row has.  */
  std::vector<axis> all_terms;

  /* These know the sum as STAGED, which is element SLOT of the stage.  Without
     any BEFORE, it starts as what its cell holds.  */
  std::vector<cell_statement> before, after;
  cell staged;
  symbol slot = 0;
  /* The bits of `variation' for the first value of the sum.  */
  unsigned start_variation = 0;

  std::shared_ptr<const assignment> update;
  /* As in `kernel'.  */
  std::vector<unsigned> variations, packed;
  std::optional<integer_product> product;

  /* What one term takes of the panel of one tile's worth of lanes.  */
  unsigned term_bytes = 0;
  /* A block has as many such panels as fit in this, and at least one.  */
  unsigned block_bytes = 0;
  /* The room for the panel of the rows of a product.  */
  unsigned lines_bytes = 0;

  /* All that is stored for adjacent lanes is adjacent.  */
  bool has_adjacent_cells = false;
  /* To compute a cell twice does no harm, so tiles may overlap.  */
  bool is_repeatable = false;
  /* The two innermost loops of the window run as one wherever the rows of all
     operands follow each other without a gap.  */
  bool may_join_terms = false;
  /* The tile is of scalars, for GCC to vectorize along the terms.  */
  bool has_vector_terms = false;

  bool has_varying_window (symbol coordinate) const
  {
    return std::any_of (terms.begin (), terms.end (), [&] (const axis &term) {
      return term.depends_on (coordinate);
    });
  }
};

} // namespace peepx::loops
