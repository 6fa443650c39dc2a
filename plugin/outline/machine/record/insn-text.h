/* Finds the text of one instruction in GCC's output.

   A hook tells where each instruction ends, but not where it begins.  Between
   two ends there may be much else:

     .LVL4:                            annotations, which stay where they are
         .loc 1 12 3
         movl  $10, %esi   # tmp88     the instruction; its comment is dropped

   Whatever is not understood makes the instruction a fence.  */

#pragma once

#include "support/gcc.h"

namespace peepx::machine
{

/* What GCC wrote from the end of one instruction to the end of the next.  */
struct insn_text
{
  explicit insn_text (std::string_view text);

  /* Puts the name mark in place of LABEL, or of the address of a literal.
     Each returns false if the code is not as expected.  */
  bool mark_label (const rtx_insn *label);
  bool mark_literal ();

  /* Whether the code names a label that ties it to other code nearby.  */
  bool names_private_label () const;

  /* The instruction's own lines, at the end, and the same without comments.  */
  std::string_view lines;
  std::string code;
  /* Whether those are sure to be all of it.  They are not if a directive or a
     label stands among or just before them, as in "1: auipc a0, ...".  */
  bool is_whole = true;
};

} // namespace peepx::machine
