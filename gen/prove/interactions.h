// Finds rules that an earlier rule hides, and rules that undo each other.

#pragma once

#include "check/rules.h"

namespace peepx::prove
{

void report_interactions (const rule_file &file, diagnostics &faults);

}
