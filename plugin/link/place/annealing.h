/* Orders pieces so that as many ties as possible are short.  It knows nothing
   of code.

   Each step takes one piece out, tries it beside some that it is tied to, and
   puts it where it gains most.  Early on, a small loss is accepted too.  Only
   ties near the two places can change, so a step takes constant time.  */

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace peepx::link
{

/* GAIN is had if a place in one piece is at most REACH from one in another.  */
struct tie
{
  uint32_t from, to;
  int from_offset, to_offset;
  int reach, gain;
};

struct annealing
{
  /* How many pieces at the front stay there.  At least one must.  */
  size_t pinned;
  size_t steps;
  /* The loss that the first step accepts.  */
  int tolerance;
};

/* ORDER holds indices into SIZES.  The outcome depends on nothing but the
   arguments.  */
void anneal (std::vector<uint32_t> &order, const std::vector<int> &sizes,
             const std::vector<tie> &ties, const annealing &);

} // namespace peepx::link
