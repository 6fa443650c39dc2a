/* Recording walks the function's RTL beside the text that GCC wrote for it, and
   makes an `instruction' of each pair:

     (set (reg:SI 4 si) (const_int 10))         plain; writes si; 5 bytes
         movl  $10, %esi
     (call (mem (symbol_ref "put")) ...)   =>   call; reads di and si
         call  put
     (asm_input "cli")                          fence

   The text is the instruction's identity, since it is what the assembler will
   see; equal RTL may be written in different ways, and different RTL alike.
   Everything else is decided from the RTL.  When in doubt an instruction is a
   fence, which costs only savings: its text is then copied as it is.  */

#include "outline/machine/record/record.h"

#include <insn-addr.h>

#include "outline/machine/code/assembly.h"
#include "outline/machine/record/insn-text.h"
#include "outline/machine/record/literals.h"
#include "outline/machine/record/liveness.h"

namespace peepx::machine
{
namespace
{

bool
is_asm (rtx pattern)
{
  if (GET_CODE (pattern) == PARALLEL)
    pattern = XVECEXP (pattern, 0, 0);
  return GET_CODE (pattern) == ASM_INPUT || extract_asm_operands (pattern);
}

/* Whether INSN is part of a prologue or an epilogue, for gather-frames.h.  */
frame_role
role_of (const rtx_insn *insn, const operation &found)
{
  if (epilogue_contains (insn))
    return frame_role::epilogue;
  /* A frame pointer that no unwinder relies on is a value like any other.  */
  const bool sets_frame_pointer = found.defs == only (HARD_FRAME_POINTER_REGNUM)
                                  && !RTX_FRAME_RELATED_P (insn);
  return prologue_contains (insn) && !sets_frame_pointer ? frame_role::prologue
                                                         : frame_role::none;
}

/* Whether INSN moves something to (SIDE 0) or from (1) the top of the stack
   with an address of the kind CODE.  */
bool
moves_stack_top (const rtx_insn *insn, int side, rtx_code code)
{
  if (!NONJUMP_INSN_P (insn) || RTX_FRAME_RELATED_P (insn)
      || GET_CODE (PATTERN (insn)) != SET)
    return false;
  const_rtx top = XEXP (PATTERN (insn), side);
  return MEM_P (top) && GET_CODE (XEXP (top, 0)) == code
         && rtx_equal_p (XEXP (XEXP (top, 0), 0), stack_pointer_rtx);
}

/* At -Os, code that a real profile has found hot is not worth a call.  */
bool
is_hot (const_basic_block block)
{
  return optimize_size < 2 && profile_status_for_fn (cfun) == PROFILE_READ
         && block->count.ipa ().nonzero_p ()
         && maybe_hot_count_p (cfun, block->count.ipa ());
}

class recorder
{
public:
  recorder (program &unit, routine &function, const back_end &machine,
            const written_function &written, line_reader &lines)
      : unit (unit), function (function), written (written), lines (lines),
        machine (machine), results (result_registers (machine)),
        pools (written, machine), cursor (written.start)
  {
  }

  unsigned run ();

private:
  time_share share_of (const_basic_block block);
  void read_note (rtx_insn *note);
  void read_instruction (rtx_insn *insn);
  bool read_text (rtx_insn *insn, operation &found, instruction &entry);
  void describe_call (const rtx_insn *call, instruction &entry) const;
  void add (const flow_node &node, instruction entry);
  void fuse_constant_load (const rtx_insn *pop);
  void finish ();

  program &unit;
  routine &function;
  const written_function &written;
  line_reader &lines;
  const back_end &machine;

  const register_set results;
  literal_pools pools;

  /* An entry for each node.  It is unset if the node has no text.  */
  std::vector<flow_node> nodes;
  std::vector<std::optional<instruction>> entries;
  /* The offset just past the last instruction that has been read.  */
  size_t cursor;
  /* See back_end::joined.  */
  int governed = 0;
  /* The address before which no reordering can bring an instruction.  */
  int run_start = 0;

