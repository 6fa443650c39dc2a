/* The blocks of a region, and the order in which the source runs them.  This is
   all shape: it needs no knowledge of values, and never changes.  */

#pragma once

#include "loops/detect/region.h"

namespace peepx::loops::modelling
{

/* The order rises by this much from one statement to the next, which leaves a
   place for the imaginary part of a complex value.  */
inline constexpr unsigned site_step = 2;

class region_graph
{
public:
  /* The graph of SCOPE, or nothing if that holds a cycle that is not a natural
     loop.  Sets the uid of each statement to its order, and that of a PHI to
     the order at which its block begins.  */
  static std::optional<region_graph> of (const region &scope);

  const region &scope () const { return m_region; }
  /* The loop around the region.  */
  loop_p parent () const { return m_region.parent (); }
  /* All but the error blocks, in an order in which loops are contiguous and
     edges lead forward.  */
  const std::vector<basic_block> &blocks () const { return m_blocks; }
  /* BB may be null, as it is for the definition of an argument.  */
  bool contains (const_basic_block bb) const;
  bool is_defined_inside (tree value) const;
  /* Whether BB is assumed never to run: see query/error-blocks.h.  */
  bool is_error_block (basic_block bb) const
  {
    return m_error_blocks.count (bb) != 0;
  }
  /* Whether E leads to an error block, or is an error exit.  */
  bool is_error_edge (edge e) const
  {
    return is_error_block (e->dest) || m_error_exits.count (e) != 0;
  }
  /* Whether an error may keep the source from finishing the region.  */
  bool may_stop_early () const;
  /* Whether USE, outside the region, can follow its ordinary exit.  */
  bool can_follow_exit (use_operand_p use) const;
  /* Whether USE, outside the region, can follow an error exit.  */
  bool can_follow_error (use_operand_p use) const;
  /* The only edge into BB that may be taken, if the others come from error
     blocks.  Otherwise null.  */
  edge only_live_edge (basic_block bb) const;

  /* How many loops of the region are LOOP or lie around it.  That is also the
     number of dimensions in the domain of a block of LOOP.  */
  unsigned depth (const class loop *loop) const;
  /* The loop around STMT, or around the region if STMT lies before it.  */
  loop_p loop_of (const gimple *stmt) const;

  /* The order at which the first PHI takes its argument on E.  */
  unsigned order_on (edge e) const;
  /* The order just after LOOP has ended.  */
  unsigned order_after (const class loop *loop) const
  {
    return m_orders_after.at (loop->num);
  }
  /* The order at which the region ends.  */
  unsigned final_order () const { return m_final_order; }

private:
  explicit region_graph (region scope) : m_region (std::move (scope)) {}
  bool order_blocks (loop_p loop, basic_block first);
  void number_sites ();

  region m_region;
  std::vector<basic_block> m_blocks;
  std::set<int> m_block_indices;
  std::set<basic_block> m_error_blocks;
  std::set<edge> m_error_exits;
  /* The edges that can follow the exit, and an error exit, before the region is
     entered again.  Both are empty if there is no error exit.  */
  std::set<edge> m_after_exit, m_after_error;
  std::map<const_edge, unsigned> m_edge_orders;
  /* By the number of the loop.  */
  std::map<int, unsigned> m_orders_after;
  unsigned m_final_order = 0;
};

} // namespace peepx::loops::modelling
