/* An idiom is a way of writing that the general rules cannot model, or model
   badly, but that is affine under an assumption: two buffers that are swapped,
   a matrix behind a table of rows.  Each is a file of extract/idioms/.  */

#pragma once

#include "loops/extract/evolution/evolver.h"

namespace peepx::loops::modelling
{

/* A load or store, once it has been given to an array of the model.  */
struct array_use
{
  gassign *statement;
  /* The pointer from which the array is reached.  */
  symbol_id pointer;
  /* As in footprint::array.  */
  unsigned array;
  /* What all the array's cells are taken to be aligned to, in bytes.  */
  unsigned alignment;
};

/* An idiom overrides the hooks that it needs.  One that returns nothing does
   not apply, and the next idiom is asked, or else the general rules.  */
class idiom
{
public:
  virtual ~idiom () = default;

  /* The value of NAME, which is defined in the region.  Asked first of all.  */
  virtual std::optional<evolution> value_of (tree) { return std::nullopt; }
  /* A value to assume for the subtraction STMT, in place of DIFFERENCE.  */
  virtual std::optional<int64_t>
  usual_difference (gassign * /*stmt*/, const polynomial & /*difference*/)
  {
    return std::nullopt;
  }
  /* A value to assume for NAME, in place of its SYMBOL.  IS_NEW is true the
     first time, when the assumption must be made.  */
  virtual std::optional<int64_t>
  usual_value (tree /*name*/, const polynomial & /*symbol*/, bool /*is_new*/)
  {
    return std::nullopt;
  }
  /* May improve on PLACE, the address of REFERENCE.  Called for each level of a
     reference, from its base outward.  */
  virtual void refine (tree /*reference*/, address & /*place*/) {}
  /* Called last, with every access.  Adds any further preconditions; or refuses
     the region, and returns false.  */
  virtual bool confirm (const std::vector<array_use> &) { return true; }
};

using idiom_list = std::vector<std::unique_ptr<idiom>>;

} // namespace peepx::loops::modelling
