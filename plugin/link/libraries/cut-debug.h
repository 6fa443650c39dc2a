/* Keeps DWARF true of code that loses some functions.  Besides addresses, which
   have relocations, it holds lengths and distances, which have none.  What
   describes a lost function comes to cover no bytes.  */

#pragma once

#include <libelf.h>

#include "link/libraries/cursor.h"
#include "link/libraries/cuts.h"

namespace peepx::link
{

/* SECTIONS are those of ELF, which has one section of code, with their old
   addresses.  Throws a refusal at what it does not know.  */
void cut_debug_lengths (Elf *elf, const std::vector<editable_section> &sections,
                        const cuts &);

/* The part of that for .debug_line.  */
void cut_line_tables (const editable_section &, const cuts &);

} // namespace peepx::link
