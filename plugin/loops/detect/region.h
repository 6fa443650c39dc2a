/* Candidates for static control parts, found on the natural loop tree.  */

#pragma once

#include "loops/refusal.h"

namespace peepx::loops
{

/* A store that stands in for a call of memset, memcpy or memmove.  Its
   alignment, and that of the load that feeds it, is only a guess.  */
struct block_store
{
  gassign *store = nullptr;
  gassign *load = nullptr;
  /* The call is right even if its two blocks overlap; the loop is not.  */
  bool is_move = false;
  /* If not null, a flag that must be set for the loops to cover the block.  */
  tree is_whole = NULL_TREE;
  /* The test of the outermost of those loops.  */
  gcond *start = nullptr;
};

/* Sibling loops and the code between them, entered and left by one edge.  */
struct region
{
  edge entry = nullptr;
  edge exit = nullptr;
  /* The outermost loops, in the order they run.  */
  std::vector<loop_p> nests;
  /* Those of the whole function.  */
  std::vector<block_store> block_stores = {};

  /* The loop around the region; the root of the tree if there is none.  */
  loop_p parent () const { return loop_outer (nests.front ()); }
};

/* The length of the longest chain of loops from LOOP inward, LOOP included.  */
unsigned nest_height (const class loop *loop);

/* Whether FN has a loop inside a loop.  Looks at no statement.  */
bool has_nest (function *fn);

/* The statement that best stands for LOOP in a remark, or null.  */
gimple *loop_statement (loop_p loop);

/* Where the source has LOOP.  If nothing in it has a line: where it has the
   function.  */
location_t loop_location (loop_p loop);

/* Judges the shape and the side effects of loops, each loop once.  */
class detector
{
public:
  /* Why LOOP, with all that it holds, cannot be part of a SCoP.  */
  const std::optional<refusal> &fault (loop_p loop);

  /* The faultless loops among SIBLINGS, as maximal sequences.  */
  std::vector<std::vector<loop_p>>
  sequences (const std::vector<loop_p> &siblings);

private:
  std::optional<refusal> find_fault (loop_p loop);
  bool is_followed_by (loop_p first, loop_p second);

  std::map<int, std::optional<refusal>> m_faults;
};

/* The loops directly inside LOOP, in the order they run.  */
std::vector<loop_p> inner_loops (loop_p loop);

/* The region from the first to the last of NESTS, which are all or a stretch
   of one of the detector's sequences.  */
region region_of (const std::vector<loop_p> &nests);

/* If STMT is a PHI outside any loop header, and all its arguments are the same:
   that value.  Otherwise null.  */
tree passed_on (gimple *stmt);

/* Whether STMT has no effect that the model needs to keep.  */
bool is_inert (const gimple *stmt);

enum class errno_value
{
  domain,
  range
};

/* The one value that CALL can give errno, if there is only one.  The order of
   calls that agree on it does not show.  */
std::optional<errno_value> errno_set_by (const gcall *call);

/* Whether STMT is pow (x, 2).  GCC makes that x * x, which leaves errno alone,
   but only after this pass.  */
bool is_square (const gimple *stmt);

/* Whether CALL is one of the markers that tie an `omp simd' loop to its
   per-lane variables.  */
bool is_simd_marker (const gimple *stmt);

} // namespace peepx::loops
