/* Threaded interpreters and state machines go from function to function by
   sibling calls, without end and without using stack.  A call in such a chain
   may move to a body only if both it and the call of the body stay jumps.  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

class tail_chains
{
public:
  /* The calls of the current function that may be links of an endless chain. */
  std::unordered_set<gimple *> links_here ();

private:
  bool ends_chain (gcall *call, tree caller, unsigned depth);

  /* By function: whether every chain that enters it comes to an end.  */
  std::unordered_map<tree, bool> m_ends;
};

/* How many argument registers a TYPE can use up, with those it skips.  */
unsigned most_registers_for (tree type);

/* Whether CALL surely passes nothing on the stack.  */
bool has_register_arguments (gcall *call);

} // namespace peepx::outline
