/* The last stage: writes each plan for a nest as a function of its own, and
   calls them in turn, behind the run-time check, until one has run.

     void product (n, a, b, c)          void product (n, a, b, c)
     {                                  {
       for (i...)                         if (the check fails)
         for (j...)                         the nest as it was;
           for (k...)                     else if (!product.loops.0 (n, a, b,
   c)) c[i][j] += ...;                product.loops.1 (n, a, b, c); } }

   The first function packs operands, and declines if it can get no buffers. The
   second needs none.  They stand apart from the nest so that their frames are
   on the stack only while they run, and so that the original loops, which small
   sizes still take, compile as they did before.

     versioning.h   the blocks that are added to the user's function
     steps.h        a plan's loops and branches
     function/      a new function, and the expressions in it
     tiles/         register tiles and the packing of their operands
     threads/       loops that run on libgomp
     memory/        buffers, and the limits on them and on the stack
     commit/        adds the functions to the unit, if their frames fit  */

#pragma once

#include "loops/check/tests.h"
#include "loops/detect/region.h"
#include "loops/extract/modelled-region.h"
#include "loops/schedule/plan.h"

namespace peepx::loops
{

/* The code for one plan.  Its functions are not part of the unit until they are
   committed.  */
struct version
{
  tree function = NULL_TREE;
  /* What FUNCTION has teams of threads run.  */
  std::vector<tree> thread_functions;
  /* A test that is always true and leads to the call.  To make it false takes
     the version out.  */
  gcond *gate = nullptr;
  /* What the operands of its statements would take if all were spilled.  */
  unsigned operand_bytes = 0;
  /* For the remark and the report.  */
  std::string summary, listing;
};

/* What has been put beside one nest.  */
struct new_code
{
  /* To make it true sends every run to the original nest.  */
  gcond *first_test = nullptr;
  /* The fastest comes first.  */
  std::vector<version> versions;
  /* Where the nest starts and ends in the source.  */
  location_t location = UNKNOWN_LOCATION;
  int last_line = 0;
};

/* Puts TESTS before ORIGINAL, and has the first of PLANS that can run do so
   when they pass.  MODELLED describes ORIGINAL, and TESTS are its check. Leaves
   SSA form, loops and dominators right.  The result must be given to `commit'
   before the pass ends.  */
new_code generate (const region &original, modelling::modelled_region &modelled,
                   modelling::test_sequence &tests,
                   const std::vector<plan> &plans);

} // namespace peepx::loops
