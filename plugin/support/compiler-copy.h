/* A forked copy of the compiler, which tries something out.  */

#pragma once

#include "support/gcc.h"

namespace peepx
{

/* As fork, but the copy writes its assembly to the descriptor ASSEMBLY, or
   without one nowhere.  All other output is the real compilation's.  */
pid_t fork_compiler (std::optional<int> assembly = std::nullopt);

/* All that CHILD writes to PIPE, if it then ends well.  Closes PIPE, whose
   other end the caller must have closed.  */
std::optional<std::string> output_of_child (pid_t child, int pipe);

/* Whether this process is such a copy.  */
bool is_compiler_copy ();

/* Sends what is written to DESCRIPTOR nowhere.  Returns whether it could.  */
bool discard_output (int descriptor);

} // namespace peepx
