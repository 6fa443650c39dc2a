/* What extraction hands on: the SCoP to the scheduler, the preconditions to the
   check, and the trees to the code generator.  */

#pragma once

#include "loops/extract/context/preconditions.h"
#include "loops/scop-trees.h"

namespace peepx::loops::modelling
{

struct modelled_region
{
  scop model;
  scop_trees trees;
  /* What must hold at run time for MODEL to be exact.  */
  preconditions facts;
  /* The symbol of each of the model's parameters.  */
  std::vector<symbol_id> parameters;
  /* The parts of a complex value follow one another.  */
  std::vector<live_out> live_outs;
};

} // namespace peepx::loops::modelling
