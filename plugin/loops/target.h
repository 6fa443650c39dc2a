/* What GCC knows of the target of the current function: in trees for the
   generator, and as a `machine' for the scheduler.  Both ask the same
   questions, so the scheduler plans no vector that cannot be generated.  */

#pragma once

#include "loops/schedule/environment.h"
#include "loops/scop-trees.h"

namespace peepx::loops
{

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

/* Whether the target divides integers as wide as an address without libgcc.  */
bool has_divide_instruction ();

/* The internal function that does the work of the call WHAT, or IFN_LAST.  */
internal_fn internal_form (const scop_trees &trees, const node &what);

/* Answers for the types and functions of one SCoP.  */
class gcc_machine final : public machine
{
public:
  explicit gcc_machine (const scop_trees &trees);

  std::vector<unsigned>
  vector_widths (const scalar_type &element) const override;
  unsigned register_count (const scalar_type &element,
                           unsigned width) const override;
  bool has_vector_form (const node &what, const std::vector<node> &nodes,
                        unsigned width, const scalar_type &like) const override;
  bool has_dot_product (const dot_product &form, unsigned width) const override;
  bool has_widening_load (const scalar_type &wide, const scalar_type &narrow,
                          unsigned width) const override;
  bool has_masked_access (const scalar_type &element,
                          unsigned width) const override;
  bool is_library_call (const node &one) const override;

  /* These are in timings.cc.  */
  unsigned vectorizer_bytes (const scalar_type &element) const override;
  timing scalar_timing (const node &what,
                        const std::vector<node> &nodes) const override;
  std::optional<timing> vector_timing (const node &what,
                                       const std::vector<node> &nodes,
                                       unsigned vector_bytes,
                                       unsigned lane_bytes) const override;
  bool sums_narrow_terms (opcode term, unsigned lane_bytes) const override;

private:
  const scop_trees &m_trees;
};

/* TARGET with the user's options, and BUFFER_BYTES for buffers.  */
environment environment_for (const machine &target, unsigned buffer_bytes);

} // namespace peepx::loops
