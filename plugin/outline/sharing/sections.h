/* Where a body lies.

   A linker script puts code in RAM by object or by section name, and such code
   crashes if it calls into flash while that is being erased.  The compiler does
   not see the script, so a body goes where any pattern that takes all its users
   takes it too:

     users                            body
     .text, .text                     .text
     .fast, .fast                     .fast
     .text.nor_erase alone            .text.nor_erase
     .text.nor_erase, .text.nor_put   .text.nor_peepx.outlined.0.1a2b3c4d

   Only in the last case can a pattern part a body from some of its users, and
   range-checks.h then stops the link.  */

#pragma once

#include "support/gcc.h"

namespace peepx::sharing
{

/* The section of NODE, but for its own name under -ffunction-sections: the one
   that its author chose, or .text, .text.startup, .text.unlikely and so on.
   Scripts treat each differently, and start-up code runs before RAM is filled,
   so only functions of one family share code.  */
std::string section_family (const cgraph_node *node);

/* Whether NODE lies alone in its section, so that the linker may drop it.  */
bool has_own_section (cgraph_node *node);

/* Functions share code only if they agree in this.  It is the family, but in
   firmware an inline function keeps apart from those in .text: a script may
   take either for RAM, and one body cannot lie with both.  */
std::string placement_class (cgraph_node *node);

/* The full name of the section of NODE.  */
std::string section_of (cgraph_node *node);

/* The section that a body shares with USERS, which are of one family, if there
   is one.  USERS are all that reach it, if only through other bodies.  */
std::optional<std::string>
section_among_users (const std::vector<cgraph_node *> &users);

/* Otherwise, the section of its own for the body NAME.  */
std::string separate_section (const std::vector<cgraph_node *> &users,
                              std::string_view name);

/* Whether the linker may be left to choose among the copies of a body that
   several units have.  A range check needs the copy of its own unit.  */
bool may_use_comdat ();

/* What the content of a COMDAT body must include, so that the copy which the
   linker keeps is placed as USERS are.  */
std::string placement_content (const std::vector<cgraph_node *> &users);

} // namespace peepx::sharing
