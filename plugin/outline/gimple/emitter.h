/* Builds the GIMPLE statements of bodies and of their callers.  */

#pragma once

#include "outline/gimple/plan.h"

namespace peepx::outline
{

/* Builds statements at the end of a block.  */
class emitter
{
public:
  basic_block block = nullptr;
  location_t location = UNKNOWN_LOCATION;

  void add (gimple *stmt) const;
  tree compute (tree type, tree_code code, tree first,
                tree second = NULL_TREE) const;
  /* A name for REFERENCE: a load, or a part or view of another name.  */
  tree fetch (tree reference) const;
  tree convert (tree type, tree operand) const;
  /* OPERAND + AMOUNT, which wraps if it is an integer.  */
  tree displace (tree operand, HOST_WIDE_INT amount) const;
  /* The value of WHAT as a TYPE.  */
  tree materialize (tree type, const argument &what) const;
};

/* A reference to the TYPE at POINTER + OFFSET that may alias anything.  */
tree memory_at (tree type, tree pointer, HOST_WIDE_INT offset);

} // namespace peepx::outline
