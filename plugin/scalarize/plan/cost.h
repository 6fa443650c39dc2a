/* Estimates, in instructions, what each way of doing a vector operation
   costs.  */

#pragma once

#include "scalarize/model/operation.h"

namespace peepx::scalarize
{

struct estimate
{
  /* A form is missing if the operation cannot, or must not, be done in it.  */
  std::optional<unsigned> packed;
  std::optional<unsigned> lanes;
  /* Whether `packed` stands for leaving the statement whole, to the target or
     to GCC.  */
  bool packed_is_whole = false;
};

estimate estimate_cost (const operation &op);

/* Whether the target has a register for each vector of OP.  */
bool is_native (const operation &op);

/* Whether the target has instructions for OP, on whole vectors or on narrower
   ones.  */
bool target_has (const operation &op);

/* The cost of bringing a value laid out as SHAPE into form TO from the
   other.  */
unsigned conversion_cost (const layout &shape, form to);

/* Whether OP takes its operand INDEX in whichever form that is defined.  */
bool takes_any_form (const operation &op, unsigned index);

/* How much an instruction in BLOCK counts: by how often it runs, unless size is
   what matters.  */
unsigned weight_of (basic_block block);

} // namespace peepx::scalarize
