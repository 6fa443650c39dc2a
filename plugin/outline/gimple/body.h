/* Builds the function that the copies of a region will call.  */

#pragma once

#include "outline/gimple/signature.h"
#include "outline/sharing/names.h"

namespace peepx::outline
{

/* Returns its declaration.  Reads the first copy and changes none.  */
tree build_body (const listing &code, const signature &interface, phase when,
                 sharing::local_namer &names);

/* Brings the current function, whose blocks were rebuilt, back into the form
   that GCC's passes leave it in at WHEN.  */
void repair_function (phase when);

} // namespace peepx::outline
