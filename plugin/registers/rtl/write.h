/* Gives the RTL the places that have been chosen.  */

#pragma once

#include "registers/rtl/read.h"

namespace peepx::registers
{

/* The instructions that cannot have their new places after all.  The search
   takes the word of one choice for all that are alike, and a few patterns are
   more particular.  */
std::set<rtx_insn *> find_misfits (const reading &, const place_map &);

/* There must be no misfits.  */
void write_function (const reading &, const place_map &);

} // namespace peepx::registers
