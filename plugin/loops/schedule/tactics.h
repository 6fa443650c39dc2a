/* The ways to run a group faster.  Each gives nothing where it does not
   apply or would not pay.  */

#pragma once

#include "loops/schedule/nest.h"

namespace peepx::loops
{

/* The best code for SOURCE, which has the coordinates of the source.  If that
   is no better than the source, the outcome has no steps.  */
outcome schedule_group (const graph &source, const site &where);

/* Keeps one loop that all tasks share, and schedules what is inside it.  */
outcome schedule_inside_loop (const graph &source, const site &where);

/* Keeps blocks of sums in registers, and their operands in the caches.  SOURCE
   is the same group as BAND, as it was written.  */
std::optional<outcome>
tile_for_registers (const graph &band, const graph &source, const site &where);

/* The same for a sum over several loops, which no band can hold.  SOURCE has
   the coordinates of the source.  */
std::optional<outcome> tile_nested_sums (const graph &source,
                                         const site &where);

/* Picks the innermost loop of BAND, and tiles the band if data is reused.
   SOURCE is the same group as it was written.  */
std::optional<outcome> tile_for_caches (const graph &band, const graph &source,
                                        const site &where);

/* Gives temporaries a cell for each point of a tile, so that the statements
   that they tie together can be scheduled apart.  */
std::optional<outcome> expand_temporaries (const graph &source,
                                           const site &where);

/* Runs the component at NEXT and some that follow it a few rows at a time, and
   moves NEXT past them.  */
std::optional<outcome> fuse_streams (const graph &source,
                                     const partition &components,
                                     std::size_t &next, const site &where);

/* Cuts the inner loop where it writes a cell that it also reads throughout.  */
std::optional<outcome> split_at_pivot (const graph &source, const site &where);

/* Whether the size of a nest should not matter, as in tests.  */
bool ignores_sizes ();

} // namespace peepx::loops
