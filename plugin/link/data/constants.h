/* Puts constants into such sections that the linker can merge more of them, and
   drop more.  */

#pragma once

#include "link/image/image.h"

namespace peepx::link
{

/* Keeps one of each set of equal objects whose addresses no code can tell
   apart, such as a table that a header gives to each file.  Returns how many
   are expected to go.  */
unsigned merge_constants (image &, const script_editor &);

/* Gives each string and number a section of its own, under its old name.  GCC
   puts many into one, so that any user keeps them all.  */
void separate_constants (image &);

/* Where ASSEMBLY has each of GCC's labels for those.  */
std::map<std::string_view, size_t> constant_labels (std::string_view assembly);

} // namespace peepx::link
