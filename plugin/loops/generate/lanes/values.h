/* The values that the lanes of one strip have, and the changes of their layout.

     2 vectors of 4 lanes, in a strip from 8 to 13:    8  9 10 11   10 11 12 13

   The last vector steps back so as not to pass the end.  Two lanes then do the
   same work on the same cells, which is harmless as long as each assignment
   loads for all lanes before it stores for any.  */

#pragma once

#include "loops/generate/function/context.h"

namespace peepx::loops
{

struct lane_value
{
  enum class layout
  {
    uniform,
    /* A boolean is a mask: an integer in each lane, with all bits alike.  */
    vectors,
    scalars
  };

  layout is = layout::uniform;
  /* Of one lane.  */
  tree type = NULL_TREE;
  std::vector<tree> parts = {};
  /* For a mask: the comparisons that it comes straight from, if any.  */
  std::vector<tree> tests = {};
};

class lane_strip
{
public:
  lane_strip (function_context &context, const lanes_step &step,
              unsigned vectors)
      : context (context), out (context.out), step (step), vectors (vectors),
        width (step.width)
  {
  }

  unsigned lanes () const { return vectors * width; }
  /* Starts the strip from FIRST to LAST.  */
  void begin (tree first, tree last);
  /* The iteration in the first lane of the vector whose NUMBER is given at run
     time.  */
  tree start_of (tree number) const;
  /* Binds the symbol of the lane to the iteration in LANE.  */
  void enter_lane (unsigned lane) const;

  tree vector_of (tree type) const;
  tree mask_type () const;
  /* Whether the target has registers for vectors of TYPE.  */
  bool has_vectors (tree type) const;
  /* Whether those are also like adjacent cells of TYPE, as a mask is not.  */
  bool loads_vectors (tree type) const;

  /* Vector NUMBER of VALUE, and its scalar for LANE, whatever its layout.  */
  tree vector (const lane_value &value, unsigned number) const;
  tree scalar (const lane_value &value, unsigned lane) const;
  /* The parts of VALUE, in vectors if IN_VECTORS and else in scalars.  */
  std::vector<tree> parts (const lane_value &value, bool in_vectors) const;

  /* The conversion CODE of each lane of VECTOR, to give a TYPE.  */
  tree converted (tree_code code, tree type, tree vector) const;
  /* MASK with lanes as wide as those of the type VECTOR.  */
  tree mask_for (tree vector, tree mask) const;
  /* THEN in the lanes of MASK, and OTHERWISE, which may be null for zero.  */
  tree blend (tree mask, tree then, tree otherwise) const;
  /* Whether any bit of the vector of integers BITS is set.  */
  tree any_bit (tree bits) const;
  /* Whether the boolean TEST is WANTED in some lane.  */
  tree any_lane (const lane_value &test, bool wanted) const;
  /* The mask for a TEST that compares two vectors of the type COMPARED.  */
  tree mask_of (tree test, tree compared) const;

  function_context &context;
  function_builder &out;
  const lanes_step &step;
  const unsigned vectors, width;
  /* How many lanes, from the first on, repeat iterations of the strip before.
   */
  tree repeated = index_constant (0);

private:
  tree kept_rounded (tree vector) const;

  tree m_first = NULL_TREE, m_last = NULL_TREE;
  /* By vector.  */
  std::vector<tree> m_starts;
};

/* The unsigned integer with as many bits as TYPE takes, or a vector of such. */
tree bits_of (tree type);

} // namespace peepx::loops
