/* The cells of one tile, on their way into registers and out again.

     rows      (0, 4) (0, 5) (1, 1) (1, 2) (1, 2) (1, 2)    4 are left, for 6
     lanes     16 17 18 19 20 20 20 20                      5 are left, for 8

   Spare rows and lanes repeat the last real one, so they touch no memory and
   raise no exception that the source does not.  Only real cells are finished.
   Both ends pass through the stage, in loops, which keeps the code small.  */

#pragma once

#include "loops/generate/contractions/site.h"

namespace peepx::loops
{

/* Some consecutive points of a box, as the rows of a tile.  */
class tile_rows
{
public:
  /* COUNT rows from FIRST on, which must be in BOX.  */
  tile_rows (contraction_site &site, index_box box, index_point first,
             unsigned count);

  /* Binds the coordinates of ROW.  */
  void enter (unsigned row) const;
  /* A loop that binds each row in turn and gives BODY its number.  */
  void each (bool with_spares, const std::function<void (tree)> &body) const;
  /* Where the next tile starts.  If there is none, its first coordinate is past
     the end of the box.  */
  index_point following () const { return successor (m_points.back ()); }

private:
  index_point successor (index_point at) const;
  index_point next_or_same (const index_point &at, tree *has_next) const;

  contraction_site &m_site;
  function_builder &m_out;
  index_box m_box;
  std::vector<index_point> m_points;
  tree m_last_real = index_constant (0);
};

class tile_cells
{
public:
  /* LANES are the real ones, and ARE_ALL_REAL says that they fill SHAPE.  */
  tile_cells (contraction_site &site, const tile_shape &shape,
              const tile_rows &rows, index_range lanes, bool are_all_real);

  /* New variables with the first values of the sums, by row and then by column
     of vectors.  */
  std::vector<tree> start ();
  void finish (const std::vector<tree> &sums);

private:
  tree staged (tree slot, tree type);
  void run (const std::vector<contraction_tile::cell_statement> &statements,
            tree slot);
  void start_cell (tree slot);
  void each_lane (tree row, bool with_spares, bool is_vectorizable,
                  const std::function<void (tree)> &body);

  contraction_site &m_site;
  function_builder &m_out;
  const contraction_tile &m_tile;
  const tile_shape &m_shape;
  const tile_rows &m_rows;
  index_range m_lanes;
  tree m_is_full, m_vector, m_stage;
};

} // namespace peepx::loops
