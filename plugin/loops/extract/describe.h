/* Parts the trees of a draft from what a SCoP says of them.

     node: REAL_CST 2.0 of type double  ──►  scop:  v2 = double C0
                                             trees: constants[0], types[0]  */

#pragma once

#include "loops/extract/arrays/draft.h"

namespace peepx::loops::modelling
{

/* Adds each type, value and function to SCOP and to TREES when it is first met,
   under one number.  */
class describer
{
public:
  describer (scop &scop, scop_trees &trees) : m_scop (scop), m_trees (trees) {}

  /* Appends DRAFT to the arrays, and returns it, still without an id.  */
  array &add (const draft_array &draft);
  /* The index of a parameter stays that of its symbol.  */
  node describe (const draft_node &draft);

private:
  type_ref describe (tree type);
  std::string unused_type_name (tree type) const;

  scop &m_scop;
  scop_trees &m_trees;
};

/* The rules of arithmetic in the current function.  */
semantics current_semantics ();

} // namespace peepx::loops::modelling
