/* The vector code of a register tile: the micro-kernel, in the terms of BLIS.

     for (i in rows)                pack b[k][lanes] into the panel, if need be
       for (j in lanes)             s[r][v] = c[rows][lanes]
         for (k in depths)          for (k in depths)
           c[i][j] += a[i][k]         for each row r and vector v, unrolled
                      * b[k][j];        s[r][v] += splat (a[r][k]) * panel[k][v]
                                    c[rows][lanes] = s[r][v]

   Each cell is a lane of its own and takes its terms in order, so no sum is
   reordered.  Nothing here knows of products: the assignment may be any formula
   for which the scheduler has found vector forms.

   A tile at the edge of the domain runs the same loop as a full one.  Its spare
   rows and lanes repeat the last real one, so they touch no memory and raise no
   exception that the source does not.  */

#pragma once

#include "loops/generate/function/context.h"
#include "loops/generate/function/intrinsics.h"

namespace peepx::loops
{

/* The address of new stack, for a record of what each panel of STEPS holds.  */
tree new_panel_records (function_builder &out, const code &steps);
/* Notes in RECORDS that some panels hold nothing of use.  */
void forget_panels (function_builder &out, tree records,
                    const new_panel_step &which);

/* Writes one kernel of a tile.  The members are defined in kernel.cc, or in the
   files named below.  */
class kernel_writer
{
public:
  /* The symbols of TILE must be bound in CONTEXT.  */
  kernel_writer (function_context &context, const register_tile_step &tile,
                 const kernel &kernel);

  /* Packs what the panels lack for the depths from FIRST to LAST.  RECORDS
     say what they hold, and NUMBER is this kernel's.  */
  void refill (tree records, unsigned number, tree first, tree last);
  /* Runs those depths.  Returns the first that is still to do: FIRST itself if
     the kernel gave up.  */
  tree run (tree first, tree last);

private:
  /* A node, a row, and a column of vectors.  */
  using key = std::tuple<unsigned, unsigned, unsigned>;

  tree &coordinate (symbol which) { return m_context.known.symbols[which]; }
  tree type_of (unsigned n) const
  {
    return m_context.trees.type_of (m_what.nodes[n]);
  }
  tree vector_of (tree element) const;
  int vector_bytes (tree element) const;
  void each_step (tree first, tree last, loop_kind kind,
                  const std::function<void (tree)> &body);
  void prefetch_next_sums ();
  void prefetch_rows ();
  void prefetch_lanes (const cell &place, cache_level level, bool with_first);
  void update_sums (tree panel_row);
  tree has_no_nan ();
  tree run_block (tree first, tree last);

  /* ragged-rows.cc.  */
  std::pair<tree, tree> lanes_of_row (tree row);
  tree has_whole_rows ();
  void run_row_by_row (tree first, tree last);
  tree with_spare_lanes (tree packed, unsigned n, unsigned column);

  /* sums.cc.  */
  tree differs (tree a, tree b);
  void pad_sums ();
  void copy_sums (bool is_out);
  void move_sums (bool is_out);

  /* values.cc.  */
  void enter_depth (tree depth);
  void enter_row (unsigned row);
  tree scalar (unsigned n, unsigned row);
  tree vector (unsigned n, unsigned row, unsigned column);
  tree gather (unsigned n, unsigned column);

  /* panels.cc.  */
  tree panel_row (tree depth);
  int panel_offset (unsigned n) const;
  tree row_slot (unsigned n, unsigned row);
  bool is_transposed (unsigned n) const;
  bool packs_by_vector (bool may_transpose) const;
  void prefetch_next_panel (bool with_transposed);
  void prefetch_some_depths (tree record);
  std::vector<tree> load_transposed (unsigned n, tree depth);
  void pack_vectors (tree first, tree last);
  tree pack_transposed (tree first, tree last);
  void pack_scalars (tree first, tree last);
  void pack_lanes (tree first, tree last);
  void pack_rows (tree first, tree last);
  void pack_missing (tree record, unsigned number, tree first, tree last,
                     void (kernel_writer::*pack) (tree, tree));

  function_context &m_context;
  function_builder &m_out;
  const register_tile_step &m_tile;
  const kernel &m_kernel;
  const assignment &m_what;
  tile_shape m_shape;
  /* The type of a sum.  */
  tree m_element;
  /* The coordinate of each row, and of the first and the last lane.  */
  std::vector<tree> m_rows;
  tree m_first_lane = NULL_TREE, m_last_lane = NULL_TREE;
  /* Set in a ragged row: how many lanes it lacks at its start.  */
  tree m_skipped_lanes = NULL_TREE;
  /* Whether all the lanes are real.  */
  tree m_is_full = boolean_true_node;
  /* Which of the panels serves these lanes.  */
  tree m_panel_number = index_constant (0);
  /* Variables, by row and then by column.  */
  std::vector<tree> m_sums;
  /* Holds the sums side by side where memory does not.  */
  tree m_staging = NULL_TREE;
  /* Where packed values are read, or null while they are computed.  */
  tree m_panel_row = NULL_TREE;
  /* The values of this depth, by node, row and column.  */
  std::map<key, tree> m_scalars, m_vectors;
};

} // namespace peepx::loops
