// Reads GCC machine descriptions.

#pragma once

#include "emit/peephole.h"

#include <memory>

namespace peepx
{

// A construct at the top level of a file.
struct md_form
{
  md_node body;
  source_place where;
  std::string comment; // The lines directly above it, without their `;`.
};

struct machine_description
{
  std::vector<std::unique_ptr<source_file>> included;
  std::vector<md_form> forms;
};

// The forms of SOURCE and of the files that it includes, in order.  A braced
// block reads as a string that keeps its braces, as it does in GCC.
machine_description read_md (const source_file &source, diagnostics &report);

} // namespace peepx
