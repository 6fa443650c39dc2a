/* Asks GCC whether it would expand a statement with a jump.

   Each question is put to the expander itself, for the block that was last
   named to rtl_profile_for_bb.  It changes no statement.  */

#pragma once

#include "support/gcc.h"

namespace peepx::scalarize
{

/* The test A CODE B.  */
struct comparison
{
  tree_code code;
  tree a;
  tree b;
};

/* Whether values of TYPE can be worked on as the bits of an integer.  The
   questions below are only about such values.  */
bool is_maskable (tree type);

/* The comparison that STMT assigns, if it is one of scalars.  STMT may be
   null.  */
std::optional<comparison> comparison_in (gassign *stmt);

/* The comparison behind the CONDITION of a select, which GCC 12 may have put
   inside the select.  */
std::optional<comparison> comparison_behind (tree condition);

/* Whether it takes a jump to turn TEST into 0 or 1.  A call of the library does
   not count: nothing that we could put in its place would be better.  */
bool comparison_jumps (const comparison &test);

/* Whether the COND_EXPR STMT would jump.  */
bool select_jumps (gassign *stmt);

/* Whether STMT, a minimum, maximum or absolute value, would jump.  */
bool arithmetic_jumps (gassign *stmt);

/* Whether the target can select between two words.  */
bool has_conditional_move ();

} // namespace peepx::scalarize
