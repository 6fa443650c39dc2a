/* Candidates for static control parts, found on the natural loop tree.  */

#pragma once

#include "loops/refusal.h"

namespace peepx::loops
{

/* Sibling loops and the code between them, entered and left by one edge.  */
struct region
{
  edge entry = nullptr;
  edge exit = nullptr;
  /* The outermost loops, in the order they run.  */
  std::vector<loop_p> nests;

  /* The loop around the region; the root of the tree if there is none.  */
  loop_p parent () const { return loop_outer (nests.front ()); }
};

/* The length of the longest chain of loops from LOOP inward, LOOP included.  */
unsigned nest_height (const class loop *loop);

/* Whether FN has a loop inside a loop.  Looks at no statement.  */
bool has_nest (function *fn);

/* The statement that best stands for LOOP in a remark, or null.  */
gimple *loop_statement (loop_p loop);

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

/* Whether STMT has no effect that the model needs to keep.  */
bool is_inert (const gimple *stmt);

/* Whether CALL is one of the markers that tie an `omp simd' loop to its
   per-lane variables.  */
bool is_simd_marker (const gimple *stmt);

} // namespace peepx::loops
