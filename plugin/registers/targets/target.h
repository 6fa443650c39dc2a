/* What the pass asks of a processor.  A target is one file in this folder, and
   the build links the one for the compiler that it serves.  The answers may
   depend on the current function.  */

#pragma once

#include "support/gcc.h"

namespace peepx::registers::processor
{

/* Whether the pass may choose registers for the current function.  */
bool is_known ();

/* General registers of one kind are alike to every instruction that can name
   them all.  Kinds are below 15.  */
unsigned kind_of_register (unsigned regno);

/* Whether every short encoding can name REGNO.  */
bool is_short_register (unsigned regno);

/* Whether a call of an outlined body needs REGNO to be free.  */
bool is_better_free (unsigned regno);

/* The bytes that INSN will take.  It need not be right about instructions
   whose length no choice of registers can change.  */
int length (rtx_insn *insn, bool flags_are_live);

/* The bytes that it takes to save and restore SAVED, give or take a constant,
   and to make room for local variables if HAS_LOCALS.  */
int frame_bytes (const HARD_REG_SET &saved, bool has_locals);

/* Whether a move of two words is as long as two moves of one.  */
bool splits_pairs ();

/* Whether short instructions reach only the aligned words of the frame.  */
bool likes_aligned_locals ();

/* Whether the pop that returns may take further short registers, and GCC does
   not make use of that.  */
bool pops_any_registers ();

/* The register in which a call leaves the return address, if there is one.  */
std::optional<unsigned> link_register ();

/* Whether INSN restores the saved registers, though its RTL does not say
   so.  */
bool restores_unseen (const rtx_insn *insn);

/* GCC's own figure for INSN, or a constant for a jump or a call, whose lengths
   it finds only at the very end.  */
int stated_length (rtx_insn *insn);

} // namespace peepx::registers::processor
