/* The machine code of a unit, as all stages of the outliner see it.

   A unit is a list of routines: the user's functions, then the bodies made so
   far.  A routine is a list of instructions.  What an instruction does is kept
   apart from where it stands:

     f:  mov  x0, x19      instruction: operation 7, x19 live, frame 2
     g:  mov  x0, x19      instruction: operation 7, x1 and x19 live, frame 5

                           operation 7: "mov x0, x19", uses x19, writes x0

   Two instructions can share a body exactly if they have one operation, so the
   search compares numbers.  Whether a given copy can be replaced depends on its
   instructions.

   Nothing here or in a later stage than record/ includes a header of GCC's.  */

#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

namespace peepx::machine
{

class target;
struct call_sequence;
struct convention;

/* Hard registers, a bit for each of GCC's numbers.  The flags have a bit of
   their own.  All registers that are numbered too high share another, which is
   taken to be live everywhere.  */
using register_set = uint64_t;
constexpr unsigned high_registers_bit = 62;
constexpr register_set high_registers = 1ull << high_registers_bit;
constexpr register_set flags_register = 1ull << 63;
constexpr register_set all_registers = ~0ull;

/* The set that holds just REGNO.  */
constexpr register_set
only (unsigned regno)
{
  return 1ull << std::min (regno, high_registers_bit);
}

/* Stands in an instruction's text for the label, literal or body that it names,
   so that "bne .L4" and "bne .L9" are one operation.  */
constexpr char name_mark = '\1';

/* Whole lines of assembly, and how many bytes they come to.  */
struct snippet
{
  std::string text;
  int bytes = 0;
};

/* Where control goes from an instruction.  */
enum class flow : uint8_t
{
  fence,     /* Code or data that stays where it is.  No repeat spans one.  */
  label,     /* A place that only branches of its function lead to.  */
  plain,     /* Goes on to the next instruction.  */
  call,      /* Calls a function, which needs the stack as the ABI has it.  */
  leaf_call, /* Calls a body that calls no function.  */
  branch,    /* Goes to a label, perhaps on a condition.  */
  exit       /* Returns, or jumps to a function or to a shared tail.  */
};

/* SIZE bytes of memory, at OFFSET from the register BASE.  */
struct extent
{
  unsigned base;
  int offset, size;
};

/* Indices into the tables of a `program'.  */
using operation_id = uint32_t;
using frame_id = uint32_t;
using routine_id = uint32_t;

/* What holds for all instructions that have one text.  Each fact errs on the
   safe side: "may read", "is sure to overwrite".  */
struct operation
{
  flow kind = flow::fence;
  snippet code;
  /* What it may read, what it may write, and what it overwrites in full.  A
     conditional move has its destination in DEFS, but not in KILLS.  */
  register_set uses = 0, defs = 0, kills = 0;
  /* Whether the next instruction may run after this one.  */
  bool continues = true;
  /* Whether its text names the stack pointer, and so has to be adjusted in a
     body that moves that.  */
  bool reads_stack_pointer = false;
  /* By how much it moves the stack pointer down; unset if that varies.  */
  std::optional<int> stack_growth = 0;
  /* What its first line pushes and its second pops.  */
  int brief_push = 0;
  bool loads = false, stores = false;
  /* All the memory that it touches, if that is known.  */
  std::optional<extent> memory;
  /* It has effects beyond the above, so nothing may move past it.  */
  bool ordered = false;
  /* A body that names a symbol keeps that alive under --gc-sections.  One that
     names a local symbol cannot stand in for another unit's body.  */
  bool names_symbol = false, names_local_symbol = false;
  /* Where a linker may rewrite the two halves of an address together: the
     register that it gives the upper half, or that it expects to hold one.  */
  register_set upper_half_defs = 0, upper_half_uses = 0;
  /* For a call, whether a jump may take its place at the end of a body.  */
  bool may_be_sibcall = false;
  /* The constant that it loads from a pool, as the assembler is to read it.  */
  std::optional<std::string> literal;
  /* For a site, which is what has replaced a copy: the body that it calls or
     jumps to, and how.  */
  std::optional<routine_id> body;
  const call_sequence *sequence = nullptr;
  /* In an image, the only `routine::source' in which its text has this meaning;
     zero if it means the same in all.  */
  uint32_t scope = 0;
};

/* Accesses to different known areas never overlap.  */
enum class memory_area : uint8_t
{
  unknown,
  objects,
  spills,
  constants
};

/* Whether an instruction builds its function's frame, or takes it down.  */
enum class frame_role : uint8_t
{
  none,
  prologue,
  epilogue
};

/* A row of the line table.  FILE is the assembler's number; zero without -g. */
struct source_line
{
  uint32_t file = 0, line = 0, column = 0;

