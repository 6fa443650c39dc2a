/* What the outliner asks of a processor while GCC still has a function's RTL.

   A new target is one file in this folder.  It derives from `back_end', fills
   in the fields of `target' in its constructor, and defines `make_back_end'.
   The build links the file for the compiler that it serves.

   Every method may read GCC's state for the current function, which is one of
   the domain that the object was made for.  */

#pragma once

#include "support/gcc.h"

#include "outline/machine/code/target.h"

namespace peepx::machine
{

class back_end : public target
{
public:
  /* Why the current function must be left alone on this target, or null.  If
     there is a reason, nothing else is asked about the function.  */
  virtual const char *refusal () const = 0;

  /* Whether the current function keeps data below the stack pointer, where a
     call or a push would overwrite it.  */
  virtual bool uses_red_zone () const { return false; }

  /* For recording.  */

  /* The size of INSN, whose text is TEXT; for a branch, its shortest.  GCC's
     own figure is only an upper bound on most targets.  */
  virtual int length (rtx_insn *insn, std::string_view text) const = 0;

  /* Describes an instruction whose RTL says too little for it to move.  */
  virtual void reveal (rtx_insn *, operation & /* found */) const {}

  /* Adds to FOUND what its RTL leaves out, or makes it a fence.  */
  virtual void refine (rtx_insn *, operation & /* found */) const {}

  /* Whether INSN must stay right behind the instruction before it.  It is asked
     of each instruction in turn.  GOVERNED starts at zero, and is the back
     end's count of the instructions to come that an earlier one governs.  */
  virtual bool joined (rtx_insn *, std::string_view /* text */,
                       int & /* governed */) const
  {
    return false;
  }

  /* The constant, if INSN is a word of a literal pool among the code.  */
  virtual rtx pool_word_value (const rtx_insn *) const { return nullptr; }
  /* Whether INSN marks the end of such a pool.  */
  virtual bool ends_pool (const rtx_insn *) const { return false; }

  /* For renaming.  */

  /* Whether a value may move between these registers with no loss of any short
     encoding, apart from those that `cost_of_registers' weighs.  */
  virtual bool registers_are_alike (unsigned one, unsigned other) const = 0;

  /* Grows when a renaming may have made INSN longer.  */
  virtual int cost_of_registers (rtx_insn *) const { return 0; }

protected:
  /* Fills in what GCC describes in the same way for all targets.  */
  back_end ()
  {
    stack_pointer = STACK_POINTER_REGNUM;
    frame_pointer = HARD_FRAME_POINTER_REGNUM;
    return_column = DWARF_FRAME_RETURN_COLUMN;
    for (unsigned regno = 0; regno < FIRST_PSEUDO_REGISTER; regno++)
      dwarf_columns.push_back (DWARF_FRAME_REGNUM (regno));
  }

  /* Whether INSN writes a register that it also reads, as the short encodings
     of several targets do.  */
  static bool works_in_place (const rtx_insn *insn)
  {
    const_rtx set = single_set (insn);
    return set && REG_P (SET_DEST (set))
           && reg_overlap_mentioned_p (SET_DEST (set), SET_SRC (set));
  }
};

/* Describes the processor that the current function is compiled for.  */
std::shared_ptr<const back_end> make_back_end ();

} // namespace peepx::machine
