/* Stage 1, legality: what may move to another function at all.

   A body is a different function from its copies: it has its own frame, its own
   return address, and knows less.  Most statements do not care.  Those that do
   stay where they are, and split the code around them:

       n = strlen (s);           may move
       p = alloca (n + 1);       stays: the memory would go with the body's
   frame memcpy (p, s, n + 1);     may move

   The files of this folder answer such questions about a function, a call or a
   condition.  They only read the code.  This one has what all stages ask.  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

/* When the outliner runs.  The earlier it is, the more alike copies still look,
   and the more a body hides from the optimizers that come after.  */
enum class phase
{
  unoptimized, /* As written; only long runs of blocks are taken.  */
  early,       /* Before inlining.  */
  late         /* Just before expansion.  */
};

/* Whether STMT stands for any code or value.  Debug statements do not, and must
   never sway a decision: -g changes no instruction.  */
bool is_real (gimple *stmt);

/* Whether NODE has statements, and those are in SSA form.  */
bool has_ssa_body (cgraph_node *node);

/* Whether DECL, or its type, has one of the attributes NAMES.  */
bool has_attribute (tree decl, std::initializer_list<const char *> names);

/* Marks the outliner's tables.  It survives into link-time compilation, and no
   source can spell it.  Its value is the kind of the table.  */
constexpr char table_attribute[] = "peepx table";

bool is_table (tree object);

/* Calls VISIT on each real statement of FN, PHIs aside.  */
template <typename Visitor>
void
for_each_statement (function *fn, Visitor visit)
{
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
      if (is_real (gsi_stmt (at)))
        visit (gsi_stmt (at));
}

} // namespace peepx::outline