  bool operator== (const source_line &o) const
  {
    return file == o.file && line == o.line && column == o.column;
  }
};

/* What an added instruction costs a loop; see sharing/time-shares.h.  */
struct time_share
{
  /* An index into `program::time_left'.  */
  uint32_t loop = 0;
  uint32_t millionths = 0;
};

/* One place in a routine.  In a body, the facts cover all the copies that the
   body stands for.  */
struct instruction
{
  operation_id operation = 0;
  /* How to unwind, and which registers hold a value, just before it.  */
  frame_id frame = 0;
  register_set live = all_registers;
  /* For a label its number, for a branch that of its target, and for the load
     of a literal that of its word.  */
  uint32_t label = 0;
  /* In a function, where it goes in the text that GCC wrote.  */
  uint32_t slot = 0;
  /* Calls with the same number have the same entry in exception tables.  */
  uint32_t region = 0;
  /* The size of the code that GCC wrote and that it stands for, with each
     branch in its short form.  */
  uint32_t original_bytes = 0;
  /* No decision may depend on this, since -g must change no instruction.  */
  source_line source = {};
  /* Of a call: it relies on the stack pointer, as for arguments; an unwinder
     may pass through it; its function would act on an exception from it.  */
  bool needs_own_stack = false, unwinds = false, handled = false;
  /* It cannot be parted from the one before, as in a Thumb IT block.  */
  bool joined = false;
  /* It must keep its place among its neighbours.  */
  bool anchored = false;
  /* Any flags that it sets are never read.  */
  bool flags_unused = false;
  memory_area area = memory_area::unknown;
  frame_role role = frame_role::none;
  /* In an image, what a call or a jump is expected to lose by a short form.  */
  uint8_t shrinkage = 0;
  /* In a body, this is set only within a loop of the body's own.  */
  time_share time = {};
};

/* Where an unwinder finds a register's value.  */
struct saved_value
{
  enum class place : uint8_t
  {
    stack,    /* At NUMBER bytes from the frame address.  */
    register_ /* In register NUMBER.  */
  } where;
  int number;

  auto key () const { return std::tie (where, number); }
  bool operator<(const saved_value &o) const { return key () < o.key (); }
  bool operator== (const saved_value &o) const { return key () == o.key (); }
};

constexpr saved_value
on_stack (int offset)
{
  return { saved_value::place::stack, offset };
}

constexpr saved_value
in_register (unsigned regno)
{
  return { saved_value::place::register_, int (regno) };
}

/* A row of the DWARF unwind table.  Registers have their hard numbers.  After
   x86's "push %rbx", for example, the frame address is 16 above the stack
   pointer, the return address is at -8 from it, and rbx is at -16.  */
struct frame_state
{
  /* The frame address is OFFSET bytes above register BASE.  */
  unsigned base = 0;
  int offset = 0;
  std::map<unsigned, saved_value> saved = {};
  /* Unset while the return address is in the register that it came in.  */
  std::optional<saved_value> return_address = {};
  /* Not zero if there is more to the row than the above, such as a signed
     return address.  We cannot write such a row, only leave it in place.  */
  unsigned opaque = 0;

  bool operator<(const frame_state &o) const
  {
    return std::tie (base, offset, saved, return_address, opaque)
           < std::tie (o.base, o.offset, o.saved, o.return_address, o.opaque);
  }
};

/* The text of one of GCC's instructions, as offsets into its output.  */
struct text_slot
{
  size_t begin, end;
  /* What GCC wrote there.  If that is what belongs there in the end, the text
     is copied as it is, with its comments.  */
  operation_id operation;
  /* GCC's location_t, for remarks.  */
  uint64_t location;
};

/* A word in one of a function's literal pools.  */
struct pool_word
{
  static constexpr int bytes = 4;

