// Does with a define_peephole2 what GCC's generated code does: matches it,
// tests its condition, finds its scratches, runs its statements and emits the
// rest.

#pragma once

#include "audit/symbolic/interpreter.h"

namespace peepx::audit
{

// Fills in the matched and the emitted instructions of S, and gives the
// operands as they were matched.  Throws dead_end if the pattern does not fire
// in this run.
std::map<unsigned, rtx *> apply_peephole (scene &s,
                                          const pattern_instance &peephole);

// A call of gen_NAME; nothing if the back end has no pattern of that name.
std::optional<value> call_generator (interpreter &runner,
                                     const std::string &name,
                                     const std::vector<value> &arguments);

} // namespace peepx::audit
