/* What the scheduler needs to know of the target.  */

#pragma once

#include "loops/model/scop.h"

namespace peepx::loops
{

std::int64_t first_cache_bytes ();
std::int64_t second_cache_bytes ();

/* SIZE, or the user's limit on the side of a tile, as a multiple of GRAIN.  */
std::int64_t tile_side (std::int64_t size, std::int64_t grain = 1);

/* While it lives, the three budgets below share BYTES.  */
class buffer_budget_scope
{
public:
  explicit buffer_budget_scope (unsigned bytes);
  buffer_budget_scope (const buffer_budget_scope &) = delete;
  ~buffer_budget_scope ();
};

/* The bytes that generated code may take for operands packed by lane and by
   row, and for expanded temporaries.  */
unsigned panel_budget ();
unsigned row_panel_budget ();
unsigned scratch_budget ();

/* The numbers of lanes that vectors of ELEMENT can have, widest first.  */
std::vector<unsigned> vector_widths (tree element);

/* The most lanes of ELEMENT, if GCC's vectorizer would settle for fewer; or 0.
 */
unsigned lanes_beyond_preference (tree element);

/* The type of WIDTH values of type ELEMENT side by side: ELEMENT itself if
   WIDTH is 1, and a mask if it is boolean, for comparing values like LIKE.  */
tree lanes_type (tree element, unsigned width, tree like);

/* How many registers can hold a value of TYPE.  */
unsigned register_count (tree type);

/* Whether the target computes operation or call WHAT, one of NODES, in WIDTH
   lanes at once, in vectors as long as those of LIKE.  */
bool has_vector_form (const node &what, const std::vector<node> &nodes,
                      unsigned width, tree like);

/* The internal function that does the work of the call WHAT, or IFN_LAST.  */
internal_fn internal_form (const node &what);

} // namespace peepx::loops
