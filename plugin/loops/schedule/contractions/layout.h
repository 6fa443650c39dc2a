/* Chooses which dimensions of a contraction become the rows and the lanes of a
   tile, and where its operands come from.

     out[y][x][o] += in[y + v][x + u][z] * w[o][v][u][z]
         lanes o, rows y and x; w is packed, once for all pixels

     out[y][x][c] += in[y + v][x + u][c] * w[v][u][c]
         lanes c, rows x; both are adjacent along c, and stay in place

   Where there is no vector or no buffer for that, a small tile of scalars still
   shares its loads.  */

#pragma once

#include "loops/schedule/contraction-tile.h"
#include "loops/schedule/contractions/contraction.h"
#include "loops/schedule/environment.h"

namespace peepx::loops
{

struct contraction_layout
{
  std::vector<unsigned> rows;
  unsigned lane = 0;
  /* The rest is as in contraction_tile.  */
  operand_source source = operand_source::in_place;
  tile_shape shape = {};
  std::vector<unsigned> variations = {}, packed = {};
  std::optional<integer_product> product = {};
  unsigned term_bytes = 0;
  bool has_vector_terms = false;
};

/* The most promising layout of WHOLE for each dimension that can be the lanes,
   best first.  */
std::vector<contraction_layout> layouts_of (const environment &env,
                                            const contraction &whole);

/* Whether the sum STMT is served better by a tile than by unrolling its window:
   the tile needs no peeled borders, or shares each of its loads.  */
bool is_tiled_whole (const environment &env, const poly_stmt &stmt);

/* The most terms that the buffers of ENV hold for LAYOUT, which has panels.  */
std::int64_t most_terms (const environment &env,
                         const contraction_layout &layout);
/* What its panels take for that many TERMS: that of one tile's worth of lanes,
   and that of the rows.  */
std::int64_t lane_panel_bytes (const contraction_layout &layout,
                               std::int64_t terms);
std::int64_t row_panel_bytes (const contraction_layout &layout,
                              std::int64_t terms);

} // namespace peepx::loops
