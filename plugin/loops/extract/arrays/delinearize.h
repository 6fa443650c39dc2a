/* Recovers the dimensions of an array from the offsets at which it is used:
   N*M*i + M*j + k becomes [i][j][k] with strides N*M, M and 1.

   Any split is right as long as distinct subscripts name distinct cells, which
   the run-time check confirms.  The choices here decide only whether it will.
 */

#pragma once

#include "loops/extract/context/context.h"

namespace peepx::loops::modelling
{

/* One use of an array.  */
struct flat_access
{
  /* In elements from the array's pointer.  */
  polynomial offset;
  gimple *statement;
};

struct array_shape
{
  /* The part of all offsets that goes into the base address.  */
  polynomial origin;
  /* In elements, outermost first.  */
  std::vector<polynomial> strides;
  /* For each access, one for each stride.  */
  std::vector<std::vector<isl::pw_aff>> subscripts;
  /* For each stride, all the subscripts that are used.  */
  std::vector<isl::set> extents;
};

/* ROW_LENGTHS are the constant strides that the types of the accesses
   suggest.  */
std::optional<array_shape> delinearize (context &shared,
                                        std::vector<flat_access> accesses,
                                        std::set<int64_t> row_lengths);

} // namespace peepx::loops::modelling
