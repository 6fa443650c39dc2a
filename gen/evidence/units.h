// The user's own sources, as the commands that compile them.

#pragma once

#include "support/diagnostics.h"
#include "support/process.h"

namespace peepx
{

struct compile_unit
{
  std::string source;           // As the user knows it.
  std::filesystem::path folder; // Where the command runs.
  std::string driver;

  // With the source among them, and none that writes a file or picks the stage
  // at which the compiler stops.
  process_words arguments;

  bool is_optimized () const;
};

// Each of INPUTS is a source, a compile_commands.json, or a folder that holds
// one.  DRIVER, unless empty, takes the place of each command's compiler, and
// FLAGS come last.  A lone source is compiled at -Os unless FLAGS say
// otherwise.
std::vector<compile_unit> read_units (const std::vector<std::string> &inputs,
                                      const std::string &driver,
                                      const process_words &flags,
                                      diagnostics &);

} // namespace peepx
