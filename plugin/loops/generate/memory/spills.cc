#include "loops/generate/memory/spills.h"

#include "loops/generate/memory/limits.h"
#include "loops/generate/walk.h"
#include "loops/target.h"

namespace peepx::loops
{
namespace
{

unsigned
operand_bytes (const scop_trees &trees, const assignment &what)
{
  unsigned bytes = 0;
  for (const node &one : what.nodes)
    if (one.operands.empty ())
      {
        const std::vector<unsigned> widths
            = vector_widths (trees.type_of (one));
        bytes += int_size_in_bytes (trees.type_of (one))
                 * (widths.empty () ? 1 : widths.front ());
      }
  return bytes;
}

} // namespace

/* Loops that run one after another share their places on the stack.  */
unsigned
operand_bytes (const scop_trees &trees, const code &steps)
{
  unsigned most = 0;
  each_step (steps, [&] (const step &one) {
    if (const auto *tile = std::get_if<register_tile_step> (&one.action))
      for (const kernel &each : tile->kernels)
        most = std::max (most, operand_bytes (trees, *each.what));
    const auto *loop = std::get_if<loop_step> (&one.action);
    if (!loop || loop->kind != loop_kind::independent)
      return;
    unsigned bytes = 0;
    each_step (loop->body, [&] (const step &inner) {
      if (const auto *run = std::get_if<run_step> (&inner.action))
        bytes += operand_bytes (trees, *run->what);
    });
    most = std::max (most, bytes);
  });
  return most;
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
