/* What a test of the run-time check is there for.  Remarks and counts are made
   from these, so they say what the check does and nothing else.  */

#pragma once

#include "loops/scop/isl.h"

namespace peepx::loops::modelling
{

struct requirement
{
  enum class kind
  {
    /* The parameters lie in SET, where the new order pays.  */
    sizes,
    /* The parameters lie outside SET, where the model is wrong.  */
    assumption,
    /* The parameters lie in SET, where the source makes a hoisted load too.  */
    safe_load,
    no_overflow,
    /* An address or a distance is a whole number of elements.  */
    whole_elements,
    allocated,
    even_rows,
    /* Of the footprint FIRST.  */
    within_rows,
    /* Of the footprints FIRST and SECOND.  */
    disjoint
  };

  kind what;
  isl::set set = {};
  unsigned first = 0, second = 0;
};

} // namespace peepx::loops::modelling