  bool in_hot_block = false;
  /* Of the current block.  */
  time_share time;
  /* The unit's numbers for the function's loops.  */
  std::map<unsigned, uint32_t> loops;
  /* The last instruction was an asm whose end is unknown, or a scheduling
     barrier that has no text.  */
  bool after_asm = false, after_blockage = false;
  unsigned hot_instructions = 0;
};

/* A note is added only as a fence between two sections, and has no state.  */
void
recorder::add (const flow_node &node, instruction entry)
{
  if (!NOTE_P (node.insn))
    {
      entry.frame = written.tables.at (node.insn).frame;
      entry.region = written.tables.at (node.insn).region;
    }
  entry.time = time;

  nodes.push_back (node);
  entries.emplace_back (entry);
}

time_share
recorder::share_of (const_basic_block block)
{
  const auto found = written.shares.find (block);
  if (found == written.shares.end ())
    return {};
  const auto [entry, is_new]
      = loops.try_emplace (found->second.loop, unit.time_left.size ());
  if (is_new)
    unit.time_left.push_back (sharing::time_allowed ());
  return { entry->second, found->second.millionths };
}

void
recorder::read_note (rtx_insn *note)
{
  switch (NOTE_KIND (note))
    {
    case NOTE_INSN_BASIC_BLOCK:
      in_hot_block = is_hot (NOTE_BASIC_BLOCK (note));
      time = share_of (NOTE_BASIC_BLOCK (note));
      /* A label comes before the note of its block.  */
      if (!nodes.empty () && LABEL_P (nodes.back ().insn))
        entries.back ()->time = time;
      break;
    case NOTE_INSN_SWITCH_TEXT_SECTIONS:
      add ({ note }, {});
      break;
    default:
      break;
    }
}

/* Notes in ENTRY what CALL needs of the frame that it is made from.  */
void
recorder::describe_call (const rtx_insn *call, instruction &entry) const
{
  const bool throws = flag_exceptions && !insn_nothrow_p (call);
  const_rtx note = find_reg_note (call, REG_EH_REGION, NULL_RTX);
  /* With ARM's tables, the call that ends a cleanup takes the stack pointer for
     that of the function whose cleanup it was.  */
  const bool may_resume = !machine.tails_may_unwind
                          && find_reg_note (call, REG_NORETURN, NULL_RTX);
  entry.needs_own_stack = has_stack_arguments (call) || may_resume;
  entry.unwinds = throws || flag_unwind_tables;
  entry.handled = throws && note && INTVAL (XEXP (note, 0)) != 0;
}

/* Gives FOUND the text of INSN, and ENTRY its slot.  Returns false if it has
   none.

   GCC calls no hook after a plain asm, so its text runs into that of the next
   instruction, which then has to be a fence as well.  */
bool
recorder::read_text (rtx_insn *insn, operation &found, instruction &entry)
{
  const auto end = written.ends.find (insn);
  if (is_asm (PATTERN (insn)))
    {
      found.kind = flow::fence;
      after_asm = end == written.ends.end ();
      cursor = after_asm ? cursor : end->second;
      return true;
    }
  if (end == written.ends.end ())
    return false;

  insn_text text (written.output.substr (cursor, end->second - cursor));
  cursor = end->second;
  if (text.code.empty () && text.is_whole && NONJUMP_INSN_P (insn))
    {
      after_blockage = true;
      return false;
    }
  if (std::exchange (after_asm, false) || !text.is_whole || text.code.empty ()
      || (found.kind == flow::branch && !text.mark_label (branch_target (insn)))
      || (found.literal && !text.mark_literal ())
      || text.names_private_label ())
    found.kind = flow::fence;

  entry.joined = machine.joined (insn, text.code, governed);
  /* GCC's unwind directives follow the instructions that they describe, and a
     blockage keeps frame accesses from passing a change of the stack
     pointer.  */
  entry.anchored
      = std::exchange (after_blockage, false) || RTX_FRAME_RELATED_P (insn);
  found.code = { text.code,
                 text.code.empty () ? 0 : machine.length (insn, text.code) };
  entry.original_bytes = found.code.bytes;
  if (found.kind == flow::fence)
    return true;
  entry.slot = function.origin->slots.size ();
  const size_t begin = text.lines.data () - written.output.data ();
  entry.source = lines.line_at (unit, written.output, begin);
  function.origin->slots.push_back ({ begin, begin + text.lines.size (),
                                      program::fence,
                                      LOCATION_LOCUS (INSN_LOCATION (insn)) });
  return true;
}

/* An instruction without text, such as a USE, still counts for liveness.  */
void
recorder::read_instruction (rtx_insn *insn)
{
  const std::optional<literal_load> literal = pools.load_of (insn);
  auto [found, area]
      = effects_of (insn, machine, literal ? literal->value : nullptr);
  if (literal)
    found.literal = literal->value_text;
  machine.reveal (insn, found);
  /* A bare clobber does nothing, so the old value may well be used.  */
  if (GET_CODE (PATTERN (insn)) == CLOBBER)
    found.kills = 0;
  /* Thumb-1 claims to use its link register even where it returns by a pop.  */
  if (GET_CODE (PATTERN (insn)) == USE && machine.link_register)
    found.uses &= ~only (*machine.link_register);
  /* The pattern of a return mentions neither the result nor, on some targets,
     the return address.  */
  const bool leaves = JUMP_P (insn) ? returnjump_p (insn)
                                    : CALL_P (insn) && SIBLING_CALL_P (insn);
  if (leaves && machine.link_register)
    found.uses |= only (*machine.link_register);
  if (leaves && JUMP_P (insn))
    found.uses |= results;

  instruction entry;
  entry.area = area;
  entry.role = role_of (insn, found);
  const size_t slots = function.origin->slots.size ();
  const bool has_text = read_text (insn, found, entry);
  if (has_text)
    machine.refine (insn, found);
  const flow_node node = { insn, found.uses, found.kills, found.continues };
  if (!has_text)
    {
      nodes.push_back (node);
      entries.emplace_back ();
      return;
    }
  if (CALL_P (insn))
    {
      describe_call (insn, entry);
      /* A longer one is some sequence that the linker or the back end knows. */
      if (lines_of (found.code.text).size () != 1)
        found.kind = flow::fence;
    }
  hot_instructions += in_hot_block;
  if (in_hot_block || found.kind == flow::fence)
    function.origin->slots.resize (slots);
  else
    function.origin->slots.back ().operation = entry.operation
        = unit.intern (function.domain, std::move (found));
  if (literal && entry.operation != program::fence)
    {
      entry.label = literal->word;
      /* Reordering could take it out of reach of its word.  */
      entry.anchored |= literal->address < INSN_ADDRESSES (INSN_UID (insn))
                        || literal->address - run_start > machine.literal_reach;
    }
  else
    pools.pin_pools_of (insn);
  /* Nothing is moved past a jump or a call.  */
  if (!NONJUMP_INSN_P (insn))
    run_start = INSN_ADDRESSES (INSN_UID (insn));
  add (node, entry);
  if (entry.operation != program::fence && moves_stack_top (insn, 1, POST_INC)
      && REG_P (SET_DEST (PATTERN (insn))))
    fuse_constant_load (insn);
}

/* At -Oz, x86 loads a small constant by pushing it and popping it:

     pushq $3
     movq  %rbx, %rdi     =>     movq  %rbx, %rdi
     popq  %rsi                  pushq $3;  popq %rsi

   As one operation that leaves the stack alone, the two can go into any body.
   So can a copy of a register that is made this way, by two neighbours.
   POP is the instruction that was added last.  */
void
recorder::fuse_constant_load (const rtx_insn *pop)
{
  instruction &second = *entries.back ();
  for (size_t i = entries.size () - 1; i-- > 0;)
    {
      if (!entries[i])
        continue;
      const operation &earlier = unit.operation_of (*entries[i]);
      if (earlier.kind != flow::plain || entries[i]->frame != second.frame)
        return;
      if (!earlier.reads_stack_pointer)
        continue;
      if (!moves_stack_top (nodes[i].insn, 0, PRE_DEC)
          || find_reg_note (pop, REG_ARGS_SIZE, NULL_RTX))
        return;
      const_rtx value = SET_SRC (PATTERN (nodes[i].insn));
      const bool is_copy = REG_P (value)
                           && REGNO (value) != STACK_POINTER_REGNUM
                           && next_nonnote_nondebug_insn (nodes[i].insn) == pop;
      if (!is_copy && !CONST_INT_P (value))
        return;
      const operation &later = unit.operation_of (second);
      operation both;
      both.kind = flow::plain;
      both.code = { earlier.code.text + later.code.text,
                    earlier.code.bytes + later.code.bytes };
      both.defs = both.kills = only (REGNO (SET_DEST (PATTERN (pop))));
      both.uses = is_copy ? only (REGNO (value)) : 0;
      /* The register is now read where it used to be dead.  */
      nodes.back ().uses |= both.uses;
      both.brief_push = *earlier.stack_growth;
      second.original_bytes = both.code.bytes;
      second.operation = unit.intern (function.domain, std::move (both));
      /* What kept other code from passing the push must still do so.  */
      for (size_t next = i + 1; next < entries.size (); next++)
        if (entries[next])
          entries[next]->anchored |= entries[i]->anchored;
      entries[i].reset ();
      return;
    }
}

/* Works out liveness, which needs the whole function, and stores the code.  */
void
recorder::finish ()
{
  compute_liveness (nodes);
  /* A label is a fence if anything that stays behind leads to it.  */
  for (size_t i = 0; i < nodes.size (); i++)
    if (nodes[i].target && entries[i]
        && entries[i]->operation == program::fence)
      nodes[*nodes[i].target].exposed = true;

  const register_set preserved = function.origin->preserved
      = preserved_registers (machine);
  function.origin->has_unseen_callers = DECL_PRESERVE_P (current_function_decl);
  function.origin->may_fold
      = !lookup_attribute ("no_icf", DECL_ATTRIBUTES (current_function_decl));
  for (size_t i = 0; i < nodes.size (); i++)
    {
      if (!entries[i])
        continue;
      instruction &entry = *entries[i];
      entry.live = nodes[i].live | preserved;
      /* Even where it is never used to return, a backtrace needs it.  */
      if (machine.link_register && !unit.frame_of (entry).return_address)
        entry.live |= only (*machine.link_register);
      entry.flags_unused
          = i + 1 < nodes.size () && !(nodes[i + 1].live & flags_register);
      if (const operation &op = unit.operation_of (entry); !op.literal)
        entry.label
            = op.kind == flow::branch ? nodes[i].target.value_or (i) : i;
      if (nodes[i].exposed)
        entry.operation = program::fence;
      function.code.push_back (entry);
    }
  /* What is joined to a label is joined to what comes before that too.  */
  for (size_t i = function.code.size (); i-- > 1;)
    if (function.code[i - 1].operation == program::label)
      function.code[i - 1].joined = function.code[i].joined;
  function.origin->begin = written.start;
  function.origin->end = written.output.size ();
  function.origin->words = std::move (pools.words);
  function.code.emplace_back ();
  function.code.shrink_to_fit ();
  function.origin->slots.shrink_to_fit ();
}

unsigned
recorder::run ()
{
  function.origin.emplace ();
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (insn->deleted ())
      continue;
    else if (NOTE_P (insn))
      read_note (insn);
    else if (LABEL_P (insn))
      add ({ insn }, { program::label });
    else if (JUMP_TABLE_DATA_P (insn))
      add ({ insn }, {});
    else if (BARRIER_P (insn) && !nodes.empty ())
      nodes.back ().continues = false;
    else if (NONDEBUG_INSN_P (insn))
      read_instruction (insn);
  finish ();
  return hot_instructions;
}

} // namespace

unsigned
record_function (program &unit, routine &function, const back_end &machine,
                 const written_function &written, line_reader &lines)
{
  return recorder (unit, function, machine, written, lines).run ();
}

} // namespace peepx::machine
