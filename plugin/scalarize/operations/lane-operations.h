/* The scalar forms that a `lanewise` rule can name, for instructions that no C
   function matches.  */

#pragma once

#include "scalarize/emit/lane-builder.h"

namespace peepx::scalarize
{

struct lane_operation
{
  const char *name;
  unsigned operand_count;
  /* Whether it suits operands whose lanes are of the first type and a result of
     the second.  */
  bool (*accepts) (tree, tree);
  /* One lane of the result, which is of the given type.  */
  tree (*compute) (lane_builder &, tree, const pieces &);

  /* Whether the second operand is a shift count, which may be any integer.  */
  bool counts_by_second_operand () const
  {
    return std::string_view (name).find ("shift-") != std::string_view::npos;
  }
};

/* The operation called NAME, or null.  */
const lane_operation *find_lane_operation (std::string_view name);

} // namespace peepx::scalarize
