/* The last stage: writes each plan for a nest as a function of its own, and
   calls the first whose run-time check passes.

     for (i...)                  if (the check passes
       for (j...)                    && product.loops.0 (n, a, b, c))
         for (k...)                ;
           c[i][j] += ...        else
                                   the nest as it was

   A function that packs operands declines if it can get no buffers.  The
   functions stand apart from the nest so that their frames are on the stack
   only while they run, and so that the original loops, which small sizes still
   take, compile as they did before.

     versioning.h   the blocks that are added to the user's function
     steps.h        a plan's loops and branches
     library.h      calls of the C library and of libgomp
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
#include "support/report.h"

namespace peepx::loops
{

/* The code for one plan.  Its functions are not part of the unit until they are
   committed.  */
struct version
{
  tree function = NULL_TREE;
  /* What FUNCTION has teams of threads run.  */
  std::vector<tree> thread_functions;
  /* The start of its check.  To make it true takes the version out.  */
  gcond *first_test = nullptr;
  /* The end of its check, which never fails unless it is given a condition.  */
  gcond *last_test = nullptr;
  /* What the operands of one of its loops would take if all were spilled.  */
  unsigned operand_bytes = 0;
  /* For the remark and the report.  */
  std::string summary, listing, condition;
  double gain = 1;
  /* If the program is to count: blocks whose first edge ends the attempt to run
     this version, each with what then failed, or nothing if it has run.  */
  std::vector<std::pair<basic_block, std::string>> ends;
};

/* What has been put beside one nest.  */
struct new_code
{
  /* In the order in which they are tried.  */
  std::vector<version> versions;
  /* Where the nest starts in the source.  */
  location_t location = UNKNOWN_LOCATION;
  /* For the report.  */
  change_details details;
};

/* One way to run a region: a model of it, the check that `build_check' has made
   of that, and the plan to follow if it passes.  */
struct alternative
{
  modelling::modelled_region &modelled;
  modelling::test_sequence &tests;
  const plan &chosen;
};

/* Puts ALTERNATIVES before ORIGINAL, to be tried in their order.  Leaves SSA
   form, loops and dominators right.  The result must be given to `commit'
   before the pass ends.  */
new_code generate (const region &original,
                   const std::vector<alternative> &alternatives);

} // namespace peepx::loops
