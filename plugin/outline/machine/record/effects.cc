#include "outline/machine/record/effects.h"

#include "outline/sharing/policy.h"
#include "outline/sharing/survival.h"

namespace peepx::machine
{
namespace
{

register_set
register_bit (unsigned regno, const back_end &machine)
{
  return regno == machine.flags ? flags_register : only (regno);
}

bool
is_stack_pointer (const_rtx x)
{
  return REG_P (x) && REGNO (x) == STACK_POINTER_REGNUM;
}

/* By how much VALUE lies below the stack pointer, if by a constant.  */
std::optional<int>
distance_below_stack (const_rtx value)
{
  if (GET_CODE (value) == PLUS && is_stack_pointer (XEXP (value, 0))
      && CONST_INT_P (XEXP (value, 1))
      && IN_RANGE (INTVAL (XEXP (value, 1)), -(1 << 20), 1 << 20))
    return -INTVAL (XEXP (value, 1));
  return std::nullopt;
}

/* The bytes that MEMORY names, if they are at a constant offset from a
   register.  */
std::optional<extent>
extent_of (const_rtx memory)
{
  if (!MEM_SIZE_KNOWN_P (memory) && GET_MODE (memory) == BLKmode)
    return std::nullopt;
  poly_int64 offset;
  const_rtx base = strip_offset (XEXP (memory, 0), &offset);
  HOST_WIDE_INT start = 0;
  unsigned short size = 0;
  if (!REG_P (base) || !offset.is_constant (&start)
      || !GET_MODE_SIZE (GET_MODE (memory)).is_constant (&size) || size == 0
      || !IN_RANGE (start, -(1 << 20), 1 << 20))
    return std::nullopt;
  return extent{ REGNO (base), int (start), size };
}

/* Spill slots never alias the program's objects, and constants are never
   written.  */
memory_area
area_of (const_rtx memory)
{
  if (!MEM_EXPR (memory))
    return MEM_READONLY_P (memory) ? memory_area::constants
                                   : memory_area::unknown;
  return MEM_EXPR (memory) == get_spill_slot_decl (false)
             ? memory_area::spills
             : memory_area::objects;
}

/* Whether every unit means the same thing by SYMBOL's name.  */
bool
is_global (const_rtx symbol)
{
  if (CONSTANT_POOL_ADDRESS_P (symbol) || SYMBOL_REF_ANCHOR_P (symbol))
    return false;
  if (const_tree decl = SYMBOL_REF_DECL (symbol))
    return VAR_OR_FUNCTION_DECL_P (decl) && TREE_PUBLIC (decl);
  return XSTR (symbol, 0)[0] != '*' && XSTR (symbol, 0)[0] != '.';
}

/* Whether only the sections of one COMDAT group may name SYMBOL.  If the linker
   dropped that group, a body outside it would refer to a discarded section.  */
bool
is_private_to_group (const_rtx symbol)
{
  if (CONSTANT_POOL_ADDRESS_P (symbol))
    return false;
  tree decl = SYMBOL_REF_DECL (symbol);
  return decl && VAR_OR_FUNCTION_DECL_P (decl) && !TREE_PUBLIC (decl)
         && DECL_COMDAT_GROUP (decl);
}

/* A sanitizer names a place in the program by its return address, and reports
   each place only once.  */
bool
is_sanitizer_function (const_tree decl)
{
  return decl && TREE_CODE (decl) == FUNCTION_DECL
         && fndecl_built_in_p (decl, BUILT_IN_NORMAL)
         && IN_RANGE (DECL_FUNCTION_CODE (decl), BEGIN_SANITIZER_BUILTINS,
                      END_SANITIZER_BUILTINS);
}

/* Some callees look at their return address or at their caller's frame.  The
   rules of both outliners list them.  */
bool
is_never_outlined (const_rtx symbol)
{
  if (is_sanitizer_function (SYMBOL_REF_DECL (symbol)))
    return true;
  const std::string_view name = targetm.strip_name_encoding (XSTR (symbol, 0));
  return std::find (never_outlined_calls.begin (), never_outlined_calls.end (),
                    name)
         != never_outlined_calls.end ();
}

/* Whether CALL's callee comes back by an indirect jump, so that the landing pad
   which follows the call must stay right behind it.  */
bool
returns_indirectly (const rtx_insn *call)
{
  const_rtx plain = get_call_rtx_from (call);
  if (!plain)
    return false;
  const_rtx address = XEXP (XEXP (plain, 0), 0);
  const_tree callee = SYMBOL_REF_P (address) && SYMBOL_REF_DECL (address)
                          ? SYMBOL_REF_DECL (address)
                          : MEM_EXPR (XEXP (plain, 0));
  return callee
         && lookup_attribute ("indirect_return",
                              TYPE_ATTRIBUTES (TREE_TYPE (callee)));
}

/* Collects the effects of one instruction.  CERTAIN is false within a
   COND_EXEC, where a destination may also keep its old value.  */
class scanner
{
public:
  scanner (rtx_insn *insn, const back_end &machine)
      : insn (insn), machine (machine)
  {
  }

