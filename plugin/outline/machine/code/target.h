/* What the search and the writer need to know of a processor.

   Most of it is data: the conventions by which a body may be entered and left.
   On AArch64, for example:

     convention   site             body
     tail         b    body        ...  ret, as the copies had it
     leaf         bl   body        ...  ret
     leaf         mov  x9, x30     the same body, for a caller that has
                  bl   body        not saved its own return address
                  mov  x30, x9
     framed       bl   body        str x30, [sp, -16]!  ...  bl f  ...
                                   ldr x30, [sp], 16;  ret

   The rest is a few questions about the text of an instruction.  Those that
   need RTL are in targets/back-end.h.  No other file knows a mnemonic.  */

#pragma once

#include "outline/machine/code/program.h"

namespace peepx::machine
{

/* An instruction that a convention adds to a body or to a site, with what it
   does to the unwind state.  */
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
struct call_sequence
{
  /* With the name mark for the body.  */
  snippet code;
  /* Registers that it overwrites, or that a linker's veneer may.  None of them
     may be live where a copy begins.  */
  register_set clobbers = 0;
  /* If it keeps the caller's own return address meanwhile, the lines of CODE.
     A place on the stack counts from the stack pointer before them.  */
  std::vector<step> steps = {};
  /* Registers that the body must not name, and ones that are overwritten once
     it has returned.  */
  register_set reserved = 0, late_clobbers = 0;

  bool saves_link () const { return !steps.empty (); }
  /* How far it has moved the stack pointer while the body runs.  */
  int pushed () const
  {
    return saves_link () ? steps.front ().stack_growth : 0;
  }
};

/* The sequence that consists of STEPS.  */
call_sequence saving_link (std::vector<step> steps, register_set clobbers,
                           register_set reserved);

/* How a body is entered and left.  */
struct convention
{
  enum class style
  {
    tail,  /* Entered by a jump; leaves as its callers did.  */
    leaf,  /* Called; calls no function, unless by a last jump.  */
    framed /* Called; keeps its return address on the stack.  */
  } kind
      = style::tail;

  /* Cheapest first.  Each copy takes the first that fits it.  */
  std::vector<call_sequence> calls;
  /* What goes before the shared instructions, and between them and the return
     or the last jump.  */
  std::vector<step> prologue, epilogue;
  snippet return_code;
  /* Whether a jump to a function can stand in for RETURN_CODE.  */
  bool may_sibcall = false;
  /* The register that the return address arrives in, if any.  */
  std::optional<unsigned> link;
  /* Registers that the shared instructions must not name.  */
  register_set reserved = 0;
  /* Registers that EPILOGUE or RETURN_CODE overwrites.  */
  register_set epilogue_clobbers = 0;
  /* What precedes the body in Arm's unwind table.  */
  std::string table_directive;

  register_set link_set () const { return link ? only (*link) : 0; }
  /* The size of PROLOGUE and EPILOGUE.  */
  int frame_bytes () const;
};

/* Directives that go around bodies, for unwind tables other than DWARF's.  */
struct table_entry
{
  std::string before, after;
  int bytes = 0;
};

/* A processor, with the options of one domain.  Bodies and sites point into its
   conventions, so it must not change once it is made.  */
class target
{
public:
  virtual ~target () = default;

  /* By how much the assembler lengthens BRANCH if its label is DISTANCE bytes
     after its start.  Only the reported savings depend on this.  */
  virtual int branch_excess (const snippet & /* branch */,
                             int /* distance */) const
  {
    return 0;
  }

  /* CODE, which reads the stack pointer, for a stack that has grown by BYTES:
     "ldr x0, [sp, 8]" becomes "ldr x0, [sp, 24]".  Nothing if there is no such
     instruction.  */
  virtual std::optional<snippet> shifted (const snippet &code,
                                          int bytes) const = 0;

  /* The jump that goes where the call CODE goes, if there is one.  */
  virtual std::optional<snippet> as_sibcall (const snippet &code) const = 0;

  /* For shorten/, if HAS_NEAR_BRANCHES.  A shorter form of BRANCH that reaches
     a label at most DISTANCE bytes after its start.  */
  virtual std::optional<snippet> as_near_branch (const snippet & /* branch */,
                                                 int /* distance */) const
  {
    return std::nullopt;
  }

  /* For shorten/, if there is a SHORT_JUMP_REACH: that jump in place of a call;
     whether EXIT only takes back what PUSH saved, and returns; and a bound on
     the size of any LINE that GCC writes.  */
  virtual std::optional<snippet> as_short_sibcall (const snippet &) const
  {
    return std::nullopt;
  }
  virtual bool undoes (const snippet & /* exit */,
                       const snippet & /* push */) const
  {
    return false;
  }
  virtual int most_bytes (std::string_view /* line */) const { return 0; }

  /* UNWINDS says whether an unwinder may have to pass through the body.  */
  virtual table_entry unwind_table_entry (const convention &,
                                          bool /* unwinds */) const
  {
    return {};
  }

  /* Every target has tails.  The others may be missing under some options: one
     that protects return addresses rules out a plain one on the stack.  */
  convention tail;
  std::optional<convention> leaf;
  /* Leaves that keep their return address in a spare register.  They can hold a
     prologue, which needs the link register or the top of the stack.  */
  std::vector<convention> alternate_links;
  /* These differ in the register that they use as scratch.  */
  std::vector<convention> framed;

  /* All of the above, in that order, which decides between equal savings.  */
  std::vector<const convention *> conventions () const;
  /* The one that can hold the most, for estimates.  */
  const convention &general_convention () const;
  /* The plain jump from one routine to another.  */
  const call_sequence &jump () const { return tail.calls.front (); }

  /* Registers, by their hard numbers.  */
  unsigned stack_pointer = 0, frame_pointer = 0;
  std::optional<unsigned> flags;
  /* Where calls leave the return address: in a register, or else in this many
     bytes that they push.  */
  std::optional<unsigned> link_register;
  int pushed_by_call = 0;
  /* DWARF's number for each register, and for the return address.  */
  std::vector<unsigned> dwarf_columns;
  unsigned return_column = 0;

  /* What linkers may do.  */

  /* Registers that any call or jump to a symbol is allowed to overwrite.  */
  register_set veneer_clobbers = 0;
  /* What must open a body that a veneer may enter by an indirect jump.  */
  snippet landing_pad;
  /* Whether a linker may rewrite the two halves of an address together.  */
  bool relaxes_address_halves = false;

  /* What unwinders and other tools need.  */

  /* Whether unwind tables can describe a tail that is in its caller's frame. */
  bool tails_may_unwind = true;
  /* Whether tails are only for code that has no frame.  */
  bool tails_are_frameless = false;
  /* Whether functions link their frames, for tools to walk.  A walk takes each
     function's name from a return address, so a tail must then call nothing. */
  bool chains_frames = false;
  /* Whether even a call of a leaf body needs its caller's frame record: where
     calls push, a walk has no link register to find that caller in.  */
  bool leaf_calls_need_frame_record = false;
  /* Whether Linux's objtool will hold each body to the rules for functions.  */
  bool is_checked_by_objtool = false;

  bool has_near_branches = false;
  /* Where GCC makes no sibling calls: how far a jump reaches either way, and
     the registers that a function has to save before it uses them.  */
  int short_jump_reach = 0;
  register_set preserved_by_short_frames = 0;

  /* How far ahead a load finds its literal; zero if there are no pools.  */
  int literal_reach = 0;
  /* What opens a section of bodies, and what goes before each one's label.  */
  std::string section_directives, symbol_directives;
};

} // namespace peepx::machine
