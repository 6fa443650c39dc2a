/* What the plugin adds to the source language: __attribute__ ((peepx_off))
   and the macro __PEEPX__.  */

#pragma once

#include "support/gcc.h"
#include "support/pass-id.h"

namespace peepx
{

void register_attribute_and_macro (const char *plugin_name);

/* The passes that the attributes of FNDECL turn off.  */
pass_set passes_off_by_attribute (tree fndecl);

/* Turns PASSES off for FNDECL, in a way that its clones and its LTO
   copy inherit.  */
void add_off_attribute (tree fndecl, pass_set passes);

} // namespace peepx