  effects run (rtx literal);

private:
  void scan_statement (const_rtx pattern, bool certain);
  void scan_destination (const_rtx place, const_rtx value, bool certain);
  void scan_value (const_rtx value);
  void scan_memory (const_rtx memory, bool is_store);
  void scan_symbol (const_rtx symbol);
  void scan_call ();
  void grow_stack (std::optional<int> bytes);
  register_set registers_of (const_rtx reg) const;
  flow kind () const;

  rtx_insn *const insn;
  const back_end &machine;
  operation found;
  memory_area area = memory_area::unknown;
  unsigned accesses = 0;
  bool movable = true;
};

register_set
scanner::registers_of (const_rtx reg) const
{
  register_set set = 0;
  for (unsigned regno = REGNO (reg); regno < END_REGNO (reg); regno++)
    set |= register_bit (regno, machine);
  return set;
}

/* BYTES is unset if the amount is not a constant.  */
void
scanner::grow_stack (std::optional<int> bytes)
{
  found.defs |= only (STACK_POINTER_REGNUM);
  if (bytes && found.stack_growth)
    *found.stack_growth += *bytes;
  else
    found.stack_growth.reset ();
}

void
scanner::scan_symbol (const_rtx symbol)
{
  found.names_symbol = true;
  found.names_local_symbol |= !is_global (symbol);
  /* The linker rewrites accesses to thread-local data several instructions at
     a time.  */
  if (SYMBOL_REF_TLS_MODEL (symbol) || is_private_to_group (symbol)
      || (CALL_P (insn) && is_never_outlined (symbol)))
    movable = false;
  /* A call of a missing weak function does nothing, but a jump to it would run
     on into whatever follows.  */
  if (SYMBOL_REF_WEAK (symbol))
    found.may_be_sibcall &= SYMBOL_REF_DECL (symbol)
                            && !may_be_missing (SYMBOL_REF_DECL (symbol));
}

/* Several accesses from one base, as in a load of a pair, make one extent.  */
void
scanner::scan_memory (const_rtx memory, bool is_store)
{
  (is_store ? found.stores : found.loads) = true;
  found.ordered |= MEM_VOLATILE_P (memory);

  const std::optional<extent> here = extent_of (memory);
  std::optional<extent> &all = found.memory;
  area = accesses == 0 || area == area_of (memory) ? area_of (memory)
                                                   : memory_area::unknown;
  if (accesses++ == 0)
    all = here;
  else if (all && here && all->base == here->base)
    {
      const int end
          = std::max (all->offset + all->size, here->offset + here->size);
      all->offset = std::min (all->offset, here->offset);
      all->size = end - all->offset;
    }
  else
    all.reset ();

  const_rtx address = XEXP (memory, 0);
  scan_value (address);
  /* A push, a pop or an access with write-back also changes its base.  */
  if (GET_RTX_CLASS (GET_CODE (address)) != RTX_AUTOINC)
    return;
  found.defs |= registers_of (XEXP (address, 0));
  if (!is_stack_pointer (XEXP (address, 0)))
    return;
  const int size = constant_lower_bound (GET_MODE_SIZE (GET_MODE (memory)));
  if (GET_CODE (address) == PRE_MODIFY || GET_CODE (address) == POST_MODIFY)
    grow_stack (distance_below_stack (XEXP (address, 1)));
  else if (GET_CODE (address) == PRE_DEC || GET_CODE (address) == POST_DEC)
    grow_stack (size);
  else
    grow_stack (-size);
}

/* Everything in VALUE is read.  What an unspec does is the back end's secret,
   so it keeps its order; a volatile one also keeps its function.  */
void
scanner::scan_value (const_rtx value)
{
  subrtx_iterator::array_type array;
  FOR_EACH_SUBRTX (part, array, value, ALL)
    switch (const_rtx x = *part; x ? GET_CODE (x) : UNKNOWN)
      {
      case REG:
        found.uses |= registers_of (x);
        break;
      case MEM:
        scan_memory (x, false);
        part.skip_subrtxes ();
        break;
      case SYMBOL_REF:
        scan_symbol (x);
        break;
      case LABEL_REF:
        movable &= branch_target (insn) != nullptr;
        break;
      case UNSPEC:
        found.ordered = true;
        break;
      case UNSPEC_VOLATILE:
        found.ordered = true;
        movable &= returnjump_p (insn);
        break;
      case ASM_INPUT:
      case ASM_OPERANDS:
        /* Firmware reads the link register without telling GCC.  */
        if (machine.link_register)
          found.uses |= only (*machine.link_register);
        movable = false;
        break;
      case TRAP_IF:
      case EH_RETURN:
        movable = false;
        break;
      default:
        break;
      }
}

/* VALUE is null for a clobber.  */
void
scanner::scan_destination (const_rtx place, const_rtx value, bool certain)
{
  if (MEM_P (place))
    scan_memory (place, true);
  else if (is_stack_pointer (place))
    grow_stack (value && certain ? distance_below_stack (value) : std::nullopt);
  else if (REG_P (place))
    {
      found.defs |= registers_of (place);
      if (certain)
        found.kills |= registers_of (place);
    }
  else if (GET_CODE (place) == PARALLEL)
    for (int i = 0; i < XVECLEN (place, 0); i++)
      {
        if (const_rtx piece = XEXP (XVECEXP (place, 0, i), 0))
          scan_destination (piece, nullptr, false);
      }
  else if (SUBREG_P (place) || GET_CODE (place) == STRICT_LOW_PART
           || GET_CODE (place) == ZERO_EXTRACT)
    {
      /* A part of a register or of memory: the rest is kept.  */
      scan_value (place);
      scan_destination (XEXP (place, 0), nullptr, false);
    }
  else if (GET_CODE (place) != PC && GET_CODE (place) != SCRATCH)
    {
      found.ordered = true;
      movable = false;
    }
}

/* PATTERN is an instruction's, or one of the parallel parts of it.  */
void
scanner::scan_statement (const_rtx pattern, bool certain)
{
  switch (GET_CODE (pattern))
    {
    case PARALLEL:
      for (int i = 0; i < XVECLEN (pattern, 0); i++)
        scan_statement (XVECEXP (pattern, 0, i), certain);
      break;
    case COND_EXEC:
      found.ordered = true;
      scan_value (COND_EXEC_TEST (pattern));
      scan_statement (COND_EXEC_CODE (pattern), false);
      break;
    case SET:
      scan_value (SET_SRC (pattern));
      scan_destination (SET_DEST (pattern), SET_SRC (pattern), certain);
      break;
    case CLOBBER:
      scan_destination (XEXP (pattern, 0), nullptr, certain);
      break;
    default:
      scan_value (pattern);
    }
}

/* A call reads its argument registers.  It writes what its callee may, which
   under -fipa-ra is less than the ABI allows, and what a veneer may.  */
void
scanner::scan_call ()
{
  for (const_rtx link = CALL_INSN_FUNCTION_USAGE (insn); link;
       link = XEXP (link, 1))
    if (const_rtx entry = XEXP (link, 0);
        GET_CODE (entry) == USE && REG_P (XEXP (entry, 0)))
      found.uses |= registers_of (XEXP (entry, 0));
  const function_abi callee = insn_callee_abi (insn);
  found.defs |= registers_in (callee.full_and_partial_reg_clobbers (), machine)
                | machine.veneer_clobbers | flags_register;
  found.defs &= ~only (STACK_POINTER_REGNUM);
  if (GET_CODE (PATTERN (insn)) != COND_EXEC)
    found.kills |= registers_in (callee.full_reg_clobbers (), machine);
  if (machine.link_register && !SIBLING_CALL_P (insn))
    found.defs |= only (*machine.link_register);
  found.continues = !find_reg_note (insn, REG_NORETURN, NULL_RTX);
  movable &= !returns_indirectly (insn);
}

/* An instruction that can throw, under -fnon-call-exceptions, is found in the
   exception table by its own address, and so stays.  */
flow
scanner::kind () const
{
  const bool conditional = GET_CODE (PATTERN (insn)) == COND_EXEC;
  if (CALL_P (insn))
    return conditional             ? flow::fence
           : SIBLING_CALL_P (insn) ? flow::exit
                                   : flow::call;
  if (!JUMP_P (insn))
    return insn_could_throw_p (insn) ? flow::fence : flow::plain;
  if (branch_target (insn))
    return flow::branch;
  return returnjump_p (insn) && !conditional && !any_condjump_p (insn)
             ? flow::exit
             : flow::fence;
}

effects
scanner::run (rtx literal)
{
  found.may_be_sibcall = CALL_P (insn);
  if (literal)
    {
      scan_value (literal);
      scan_destination (SET_DEST (PATTERN (insn)), literal, true);
    }
  else
    scan_statement (PATTERN (insn), true);
  /* A call's implicit use of the stack pointer is not in its text, so this
     comes first.  */
  found.reads_stack_pointer = found.uses & only (STACK_POINTER_REGNUM);
  if (CALL_P (insn))
    scan_call ();
  found.kind = kind ();
  if (found.kind == flow::exit || simplejump_p (insn))
    found.continues = false;
  if (!movable)
    found.kind = flow::fence;
  /* That bit stands for many registers, of which only one is overwritten.  */
  found.kills &= ~high_registers;
  return { found, area };
}

} // namespace

effects
effects_of (rtx_insn *insn, const back_end &machine, rtx literal)
{
  return scanner (insn, machine).run (literal);
}

register_set
registers_in (const HARD_REG_SET &registers, const back_end &machine)
{
  register_set set = 0;
  unsigned regno = 0;
  hard_reg_set_iterator iterator;
  EXECUTE_IF_SET_IN_HARD_REG_SET (registers, 0, regno, iterator)
    set |= register_bit (regno, machine);
  return set;
}

bool
has_stack_arguments (const rtx_insn *call)
{
  for (const_rtx link = CALL_INSN_FUNCTION_USAGE (call); link;
       link = XEXP (link, 1))
    if (const_rtx entry = XEXP (link, 0);
        GET_CODE (entry) != SET && MEM_P (XEXP (entry, 0)))
      return true;
  /* An argument that is partly in registers is not listed, nor are those that
     __builtin_apply copies.  */
  const_rtx plain = get_call_rtx_from (call);
  if (!plain)
    return true;
  const_rtx size = XEXP (plain, 1);
  return !CONST_INT_P (size) || INTVAL (size) != 0 || cfun->calls_alloca;
}

rtx_insn *
branch_target (const rtx_insn *insn)
{
  if (!JUMP_P (insn) || !JUMP_LABEL (insn) || !LABEL_P (JUMP_LABEL (insn))
      || !(any_condjump_p (insn) || any_uncondjump_p (insn)))
    return nullptr;
  return as_a<rtx_insn *> (JUMP_LABEL (insn));
}

} // namespace peepx::machine
