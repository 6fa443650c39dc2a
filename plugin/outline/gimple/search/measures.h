/* What the search counts while it unifies copies, for the price to be made of.
   Each entry adds to the counts, so that a region of every length can be priced
   without going over it again.  */

#pragma once

#include "outline/gimple/list/listing.h"

namespace peepx::outline
{

struct measures
{
  /* What a copy takes where it stands, and what passing its arguments would. */
  struct copy
  {
    cost size = 0, arguments = 0;
  };

  std::vector<copy> copies;
  /* The statements of the body, with what it takes to get their values.  */
  cost body_size = 0;
  /* The size of what follows the last constant that differs.  GCC keeps only
     one such end of copies that jump to one place.  */
  cost common_end = 0;
  unsigned calls = 0;
  /* The offset of the last call that returns.  */
  std::optional<position> last_call;
  bool has_branch = false;
  /* How many parameters are arguments, and the bytes of those in a row.  */
  unsigned passed = 0, row_bytes = 0;
  /* The length of the table's list of addresses.  */
  size_t listed_addresses = 0;
  /* How many values the body must keep over a call.  */
  unsigned saved_parameters = 0, saved_results = 0;
  /* How many loops the copies make; see runs.h.  */
  unsigned runs = 0;
};

} // namespace peepx::outline
