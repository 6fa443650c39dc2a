// `peepx-gen plugin': a user's rules as a GCC plugin of their own.

#pragma once

#include "check/rules.h"
#include "support/diagnostics.h"

namespace peepx
{

// Compiles FILES and the rules' run time into OUTPUT, for the GCC that DRIVER
// runs.  $CXX and $CXXFLAGS say how.  After an error OUTPUT is as it was.
bool build_plugin (const std::vector<rule_file> &files,
                   const std::string &driver, const std::string &output,
                   diagnostics &);

} // namespace peepx
