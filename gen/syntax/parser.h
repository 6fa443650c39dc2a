#pragma once

#include "syntax/tree.h"

namespace peepx::syntax
{

// Reads SOURCE, which must outlive the result.  After a syntax error it goes
// on at the next clause, so that one run reports several.
file parse (const source_file &source, diagnostics &report);

} // namespace peepx::syntax
