/* Finds sums of products of narrow integers, and the instruction for them.

     total += w[o][z] * (in[x][z] + zero);

   Here both factors have a core of 8 bits, and that of the rows an offset.  An
   instruction that multiplies pairs of 16 bits takes the factors whole.  One
   that multiplies fours of 8 bits takes the cores, and the generator adds
   zero * (the sum of w) to the result.  */

#pragma once

#include "loops/schedule/analysis/statement.h"
#include "loops/schedule/contraction-tile.h"
#include "loops/schedule/machine.h"

namespace peepx::loops
{

/* UPDATE as a product for vectors of WIDTH lanes, with the instruction that
   takes the most terms at once.  VARIATIONS are those of its nodes.  */
std::optional<integer_product>
find_product (const machine &target, const poly_stmt &update,
              const std::vector<unsigned> &variations, unsigned width);

} // namespace peepx::loops
