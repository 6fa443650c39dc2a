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

/* Whether CALL is of memcpy or its like, with a constant size.  */
bool may_expand_inline (gcall *call);

/* Whether STMT is a signed division for which GCC, knowing that the operands
   are not negative, may call the library's unsigned one.  A body would not
   know. */
bool picks_library_call_by_range (gassign *stmt);

/* Whether what inlining reveals may save STMT a call: of the library, for a
   division or a block of memory, or of its own function, which becomes a loop.
   In an early body that call would stay.  */
bool may_yet_become_cheaper (gimple *stmt);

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
