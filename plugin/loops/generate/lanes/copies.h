/* Copies an array to the buffer of a strip, or back.

     a[j][k]     j0: 0 1 2 3                  k0: 0 4 8 c
                 j1: 4 5 6 7       ◄──►       k1: 1 5 9 d
                 j2: 8 9 a b                  k2: 2 6 a e
                 j3: c d e f                  k3: 3 7 b f

   Where rows are adjacent in memory, square blocks are turned in registers.  */

#pragma once

#include "loops/generate/lanes/storage.h"

namespace peepx::loops
{

enum class direction
{
  inwards,
  outwards
};

/* Copies the cells of array NUMBER that its home lists.  */
void copy_lanes (const lane_strip &strip, lane_storage &cells, unsigned number,
                 direction way);

} // namespace peepx::loops
