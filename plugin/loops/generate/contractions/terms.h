/* The loops over the terms of a tile, for any update.

     for (v...) for (z...)
       w0, w1 = panel[v][z];
       for each row r, unrolled
         a = splat (*(&in[y + v][x][z] + distance[r]));
         s[r][0] += a * w0;  s[r][1] += a * w1;

   Each cell is a lane of its own and takes its terms in order.  Subscripts are
   linear, so all rows and lanes lie at fixed distances from the first, and only
   one address has to be followed for each read.  */

#pragma once

#include "loops/generate/contractions/cells.h"

namespace peepx::loops
{

/* Fills PANEL with the packed nodes for each of ALL_TERMS, for one tile's worth
   of LANES.  */
void pack_lane_panel (contraction_site &site, const index_box &all_terms,
                      index_range lanes, tree panel);

/* Good for one call of add.  */
class term_writer
{
public:
  /* The sums of a tile of SHAPE with these ROWS and LANES are in the variables
     SUMS.  */
  term_writer (contraction_site &site, const tile_shape &shape,
               const tile_rows &rows, index_range lanes,
               const std::vector<tree> &sums)
      : m_site (site), m_out (site.out), m_tile (site.tile), m_shape (shape),
        m_rows (rows), m_lanes (lanes), m_sums (sums)
  {
  }

  /* Adds the terms of WINDOW.  PANEL, if there is one, holds ALL_TERMS.  */
  void add (const index_box &window, const index_box &all_terms, tree panel);

private:
  /* A node, a row, and a column of vectors.  */
  using key = std::tuple<unsigned, unsigned, unsigned>;

  key key_of (unsigned n, unsigned row, unsigned column) const;
  tree vector_of (unsigned n) const;
  void measure_distances (unsigned n);
  tree load (unsigned n, unsigned row, unsigned column, tree type);
  tree scalar (unsigned n, unsigned row);
  tree vector (unsigned n, unsigned row, unsigned column);
  tree widened (unsigned n, unsigned row, unsigned column);
  void add_term ();

  contraction_site &m_site;
  function_builder &m_out;
  const contraction_tile &m_tile;
  const tile_shape &m_shape;
  const tile_rows &m_rows;
  index_range m_lanes;
  const std::vector<tree> &m_sums;
  /* In bytes, from the cell of the first row and lane.  */
  std::map<key, tree> m_distances;
  /* These are of the term in hand.  */
  std::map<unsigned, tree> m_addresses;
  std::map<key, tree> m_scalars, m_vectors;
  tree m_panel_row = NULL_TREE;
};

} // namespace peepx::loops