  /* Its line in GCC's output.  */
  size_t begin, end;
  /* Whether it can go once its last load has.  */
  bool removable;
};

/* What ties a function of the user's to GCC's output.  */
struct function_origin
{
  /* In the order of the output.  */
  std::vector<text_slot> slots;
  std::vector<pool_word> words;
  /* The offsets of its first instruction, and just past the function.  */
  size_t begin = 0, end = 0;
  /* Its `layout_bytes', as GCC wrote it.  */
  int layout_bytes = 0;
  /* The registers that its callers may rely on it to leave alone.  */
  register_set preserved = 0;
  /* Whether its calls may go to an identical function.  */
  bool may_fold = true;
  /* The user has said that it has callers which the compiler cannot see.  */
  bool has_unseen_callers = false;
  /* Whether it has changed in another way than by gaining sites.  */
  bool is_revised = false;
  /* What it has lost in shorten/.  */
  int dropped_frame_bytes = 0;
};

/* How far the bodies that a routine enters may grow the stack.  */
enum class stack_allowance : uint8_t
{
  none,
  one_level, /* On any path, one of them may.  */
  any
};

/* A function, or a body that the outliner has made.  */
struct routine
{
  /* Ends with a fence.  A body's has neither the instructions that its
     convention adds nor the changes that it makes to stack offsets, so that a
     later round can match it with code in functions.  */
  std::vector<instruction> code;
  unsigned domain = 0;
  /* In an image, the number of the object that it is written in, from 1.  */
  uint32_t source = 0;
  /* Whether the linker may drop it, or each of its callers, on its own: under
     --gc-sections, or as a duplicate.  */
  bool separable = false, comdat = false;
  /* Whether that holds for any of its callers, so that a call or a jump may
     have to cross from one section to another.  */
  bool may_lie_apart = false;
  /* The COMDAT group that it is in, or that all its callers are in; or "".  */
  std::string group;
  /* See sharing/survival.h.  */
  int survival_percent = 100;
  stack_allowance allowance = stack_allowance::any;
  /* What the user's options allow shorten/ to do to it.  */
  bool may_shorten = false, may_make_tail_calls = false;
  /* Set just for functions.  */
  std::optional<function_origin> origin;

  /* The rest is for bodies.  */
  const convention *abi = nullptr;
  /* Its last instruction is a call, which is written as a jump.  */
  bool ends_in_sibcall = false;
  /* It moves the stack pointer, or saves registers, for its caller.  */
  bool builds_frame = false;
  /* What an instruction of it costs each loop that uses it.  */
  std::vector<time_share> user_times;
};

/* Functions that may share bodies: they are compiled with the same options, and
   lie in one family of sections.  */
struct domain
{
  std::shared_ptr<const target> machine;
  routine_id last_function = 0;
};

/* Where GCC's output gives a source file its number.  */
struct file_directive
{
  size_t begin, size;
};

class program
{
public:
  /* The operations that every fence and every label has.  */
  static constexpr operation_id fence = 0, label = 1;

  program ();

  /* Gives one number to all operations of DOMAIN that have the text of FOUND,
     and widens what is known of them to cover it.  */
  operation_id intern (unsigned domain, operation found);
  /* Equal states get equal numbers.  */
  frame_id intern (const frame_state &);

  const operation &operation_of (const instruction &insn) const
  {
    return operations[insn.operation];
  }
  const frame_state &frame_of (const instruction &insn) const
  {
    return *frames[insn.frame];
  }
  const target &target_of (const routine &owner) const
  {
    return *domains[owner.domain].machine;
  }

  /* Deques, so that references stay valid as bodies are added.  */
  std::deque<operation> operations;
  std::deque<routine> routines;
  std::vector<domain> domains;
  /* By the number of the file.  */
  std::map<uint32_t, file_directive> source_files;
  /* Whether DWARF unwind tables are loaded with the code, and so cost bytes. */
  bool has_eh_frame = false;
  /* By how many millionths each loop may still be slowed.  Loop 0 stands for
     any that may not be slowed at all.  */
  std::vector<int64_t> time_left = { 0 };

private:
  std::unordered_map<std::string, operation_id> operation_ids;
  std::map<frame_state, frame_id> frame_ids;
  std::vector<const frame_state *> frames;
};

/* Whether any of the function's code has gone into a body.  */
bool has_sites (const program &unit, const routine &function);

/* The body that the body ID ends by jumping to, if any.  */
std::optional<routine_id> jump_target (const program &unit, routine_id id);

/* The body that stands for ID, which may have become a mere jump.  */
routine_id resolve_body (const program &unit, routine_id id);

/* For each of the function's pool words, whether an instruction loads it.  */
std::vector<bool> loaded_words (const program &unit, const routine &function);

/* What the branches of OWNER take beyond their short forms.  */
int long_branch_bytes (const program &unit, const routine &owner);

/* The bytes that depend on where FUNCTION's instructions lie: those of long
   branches, and one for each place that its unwind table advances to.  */
int layout_bytes (const program &unit, const routine &function);

/* TEXT with NAME in place of the name mark.  */
std::string with_name (std::string text, std::string_view name);

} // namespace peepx::machine
