/* Chooses a faster order for the instances of a SCoP.

     for (i...)                       for each block of rows I, of depths K
       for (j...) {                     for each 8 columns J
         c[i][j] = 0;                     copy b[K][J] to a panel
         for (k...)                       for each 6 rows of I
           c[i][j] += a[i][k]               keep 6 x 8 cells of c in registers
                      * b[k][j];            and add to them for each k of K
       }                              (after a nest of its own has cleared c)

   Statements are split into the groups that dependences tie together.  For
   each group isl finds a band of loops that may be permuted and tiled at will,
   and the accesses decide what is done with it.  Where there is no such band,
   or no use for it, one loop is kept and the search goes on inside.  Every
   dependence is kept, so each cell sees its operations in their order.

   No file here includes a GCC header.  Each folder uses only those above it:

     analysis/    statements, dataflow, dependences and bands
     cost/        the price of any code, as a function of the sizes
     ast/         from domains to loops, bounds and conditions
     choice/      compares prices: which candidate wins, and at which sizes
     registers/   register tiles and their kernels
     prepare/     peeling and unrolling, ahead of all else
     tactics/     the ways to run a group  */

#pragma once

#include "loops/refusal.h"
#include "loops/schedule/code.h"
#include "loops/schedule/environment.h"

namespace peepx::loops
{

struct plan
{
  /* The values of the parameters for which STEPS beat the original nest.  */
  isl::set worthwhile;
  /* How many times faster they are predicted to be at typical such values.  */
  double gain = 1;
  /* What was done, for the remark.  */
  std::string summary;
  code steps;
  unsigned symbol_count = 0;
  /* Bytes of buffers for packed operands and for expanded temporaries.  */
  unsigned panel_bytes = 0, scratch_bytes = 0;
  /* It gains from having several nests together.  */
  bool is_fusion = false;

  bool needs_buffers () const { return panel_bytes + scratch_bytes > 0; }
};

/* The best plan for SCOP whose buffers fit in those of ENV.  Sets its own isl
   budget.  */
or_refusal<plan> make_plan (const scop &scop, const environment &env);

} // namespace peepx::loops
