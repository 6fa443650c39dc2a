/* The values of the parameters for which a nest is large enough.

     { [i, j] : 0 <= j < i < n }, at least 32 along j      [n] -> { : n > 32 }

   The run-time check tests such a set first, and sends other sizes to the loops
   of the source.  */

#pragma once

#include "loops/schedule/ast/context.h"
#include "loops/schedule/cost/thresholds.h"

namespace peepx::loops
{

/* The SCoP's parameters for which DOMAIN meets WANTED, or a few more.  */
isl::set large_enough (const symbol_table &symbols, const isl::set &domain,
                       const threshold &wanted);

/* The same for any of WANTED.  Nothing if there are no such values, as when the
   sizes are small constants, unless sizes are to be ignored.  */
std::optional<isl::set> profitable_sizes (const ast_context &where,
                                          const isl::set &domain,
                                          const thresholds &wanted);

} // namespace peepx::loops
