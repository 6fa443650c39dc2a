/* What may be outlined, and what may become a parameter: the policy tables
   applied to GCC's functions and calls.  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

enum class phase
{
  unoptimized, /* As written; only long runs of blocks are taken.  */
  early,       /* Before inlining.  */
  late         /* Just before expansion.  */
};

/* Why no code can be taken out of FN, or null.  */
const char *function_obstacle (function *fn, phase when);

/* Only functions that agree in this share code: their options, their section
   and the sanitizers that they are exempt from.  */
std::vector<HOST_WIDE_INT> kinship_of (const cgraph_node *node);

/* Whether the early optimizers are likely to do away with much of STMT.  */
bool may_fold_away (gimple *stmt);

/* Whether CALL does the same in whichever function it stands.  */
bool may_outline_call (gcall *call);

/* Whether argument INDEX of CALL, if it is a constant, has to stay one.  */
bool needs_constant_argument (gcall *call, unsigned index);

/* Whether calls of CALLEE may go through a pointer.  */
bool may_call_indirectly (tree callee);

/* Whether the first of ATTRIBUTES, of the function type TYPE, changes how such
   functions are called.  */
bool sets_convention (tree type, tree attributes);

/* Whether a value of the neutral type TYPE travels in one register.  */
bool is_passable (tree type);

/* Whether the profile or the author says that BLOCK is hot.  */
bool is_hot (basic_block block);

} // namespace peepx::outline
