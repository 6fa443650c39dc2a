/* Prologues are much alike, but the scheduler spreads other instructions among
   theirs:

     push rbp              push rbp
     mov  rbp, rsi    =>   push rbx
     push rbx              mov  rbp, rsi
     mov  rbx, rdi         mov  rbx, rdi

   The unwind directives stay where GCC wrote them.  They remain true because an
   instruction only ever moves to where more registers are saved, and to where
   the frame is larger.  */

#include "outline/machine/arrange/gather-frames.h"

#include "outline/machine/arrange/dependence.h"
#include "outline/machine/code/target.h"

namespace peepx::machine
{
namespace
{

/* How many other instructions may lie in one prologue or epilogue.  */
constexpr size_t max_unrelated = 32;

class gatherer
{
public:
  gatherer (const program &unit, routine &function)
      : unit (unit), code (function.code), machine (unit.target_of (function))
  {
  }

  void run ();

private:
  bool is_straight (size_t place) const;
  bool is_unrelated (const instruction &insn) const;
  bool is_transfer (const instruction &insn) const;
  size_t end_of_group (size_t first) const;
  void gather (size_t first, size_t end);
  void sink_unrelated (size_t first, size_t end);
  void hoist_unrelated (size_t first, size_t end);
  void sort_transfers (size_t first, size_t end);

  const program &unit;
  std::vector<instruction> &code;
  const target &machine;
};

/* Whether the instruction at PLACE can be part of a group.  */
bool
gatherer::is_straight (size_t place) const
{
  return unit.operation_of (code[place]).kind == flow::plain
         && !code[place].joined && !code[place + 1].joined;
}

/* Whether INSN is ordinary code that may leave the prologue or epilogue that it
   lies in.  */
bool
gatherer::is_unrelated (const instruction &insn) const
{
  const operation &op = unit.operation_of (insn);
  return insn.role == frame_role::none && !op.ordered
         && !(op.literal && insn.anchored)
         && !(op.defs & only (machine.stack_pointer));
}

/* Whether INSN saves or restores registers, and does nothing else.  */
bool
gatherer::is_transfer (const instruction &insn) const
{
  const operation &op = unit.operation_of (insn);
  if (!op.memory || op.memory->base != machine.stack_pointer || op.ordered)
    return false;
  if (insn.role == frame_role::prologue)
    return op.defs == 0 && !op.loads;
  return insn.role == frame_role::epilogue && !op.stores
         && !(op.defs
              & (only (machine.stack_pointer)
                 | only (unit.frame_of (insn).base)));
}

/* Just past the last instruction that belongs with the one at FIRST.  */
size_t
gatherer::end_of_group (size_t first) const
{
  size_t end = first + 1, unrelated = 0;
  for (size_t place = end; is_straight (place) && unrelated < max_unrelated;
       place++)
    if (code[place].role == code[first].role)
      end = place + 1;
    else if (is_unrelated (code[place]))
      unrelated++;
    else
      break;
  return end;
}

/* Has MOVED be written where HOST is, and so under the same unwind
   directives.  */
void
take_position (instruction &moved, const instruction &host)
{
  moved.slot = host.slot;
  moved.frame = host.frame;
}

/* Moves other code to after the prologue from FIRST to END.  It keeps its own
   order, so only registers can be in the way: nothing else touches the slots
   that a prologue saves to.  */
void
gatherer::sink_unrelated (size_t first, size_t end)
{
  /* They are written where the next instruction is, after the directives that
     describe the prologue's last.  */
  const flow next = unit.operation_of (code[end]).kind;
  if (next == flow::fence || next == flow::label)
    return;
  for (size_t place = end; place-- > first;)
    if (is_unrelated (code[place])
        && std::none_of (&code[place + 1], &code[end], [&] (const auto &other) {
             return is_unrelated (other)
                    || registers_conflict (unit, code[place], other);
           }))
      {
        take_position (code[place], code[end]);
        std::rotate (&code[place], &code[place + 1], &code[end]);
        end--;
      }
}

/* Likewise to before an epilogue.  */
void
gatherer::hoist_unrelated (size_t first, size_t end)
{
  for (size_t place = first; place < end; place++)
    if (is_unrelated (code[place])
        && std::none_of (&code[first], &code[place], [&] (const auto &other) {
             return is_unrelated (other)
                    || registers_conflict (unit, other, code[place]);
           }))
      {
        take_position (code[place], code[first]);
        std::rotate (&code[first], &code[place], &code[place + 1]);
        first++;
      }
}

/* Sorts saves, or restores, by their offsets, so that equal frames have equal
   code.  A run of them changes nothing that the unwind state at its start
   relies on.  */
void
gatherer::sort_transfers (size_t first, size_t end)
{
  while (first < end)
    {
      size_t stop = first;
      while (
          stop < end && is_transfer (code[stop])
          && std::all_of (&code[first], &code[stop], [&] (const auto &other) {
               return commute (unit, other, code[stop]);
             }))
        take_position (code[stop++], code[first]);
      std::stable_sort (&code[first], &code[stop],
                        [&] (const instruction &a, const instruction &b) {
                          return unit.operation_of (a).memory->offset
                                 > unit.operation_of (b).memory->offset;
                        });
      first = std::max (stop, first + 1);
    }
}

void
gatherer::gather (size_t first, size_t end)
{
  const register_set always = live_throughout (&code[first], &code[end]);
  if (code[first].role == frame_role::prologue)
    sink_unrelated (first, end);
  else
    hoist_unrelated (first, end);
  sort_transfers (first, end);
  update_liveness (unit, &code[first], &code[end], always);
  if (machine.link_register)
    for (size_t place = first; place < end; place++)
      if (!unit.frame_of (code[place]).return_address)
        code[place].live |= only (*machine.link_register);
}

void
gatherer::run ()
{
  for (size_t first = 0; first + 1 < code.size ();)
    if (code[first].role == frame_role::none || !is_straight (first))
      first++;
    else
      {
        const size_t end = end_of_group (first);
        gather (first, end);
        first = end;
      }
}

} // namespace

void
gather_frame_code (const program &unit, routine &function)
{
  gatherer (unit, function).run ();
}

} // namespace peepx::machine
