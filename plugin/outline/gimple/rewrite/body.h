/* Stage 6, rewrite: carries out plans.  It is the only stage that changes code,
   and it cannot fail.

   signature.h settles how values travel, this file builds the body, and
   call-site.h replaces the copies.  With two exits, the body says which it
   took:

       x = p->n;                       body (p):
       if (x < 0) goto fail;             x = p->n;  return { x >= 0, x };
       use (x);                  =>
                                       { ok, x } = body (p);
                                       if (!ok) goto fail;
                                       use (x);

   All bodies of a round are built before any copy is replaced, because each is
   built from its first copy.  */

#pragma once

#include "outline/gimple/rewrite/signature.h"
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
