/* From a region to its polyhedral model.  */

#pragma once

#include "loops/detect/region.h"
#include "loops/model/preconditions.h"
#include "loops/scop-trees.h"
#include "support/options.h"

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

/* A refusal that names the option LIMIT and its value.  */
refusal over_budget (cause why, const tuning &limit);

/* Needs dominators, and changes only statement uids.  */
or_refusal<modelled_region> build_model (const region &region,
                                         const isl::context &isl);

} // namespace peepx::loops::modelling
