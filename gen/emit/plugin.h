// `peepx-gen plugin': a user's rules as a GCC plugin of their own.

#pragma once

#include "check/rules.h"
#include "support/output.h"
#include "support/process.h"

namespace peepx
{

// Compiles FILES and the rules' run time into OUTPUT, for the GCC that DRIVER
// runs.  $CXX and $CXXFLAGS say how.  The facts that FILES declare are checked
// against that GCC under FLAGS.  After an error OUTPUT is as it was.
bool build_plugin (const std::vector<rule_file> &files,
                   const std::string &driver, const std::string &output,
                   diagnostics &, const process_words &flags = {});

// The same from MATCHERS, which stand for the files that emit_cxx gives.
bool build_plugin (const std::vector<output_file> &matchers,
                   const std::string &driver, const std::string &output,
                   diagnostics &);

// The folder of DRIVER's plugin headers; null, after an error, if it has none.
std::optional<std::filesystem::path>
find_gcc_headers (const std::string &driver, diagnostics &);

} // namespace peepx
