/* Puts the blocks of a function into the order that order.h finds.

   The flow graph is only read until a better order has been found.  A block
   that holds nothing but a jump is left out of the search, as GCC makes such
   blocks anew where the order needs them.  */

#include "constants/branches/blocks.h"

#include <debug.h>

#include "constants/branches/branches.h"
#include "constants/branches/order.h"
#include "constants/targets/target.h"
#include "support/options.h"
#include "support/remarks.h"

namespace peepx::constants
{
namespace
{

const tuning order_effort{ "block-order-tries", 150, 0, 100000,
                           "how many orders of blocks are tried for each jump "
                           "that could be shorter" };

/* Whether BB is the jump that follows a branch.  */
bool
is_second_jump (basic_block bb)
{
  return forwarder_block_p (bb) && single_pred_p (bb)
         && (single_pred_edge (bb)->flags & EDGE_FALLTHRU)
         && bb->prev_bb->index != ENTRY_BLOCK && ends_in_branch (bb->prev_bb)
         && single_succ (bb)->index != EXIT_BLOCK;
}

/* The flow graph of a function, as the search is to see it.  */
class graph_reader
{
public:
  explicit graph_reader (function *);

  block_graph graph;
  /* What each block of GRAPH stands for.  */
  std::vector<basic_block> originals;

private:
  way way_of (edge) const;
  block describe (basic_block) const;
  void find_frames ();

  /* By GCC's index.  */
  std::vector<unsigned> ids;
};

way
graph_reader::way_of (edge e) const
{
  basic_block to = is_second_jump (e->dest) ? single_succ (e->dest) : e->dest;
  way out = { ids[to->index] };
  /* At -Os a jump that runs often is worth up to a byte more.  */
  if (optimize_size < 2)
    out.jump_price = std::min (frequency_of (e) / 8, 1.) * price_of_byte;
  out.parting_price = bytes_saved_by_running_into (to) * price_of_byte;
  return out;
}

block
graph_reader::describe (basic_block bb) const
{
  block result;
  result.bytes = straight_bytes (bb);
  rtx_insn *const last = BB_END (bb);
  rtx_jump_table_data *table;
  if (ends_in_reversible_branch (bb))
    {
      result.kind = block::ending::branches;
      result.forms = branch_forms (last);
      result.ways = { way_of (FALLTHRU_EDGE (bb)), way_of (BRANCH_EDGE (bb)) };
    }
  else if (tablejump_p (last, nullptr, &table) && EDGE_COUNT (bb->succs) > 0)
    {
      result.kind = block::ending::switches;
      result.forms = table_forms (GET_NUM_ELEM (table->get_labels ()));
      for (edge e : bb->succs)
        result.ways.push_back (way_of (e));
    }
  else if (edge e = simplejump_p (last) ? single_succ_edge (bb)
                                        : find_fallthru_edge (bb->succs);
           e && e->dest->index != EXIT_BLOCK)
    {
      result.kind = block::ending::goes_on;
      result.ways = { way_of (e) };
    }
  return result;
}

/* The frame lasts from a prologue to an epilogue.  */
void
graph_reader::find_frames ()
{
  std::vector<bool> seen (originals.size ());
  for (std::vector<unsigned> pending = { 0 }; !pending.empty ();)
    {
      const unsigned id = pending.back ();
      pending.pop_back ();
      bool in_frame = graph.blocks[id].begins_in_frame;
      rtx_insn *insn;
      FOR_BB_INSNS (originals[id], insn)
        if (INSN_P (insn) && RTX_FRAME_RELATED_P (insn))
          in_frame = !epilogue_contains (insn);
      graph.blocks[id].ends_in_frame = in_frame;
      for (edge e : originals[id]->succs)
        if (e->dest->index != EXIT_BLOCK)
          if (const unsigned next = way_of (e).block; !seen[next])
            {
              seen[next] = true;
              graph.blocks[next].begins_in_frame = in_frame;
              pending.push_back (next);
            }
    }
}

graph_reader::graph_reader (function *fn) : ids (last_basic_block_for_fn (fn))
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, fn)
    if (!is_second_jump (bb))
      {
        ids[bb->index] = originals.size ();
        originals.push_back (bb);
      }
  for (basic_block each : originals)
    graph.blocks.push_back (describe (each));
  graph.jump = jump_forms ();
  if (dwarf2out_do_eh_frame ())
    {
      /* An advance, and the directives that keep a state and take it back.  */
      graph.frame_change_price = 3 * price_of_byte;
      find_frames ();
    }
}

/* Makes a block for the jump from the branch that ends BB to TARGET, lest GCC
   choose which way gets the jump.  Returns null if no jump is needed.  */
basic_block
add_second_jump (basic_block bb, basic_block target, basic_block next)
{
  edge e = find_edge (bb, target);
  return e && ends_in_branch (bb) && !(next && find_edge (bb, next))
             ? split_edge (e)
             : nullptr;
}

/* GCC tidies the graph on entering its mode for layout, so that blocks of
   ORDER may be gone, and others left.  Those stay behind their neighbours.  */
void
impose (function *fn, const graph_reader &read, const block_order &order)
{
  std::unordered_map<basic_block, unsigned> places;
  for (unsigned place = 0; place < order.blocks.size (); place++)
    places[read.originals[order.blocks[place]]] = place;
  cfg_layout_initialize (0);

  std::vector<std::pair<unsigned, basic_block>> blocks;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fn)
    blocks.emplace_back (blocks.empty ()     ? 0
                         : places.count (bb) ? places[bb]
                                             : blocks.back ().first,
                         bb);
  std::stable_sort (
      blocks.begin (), blocks.end (),
      [] (const auto &a, const auto &b) { return a.first < b.first; });

  for (size_t i = 0; i < blocks.size (); i++)
    {
      basic_block here = blocks[i].second, jump = nullptr,
                  next
                  = i + 1 < blocks.size () ? blocks[i + 1].second : nullptr;
      const unsigned id = order.blocks[blocks[i].first];
      if (const block &planned = read.graph.blocks[id];
          here == read.originals[id] && planned.kind == block::ending::branches)
        jump = add_second_jump (
            here, read.originals[planned.ways[order.jumping_way[id]].block],
            next);
      here->aux = jump;
      (jump ? jump : here)->aux = next;
    }
  cfg_layout_finalize ();
}

} // namespace

void
place_blocks (function *fn)
{
  /* A block that runs on into the exit would have to stay last.  */
  if (find_fallthru_edge (EXIT_BLOCK_PTR_FOR_FN (fn)->preds))
    return;
  const graph_reader read (fn);
  const block_order order = shortest_order (read.graph, order_effort.get ());
  if (order.bytes_saved <= 0
      || !claim_change (pass_id::constants, fn->decl, UNKNOWN_LOCATION))
    return;
  impose (fn, read, order);
  remark_done (pass_id::constants, fn->decl, UNKNOWN_LOCATION,
               "reordered blocks, to save about "
                   + std::to_string (order.bytes_saved) + " bytes of jumps");
}

} // namespace peepx::constants
