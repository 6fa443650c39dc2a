/* The stretches that a section loses, and where that leaves the rest.  */

#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace peepx::link
{

struct stretch
{
  uint32_t begin, end;

  bool holds (uint32_t offset) const { return offset >= begin && offset < end; }
};

struct cuts
{
  /* In their order.  */
  std::vector<stretch> removed;

  /* The new place of OFFSET.  All that is removed lies where the cut is.  */
  uint32_t moved (uint32_t offset) const
  {
    uint32_t lost = 0;
    for (const stretch &each : removed)
      lost += std::clamp (offset, each.begin, each.end) - each.begin;
    return offset - lost;
  }
  uint32_t length (uint32_t begin, uint32_t bytes) const
  {
    return moved (begin + bytes) - moved (begin);
  }
};

} // namespace peepx::link
