/* From SSA form to the expression graph of one statement.  */

#pragma once

#include "loops/model/statements.h"

namespace peepx::loops::modelling
{

/* Gives RESULT, whose site and write are set, its guard and PART of VALUE as
   its value.  IS_KEEPING says that RESULT is what keeps VALUE for others.  */
bool draft_expression (statement_drafter &drafter, draft &result, tree value,
                       unsigned part, bool is_keeping);

} // namespace peepx::loops::modelling
