/* What the outliner asks of a processor.  Each back end has one file that
   answers; nothing else knows a mnemonic.  */

#pragma once

#include "outline/machine/code.h"

namespace peepx::machine
{

/* An instruction that a convention adds to a body.  */
struct step
{
  snippet code;
  int stack_growth = 0;
  /* Where the return address is afterwards; see frame_state.  */
  std::optional<saved_value> return_address = {};
  /* Where it saves the frame pointer, or whether it restores that.  */
  std::optional<saved_value> frame_pointer = {};
  bool restores_frame_pointer = false;
};

/* One way for a routine to enter a body.  */
struct entrance
{
  snippet code;
  /* Registers that it overwrites, or that a linker's veneer may.  */
  register_set clobbers = 0;
  /* If it keeps the caller's own return address meanwhile, the lines of CODE.
     A place on the stack counts from the stack pointer before them.  */
  std::vector<step> shelter = {};
  /* Registers that the body must not name, and ones that are overwritten once
     it has returned.  */
  register_set reserved = 0, late_clobbers = 0;
};

/* The entrance that consists of STEPS.  */
inline entrance
sheltering (std::vector<step> steps, register_set clobbers,
            register_set reserved)
{
  snippet code;
  for (const step &taken : steps)
    code = { code.text + taken.code.text, code.bytes + taken.code.bytes };
  return { code, clobbers, std::move (steps), reserved };
}

/* How far WAY moves the stack pointer while the body runs.  */
inline int
pushed_by (const entrance &way)
{
  return way.shelter.empty () ? 0 : way.shelter.front ().stack_growth;
}

/* How a body is entered and left.  */
struct convention
{
  enum class style
  {
    tail,  /* Entered by a jump; leaves as its callers did.  */
    leaf,  /* Called; calls no function, unless by a closing jump.  */
    framed /* Called; keeps its return address on the stack.  */
  } kind
      = style::tail;

  /* Cheapest first.  */
  std::vector<entrance> entrances;
  std::vector<step> opening, closing;
  snippet return_code;
  /* Whether a jump to a function can stand in for RETURN_CODE.  */
  bool may_close_with_jump = false;
  /* The register that the return address arrives in, if any.  */
  std::optional<unsigned> link;
  /* Registers that the body's own instructions must not name.  */
  register_set reserved = 0;
  /* Registers that CLOSING or RETURN_CODE overwrites.  */
  register_set closing_clobbers = 0;
  /* What precedes the body in ARM's unwind table.  */
  std::string table_directive;
};

/* The size of what LINKAGE adds to a body, apart from its return.  */
inline int
frame_bytes (const convention &linkage)
{
  int bytes = 0;
  for (const std::vector<step> *steps : { &linkage.opening, &linkage.closing })
    for (const step &taken : *steps)
      bytes += taken.code.bytes;
  return bytes;
}

/* Directives that go around bodies, for unwind tables other than DWARF's.  */
struct table_entry
{
  std::string before, after;
  int bytes = 0;
};

class target
{
public:
  virtual ~target () = default;

  /* The size of INSN, whose text is TEXT; for a branch, its shortest.  */
  virtual int length (rtx_insn *insn, std::string_view text) const = 0;

  /* By how much the assembler lengthens BRANCH if its label is DISTANCE bytes
     after its start.  */
  virtual int branch_excess (const snippet & /* branch */,
                             int /* distance */) const
  {
    return 0;
  }

  /* Adds to FOUND what its RTL leaves out, or makes it a fence.  */
  virtual void complete (rtx_insn *, operation & /* found */) const {}

  /* Whether INSN must stay right behind the instruction before it.  */
  virtual bool joined (rtx_insn *, std::string_view /* text */) const
  {
    return false;
  }

  /* CODE, which reads the stack pointer, for a stack that has grown by BYTES;
     nothing if there is no such instruction.  */
  virtual std::optional<snippet> shifted (const snippet &code,
                                          int bytes) const = 0;

  /* The jump that goes where the call CODE goes.  */
  virtual std::optional<snippet> as_jump (const snippet &code) const = 0;

  /* The constant, if INSN is a word of a literal pool among the code.  */
  virtual rtx pool_word_value (const rtx_insn *) const { return nullptr; }
  virtual bool ends_pool (const rtx_insn *) const { return false; }

  /* UNWINDS says whether an unwinder may have to pass through the body.  */
  virtual table_entry unwind_table_entry (const convention &,
                                          bool /* unwinds */) const
  {
    return {};
  }

  const entrance &jump () const { return conventions[0].entrances[0]; }
  const convention &leaf_convention () const { return conventions[1]; }

  /* First the tail, then any plain leaf; any framed ones come last.  */
  std::vector<convention> conventions;
  /* Where calls leave the return address: in a register, or else in this many
     bytes that they push.  */
  std::optional<unsigned> link_register;
  int pushed_by_call = 0;
  std::optional<unsigned> flags;
  /* Registers that any call or jump to a symbol is allowed to overwrite.  */
  register_set veneer_clobbers = 0;
  /* What must open a body that a veneer may enter by an indirect jump.  */
  snippet landing_pad;
  /* Whether a linker may rewrite the two halves of an address together.  */
  bool relaxes_address_halves = false;
  /* Whether functions link their frames, for tools to walk.  A walk takes each
     function's name from a return address, so a tail must then call nothing. */
  bool chains_frames = false;
  /* Whether even a call of a leaf body needs its caller's frame record: where
     calls push, a walk has no link register to find that caller in.  */
  bool visits_need_frame_record = false;
  /* Whether Linux's objtool will hold each body to the rules for functions.  */
  bool is_checked_by_objtool = false;
  /* How far ahead a load finds its literal; zero if there are no pools.  */
  int literal_reach = 0;
  /* Whether unwind tables can describe a tail that is in its caller's frame. */
  bool tails_may_unwind = true;
  /* Whether tails are only for code that has no frame.  */
  bool tails_are_frameless = false;
  /* What opens a section of bodies, and what goes before each one's label.  */
  std::string section_directives, symbol_directives;
};

/* Why the current function cannot be outlined from on this target, or null.  */
const char *target_objection ();

/* Whether the current function keeps data below the stack pointer.  */
bool uses_red_zone ();

/* Whether a value may move between these registers with no loss of any short
   encoding, apart from those that `cost_of_registers' weighs.  */
bool registers_are_alike (unsigned one, unsigned other);

/* Grows when a renaming may have made INSN longer.  */
int cost_of_registers (rtx_insn *insn);

/* Whether INSN writes a register that it also reads, as short encodings do.  */
inline bool
works_in_place (const rtx_insn *insn)
{
  const_rtx set = single_set (insn);
  return set && REG_P (SET_DEST (set))
         && reg_overlap_mentioned_p (SET_DEST (set), SET_SRC (set));
}

/* Describes the processor that the current function is compiled for.  */
std::shared_ptr<const target> describe_target ();

} // namespace peepx::machine
