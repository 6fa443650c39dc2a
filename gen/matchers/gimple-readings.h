// Which operations of a GIMPLE match GCC may spell in another way.  The ways
// themselves are in plugin/rules/gimple/readings.h.

#pragma once

#include "check/expr.h"

namespace peepx
{

// GIMPLE compares to a boolean, and converts that.
bool is_stored_comparison (const expr &e);

// Whether the operands of E are constants or come from narrower types, in which
// GCC would rather work.
bool may_be_narrowed (const expr &e);

// By itself, a division by any constant is another operation than a shift.
bool has_readings (const expr &e, bool is_root);

// Whether the select E gives only numbers and what it compares, as those do
// that GCC folds into one operation.
bool may_be_folded (const expr &e);

} // namespace peepx
