#include "loops/detect/region.h"

#include "loops/query/loop-tree.h"

namespace peepx::loops
{

namespace
{

/* Whether every path from FIRST leads to SECOND, and no other does, through
   valid blocks that are in no loop of their own.  The search is kept short:
   nests with much code between them have little to gain from each other.  */
bool
is_followed_by (loop_p first, loop_p second)
{
  constexpr size_t max_blocks_between = 16;
  edge from = exit_of (first);
  edge to = loop_preheader_edge (second);
  std::vector<basic_block> between;
  auto is_between = [&] (basic_block bb) {
    return std::count (between.begin (), between.end (), bb) != 0;
  };

  if (from != to)
    between.push_back (from->dest);
  for (size_t i = 0; i < between.size (); i++)
    {
      basic_block bb = between[i];
      if (i == max_blocks_between || bb->loop_father != loop_outer (first)
          || bb == bb->loop_father->header || EDGE_COUNT (bb->succs) == 0
          || bb->flags & BB_IRREDUCIBLE_LOOP || block_refusal (bb))
        return false;
      for (edge e : bb->succs)
        if (e != to && !is_between (e->dest))
          between.push_back (e->dest);
    }

  for (basic_block bb : between)
    for (edge e : bb->preds)
      if (e != from && !is_between (e->src))
        return false;
  return true;
}

} // namespace

std::vector<loop_sequence>
find_sequences (const std::vector<loop_p> &siblings, loop_validator &validator)
{
  std::vector<loop_sequence> result;
  for (loop_p loop : siblings)
    {
      if (validator.refusal_of (loop))
        continue;
      if (result.empty () || !is_followed_by (result.back ().back (), loop))
        result.emplace_back ();
      result.back ().push_back (loop);
    }
  return result;
}

std::vector<loop_sequence>
split_sequence (const loop_sequence &nests, const gimple *statement)
{
  basic_block bb = statement ? gimple_bb (statement) : nullptr;
  const auto holder
      = std::find_if (nests.begin (), nests.end (), [bb] (loop_p each) {
          return bb && flow_bb_inside_loop_p (each, bb);
        });
  if (holder != nests.end ())
    return { { nests.begin (), holder },
             { *holder },
             { holder + 1, nests.end () } };
  std::vector<loop_sequence> result;
  result.reserve (nests.size ());
  for (loop_p each : nests)
    result.push_back ({ each });
  return result;
}

region
region_of (const loop_sequence &nests)
{
  return { loop_preheader_edge (nests.front ()), exit_of (nests.back ()),
           nests };
}

} // namespace peepx::loops
