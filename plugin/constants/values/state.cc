#include "constants/values/state.h"

namespace peepx::constants
{
namespace
{

constexpr unsigned most_registers = std::min (FIRST_PSEUDO_REGISTER, 48);

/* A reserved register may change behind the compiler's back.  */
bool
is_tracked_number (unsigned regno)
{
  return regno == STACK_POINTER_REGNUM
         || (regno < most_registers && !fixed_regs[regno] && !global_regs[regno]
             && TEST_HARD_REG_BIT (reg_class_contents[GENERAL_REGS], regno));
}

int
size_of (machine_mode mode)
{
  return constant_lower_bound (GET_MODE_SIZE (mode));
}

bool
is_word_or_less (machine_mode mode)
{
  return SCALAR_INT_MODE_P (mode) && size_of (mode) <= UNITS_PER_WORD;
}

/* Where operations fill a word, GCC may count on the bits that a narrow load
   leaves above its mode.  Equal low bits then do not make values equal.  */
bool
may_have_base (machine_mode mode)
{
  return !WORD_REGISTER_OPERATIONS || mode == word_mode;
}

value
number (HOST_WIDE_INT bits, machine_mode mode)
{
  return { value::no_base, mode, trunc_int_for_mode (bits, mode) };
}

} // namespace

value
value::plus (HOST_WIDE_INT distance) const
{
  const unsigned HOST_WIDE_INT sum = offset + (unsigned HOST_WIDE_INT)distance;
  return *this ? value{ base, mode, trunc_int_for_mode (sum, mode) } : value ();
}

std::optional<HOST_WIDE_INT>
value::distance_from (const value &other) const
{
  if (!*this || mode != other.mode || base != other.base)
    return std::nullopt;
  return plus (-(unsigned HOST_WIDE_INT)other.offset).offset;
}

value
base_numbers::of_symbol (const_rtx symbol, machine_mode mode)
{
  if (SYMBOL_REF_TLS_MODEL (symbol))
    return {};
  const auto [entry, is_new]
      = symbols.try_emplace (XSTR (symbol, 0), count + 1);
  count += is_new;
  return { entry->second, mode };
}

value
base_numbers::of_upper_half (const value &whole)
{
  const auto [entry, is_new]
      = upper_halves.try_emplace ({ whole.base, whole.offset }, count + 1);
  count += is_new;
  return { entry->second, whole.mode };
}

std::vector<unsigned>
tracked_registers ()
{
  std::vector<unsigned> numbers;
  for (unsigned regno = 0; regno < most_registers; regno++)
    if (is_tracked_number (regno))
      numbers.push_back (regno);
  return numbers;
}

bool
is_tracked (const_rtx x)
{
  return REG_P (x) && is_tracked_number (REGNO (x))
         && is_word_or_less (GET_MODE (x));
}

register_state::register_state (base_numbers &bases) : bases (&bases)
{
  for (unsigned regno = 0; regno < most_registers; regno++)
    forget_register (regno);
}

void
register_state::forget_register (unsigned regno)
{
  if (is_tracked_number (regno))
    registers[regno] = bases->unknown (word_mode);
}

value
register_state::of_register (unsigned regno, machine_mode mode) const
{
  const value &held = registers[regno];
  /* GCC may likewise count on the bits above a narrow constant.  */
  if (held.is_number () && size_of (mode) < size_of (held.mode)
      && (may_have_base (mode)
          || held.offset == trunc_int_for_mode (held.offset, mode)))
    return number (held.offset, mode);
  return held.mode == mode ? held : value ();
}

/* The cell that LOAD reads, without its content.  */
std::optional<register_state::cell>
register_state::cell_of (const_rtx load) const
{
  const rtx_code code = GET_CODE (load);
  const_rtx memory
      = code == ZERO_EXTEND || code == SIGN_EXTEND ? XEXP (load, 0) : load;
  if (!MEM_P (memory) || side_effects_p (memory)
      || !ADDR_SPACE_GENERIC_P (MEM_ADDR_SPACE (memory))
      || !is_word_or_less (GET_MODE (memory)))
    return std::nullopt;
  const value address = of (XEXP (memory, 0), Pmode);
  if (!address)
    return std::nullopt;
  const bool is_spill
      = MEM_EXPR (memory) && MEM_EXPR (memory) == get_spill_slot_decl (false);
  return cell{ address, GET_MODE (memory), code, is_spill, {} };
}

value
register_state::of_operation (const_rtx x, machine_mode mode) const
{
  const value a = of (XEXP (x, 0), mode),
              b = BINARY_P (x) ? of (XEXP (x, 1), mode) : a;
  const unsigned HOST_WIDE_INT bits = a.offset;
  switch (GET_CODE (x))
    {
    case PLUS:
      return b.is_number ()   ? a.plus (b.offset)
             : a.is_number () ? b.plus (a.offset)
                              : value ();
    case HIGH:
      return a ? bases->of_upper_half (a) : value ();
    case LO_SUM:
      return b && a.is (bases->of_upper_half (b)) ? b : value ();
    case NEG:
      return a.is_number () ? number (-bits, mode) : value ();
    case XOR:
      return a.is_number () && b.is_number () ? number (bits ^ b.offset, mode)
                                              : value ();
    case ASHIFT:
      return a.is_number () && CONST_INT_P (XEXP (x, 1))
                     && UINTVAL (XEXP (x, 1)) < GET_MODE_UNIT_PRECISION (mode)
                 ? number (bits << INTVAL (XEXP (x, 1)), mode)
                 : value ();
    default:
      return {};
    }
}

value
register_state::of (const_rtx x, machine_mode mode) const
{
  if (MEM_P (x))
    x = avoid_constant_pool_reference (const_cast<rtx> (x));
  if (CONST_INT_P (x))
    return number (INTVAL (x), mode);
  if (GET_MODE (x) != mode)
    return {};
  switch (GET_CODE (x))
    {
    case REG:
      return is_tracked (x) ? of_register (REGNO (x), mode) : value ();
    case SYMBOL_REF:
      return bases->of_symbol (x, mode);
    case CONST:
      return of (XEXP (x, 0), mode);
    case MEM:
    case ZERO_EXTEND:
    case SIGN_EXTEND:
      if (const std::optional<cell> wanted = cell_of (x))
        for (const cell &known : cells)
          if (known.address.is (wanted->address) && known.mode == wanted->mode
              && known.extension == wanted->extension
              && known.content.mode == mode)
            return known.content;
      return {};
    default:
      return UNARY_P (x) || BINARY_P (x) || GET_CODE (x) == HIGH
                     || GET_CODE (x) == LO_SUM
                 ? of_operation (x, mode)
                 : value ();
    }
}

/* Two accesses are apart if their offsets say so, or if just one of them is to
   a slot that the register allocator made and the other is not to the stack. */
void
register_state::forget_overwritten (const_rtx memory)
{
  const std::optional<cell> stored = cell_of (memory);
  const auto may_overlap = [&] (const cell &known) {
    if (!stored)
      return true;
    if (const auto distance = stored->address.distance_from (known.address))
      return *distance > -size_of (stored->mode)
             && *distance < size_of (known.mode);
    return !(known.is_spill && !stored->is_spill && MEM_EXPR (memory));
  };
  cells.erase (std::remove_if (cells.begin (), cells.end (), may_overlap),
               cells.end ());
}

void
register_state::remember (const std::optional<cell> &place,
                          const value &content)
{
  constexpr size_t most_cells = 16;
  if (!place || !content || !may_have_base (content.mode))
    return;
  if (cells.size () == most_cells)
    cells.erase (cells.begin ());
  cells.push_back (*place);
  cells.back ().content = content;
}

/* The set in PATTERN, if its other parts only clobber registers.  */
static const_rtx
only_set_in (const_rtx pattern)
{
  if (GET_CODE (pattern) == PARALLEL && XVECLEN (pattern, 0) == 2
      && GET_CODE (XVECEXP (pattern, 0, 1)) == CLOBBER
      && REG_P (XEXP (XVECEXP (pattern, 0, 1), 0))
      && !is_tracked (XEXP (XVECEXP (pattern, 0, 1), 0)))
    pattern = XVECEXP (pattern, 0, 0);
  return GET_CODE (pattern) == SET ? pattern : nullptr;
}

void
register_state::step (rtx_insn *insn)
{
  const_rtx set = CALL_P (insn) ? nullptr : only_set_in (PATTERN (insn));
  const_rtx to = set ? SET_DEST (set) : nullptr;
  const bool is_plain = set && is_word_or_less (GET_MODE (to));
  value result = is_plain ? of (SET_SRC (set), GET_MODE (to)) : value ();
  const bool is_news = is_plain && (MEM_P (to) || !result);
  const std::optional<cell> accessed
      = is_news ? cell_of (MEM_P (to) ? to : SET_SRC (set)) : std::nullopt;

  /* An asm that names no clobber may still be a context switch.  */
  if (INSN_CODE (insn) < 0 && volatile_insn_p (PATTERN (insn)))
    forget (reg_class_contents[ALL_REGS]);
  else if (CALL_P (insn))
    forget (insn_callee_abi (insn).full_and_partial_reg_clobbers ()
            & ~fixed_reg_set);
  else if (volatile_refs_p (PATTERN (insn)))
    cells.clear ();
  note_stores (
      insn,
      [] (rtx place, const_rtx, void *state) {
        if (MEM_P (place))
          static_cast<register_state *> (state)->forget_overwritten (place);
      },
      this);
  df_ref def;
  FOR_EACH_INSN_DEF (def, insn)
    forget_register (DF_REF_REGNO (def));

  if (is_plain && is_tracked (to))
    {
      if (!result.is_number () && !may_have_base (GET_MODE (to)))
        return;
      result = result ? result : bases->unknown (GET_MODE (to));
      registers[REGNO (to)] = result;
    }
  remember (accessed, result);
}

void
register_state::assume (const_rtx reg, const value &number)
{
  const value was = of (reg, GET_MODE (reg));
  if (!was)
    registers[REGNO (reg)] = number;
  else if (!was.is_number ())
    for (value &held : registers)
      if (const auto distance = held.distance_from (was))
        held = number.plus (*distance);
}

void
register_state::forget (const HARD_REG_SET &lost)
{
  for (unsigned regno = 0; regno < most_registers; regno++)
    if (TEST_HARD_REG_BIT (lost, regno))
      forget_register (regno);
  cells.clear ();
}

/* Registers that differ between the two states may still be at one distance in
   both.  They share a new base.  */
void
register_state::meet (const register_state &other)
{
  const auto before = registers;
  std::vector<unsigned> leaders;
  for (unsigned regno = 0; regno < most_registers; regno++)
    {
      const value &mine = before[regno], &theirs = other.registers[regno];
      if (!mine || mine.is (theirs))
        continue;
      forget_register (regno);
      if (mine.mode != theirs.mode || !may_have_base (mine.mode))
        continue;
      const auto leader
          = std::find_if (leaders.begin (), leaders.end (), [&] (unsigned r) {
              const auto distance = mine.distance_from (before[r]);
              return distance
                     && distance == theirs.distance_from (other.registers[r]);
            });
      if (leader != leaders.end ())
        registers[regno]
            = registers[*leader].plus (*mine.distance_from (before[*leader]));
      else
        {
          registers[regno].mode = mine.mode;
          leaders.push_back (regno);
        }
    }

  const auto is_unshared = [&] (const cell &mine) {
    return std::none_of (
        other.cells.begin (), other.cells.end (), [&] (const cell &theirs) {
          return mine.address.is (theirs.address) && mine.mode == theirs.mode
                 && mine.extension == theirs.extension
                 && mine.content.is (theirs.content);
        });
  };
  cells.erase (std::remove_if (cells.begin (), cells.end (), is_unshared),
               cells.end ());
}

} // namespace peepx::constants
