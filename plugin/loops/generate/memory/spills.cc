#include "loops/generate/memory/spills.h"

#include "loops/generate/memory/limits.h"
#include "loops/generate/walk.h"
#include "loops/target.h"

namespace peepx::loops
{

unsigned
operand_bytes (const scop_trees &trees, const code &steps)
{
  std::set<const assignment *> all;
  each_step (steps, [&] (const step &one) {
    if (auto *run = std::get_if<run_step> (&one.action))
      all.insert (run->what.get ());
    else if (auto *tile = std::get_if<register_tile_step> (&one.action))
      for (const kernel &each : tile->kernels)
        all.insert (each.what.get ());
  });
  unsigned bytes = 0;
  for (const assignment *what : all)
    for (const node &one : what->nodes)
      if (one.operands.empty ())
        {
          const std::vector<unsigned> widths
              = vector_widths (trees.type_of (one));
          bytes += int_size_in_bytes (trees.type_of (one))
                   * (widths.empty () ? 1 : widths.front ());
        }
  return bytes;
}

unsigned
most_lanes (const scop &scop, const scop_trees &trees, const loop_step &loop)
{
  long broadcasts = 0;
  tree element = NULL_TREE;
  each_step (loop.body, [&] (const step &inner) {
    const auto *run = std::get_if<run_step> (&inner.action);
    if (!run)
      return;
    const assignment &what = *run->what;
    element = trees.element_of (scop.arrays[what.write.array]);
    for (const node &one : what.nodes)
      broadcasts
          += one.kind == node_kind::read
                 ? is_invariant_in (what.reads[one.index], *run, loop.counter)
                 : one.kind == node_kind::invariant;
  });
  if (!element || loop.kind != loop_kind::independent)
    return 0;
  const std::vector<unsigned> widths = vector_widths (element);
  for (unsigned width : widths)
    {
      /* Other values get half of the registers and of the allowance.  */
      tree vector = lanes_type (element, width, element);
      const long spilled = broadcasts - register_count (vector) / 2;
      if (spilled * int_size_in_bytes (vector) <= stack_allowance () / 2
          || width == widths.back ())
        return width == widths.front () ? 0 : width;
    }
  return 0;
}

} // namespace peepx::loops
