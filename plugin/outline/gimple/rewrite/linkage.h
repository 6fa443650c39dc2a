/* The symbol of a body.

   The linker keeps one copy of a function that several units define.  A body
   that serves only such functions should go the same way, so it is a hidden
   COMDAT function, named by a digest of all that decides what it does.  */

#pragma once

#include "outline/gimple/rewrite/signature.h"
#include "outline/sharing/names.h"

namespace peepx::outline
{

struct linkage
{
  std::string name;
  bool is_comdat;
};

/* The symbol for the body of INTERFACE.  A local one is the next of NAMES.  */
linkage choose_linkage (const listing &code, const signature &interface,
                        sharing::local_namer &names);

/* Makes BODY, just declared under the name of SYMBOL, what SYMBOL says.  */
void apply_linkage (const linkage &symbol, tree body);

} // namespace peepx::outline
