/* What has to happen to generated functions after the loop pass is over.  GCC
   compiles them at the end of the unit, after their callers.  By then:

   - the caller's figure for -fstack-usage has been written, so what they take
     is added to it beforehand;
   - the caller's section is known, and they are put in it;
   - the nest has had all the warnings that it deserves, so they get none.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* Notes that the current function calls FUNCTIONS, which take up to BYTES of
   stack.  They will go into its section, and -fstack-usage will add BYTES to
   its figure.  */
void note_generated_callees (const std::vector<tree> &functions,
                             HOST_WIDE_INT bytes);

/* Call it once.  */
void register_generator_callbacks ();

/* Whether PASS, as PLUGIN_PASS_EXECUTION gives it, is called NAME.  */
bool is_named (void *pass, std::string_view name);

/* The flag that -w sets.  */
bool &inhibits_warnings ();

} // namespace peepx::loops
