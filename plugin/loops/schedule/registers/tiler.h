/* Register tiling of a band.

     for each block of rows                 sized for the outer caches
       for each block of depths             sized for the panel
         for a few tiles' worth of lanes    the panels are packed once here
           for each tile's worth of rows, and of those lanes
             the depths before the stretch, one instance at a time
             the stretch, in registers
             the depths after it, one instance at a time

   A stretch is a run of depths where the tile is full of one statement's
   instances and nothing else happens.  In a matrix product that is all of
   them.  In a triangular solver or a factorization it is all but the few near
   the diagonal, so the same code serves those.  A diagonal between rows and
   lanes need not end a stretch: see ragged.h.  */

#pragma once

#include "loops/schedule/registers/kernel.h"
#include "loops/schedule/ast/nest.h"

namespace peepx::loops
{

/* A size of strip that leaves a loop of the source in one piece.  */
inline std::int64_t
whole_loop (const ast_context &where)
{
  return 8 * where.symbols->model ().assumed.magnitude;
}

/* Makes the code for one design.  It is good for one call of build.  */
class register_tiler
{
public:
  register_tiler (const dependence_graph &band, const ast_context &where,
                  const tile_design &design)
      : m_band (band), m_nest (band, where), m_env (*where.env),
        m_symbols (*where.symbols), m_design (design), m_parts (design.parts)
  {
  }

  /* KERNELS has an entry for each statement of the band, empty for those that
     get plain loops.  Nothing if no kernel would ever run.  The sizes that pay
     are left to the caller.  */
  std::optional<candidate> build (std::vector<std::optional<kernel>> kernels);

private:
  void add_loops ();
  void size_panels (std::vector<std::optional<kernel>> &kernels);
  void add_blocks ();
  void add_tiles ();
  void add_depths_outside_lanes ();
  void share_lanes ();
  std::int64_t block_rows (std::int64_t depths) const;
  bool find_stretches (unsigned at, kernel &kernel);
  isl::set full_lanes () const;
  code scan_rest ();

  const dependence_graph &m_band;
  nest m_nest;
  const environment &m_env;
  symbol_table &m_symbols;
  const tile_design &m_design;
  const roles &m_parts;
  register_tile_step m_tile;
  /* Every point of one tile, whether or not it is an instance.  */
  isl::set m_box;
  unsigned m_panel_bytes = 0;
};

} // namespace peepx::loops
