/* Selects and comparisons as plain arithmetic on bits.  */

#pragma once

#include "scalarize/finish/trial-expansion.h"
#include "support/gimple-builder.h"

namespace peepx::scalarize
{

/* Emits arithmetic as it is written here.  The simplifier would turn it back
   into selects.  */
class masking
{
public:
  explicit masking (gimple_builder &out) : m_out (out) {}

  /* Whether TEST holds, as a boolean.  It stays a comparison if that needs no
     jump, or if nothing else would be as quiet for a NaN.  */
  tree holds (const comparison &test);

  /* These two give the bits of their result, as an unsigned integer.  CONDITION
     is a boolean, and VALUE a signed integer.  */
  tree select (tree condition, tree if_true, tree if_false);
  tree absolute (tree value);

  /* Converts between integers and pointers, and keeps the bits of a float.  */
  tree cast (tree type, tree value);

private:
  tree apply (tree_code code, tree a, tree b = NULL_TREE);
  tree bits (tree value);
  tree top_bit (tree value);
  tree mask (tree type, tree condition, bool is_inverted);
  tree step_if (tree condition, tree stepped, tree start, bool is_inverted);
  tree compare_integers (const comparison &test);
  tree compare_floats (const comparison &test);

  gimple_builder &m_out;
};

} // namespace peepx::scalarize
