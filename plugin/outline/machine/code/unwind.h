/* DWARF unwind states of bodies, and the directives that describe them.

   The search needs the size of the directives, since they are loaded with the
   code, and the writer needs their text:

     push %rax                   frame address: rsp + 8
     .cfi_def_cfa_offset 16
     call put                    frame address: rsp + 16  */

#pragma once

#include "outline/machine/code/target.h"

namespace peepx::machine
{

/* The state of every function, and called body, at its first instruction.  */
frame_state entry_frame (const target &);

/* STATE after a step of a convention.  */
frame_state frame_after (const target &, frame_state state, const step &);

/* The column that holds the return address of bodies of ABI.  */
unsigned return_column (const target &, const convention &abi);

/* The directives that lead from one state to another, and their size in the
   table.  COLUMN is that of the return address.  The opaque parts of the states
   must be the same.  */
snippet frame_directives (const target &, const frame_state &from,
                          const frame_state &to, unsigned column);

/* All of STATE as text, for a digest.  */
std::string spell_frame (const target &, const frame_state &state,
                         unsigned column);

} // namespace peepx::machine
