#include "outline/machine/shorten/tail-calls.h"

#include <utility>

#include "outline/machine/code/assembly.h"
#include "outline/machine/code/unwind.h"

namespace peepx::machine
{
namespace
{

bool
is_call (const operation &op)
{
  return op.kind == flow::call || op.kind == flow::leaf_call;
}

/* A function up to its first fence, which is where its literals begin.  */
class wrapper
{
public:
  wrapper (const program &unit, const routine &function);

  /* Whether it only saves registers, and needs none of them but for calls.  */
  bool has_idle_frame () const;
  /* Whether control goes from the instruction at PLACE straight to a return. */
  bool returns_after (size_t place) const;

  const operation &at (size_t place) const
  {
    return unit.operation_of (code[place]);
  }

  const program &unit;
  const target &machine;
  const std::vector<instruction> &code;
  size_t end = 0;
  /* The first instruction that uses the stack.  */
  size_t push = 0;

private:
  std::map<uint32_t, size_t> labels;
};

wrapper::wrapper (const program &unit, const routine &function)
    : unit (unit), machine (unit.target_of (function)), code (function.code)
{
  for (; at (end).kind != flow::fence; end++)
    if (at (end).kind == flow::label)
      labels[code[end].label] = end;
  while (at (push).kind == flow::plain && at (push).stack_growth == 0)
    push++;
}

bool
wrapper::has_idle_frame () const
{
  if (end == 0 || at (end - 1).continues || at (push).kind != flow::plain)
    return false;
  const register_set off_limits
      = machine.preserved_by_short_frames | only (*machine.link_register);
  for (size_t i = 0; i < end; i++)
    {
      const operation &op = at (i);
      if (op.kind == flow::exit
              ? op.body || !machine.undoes (op.code, at (push).code)
              : i != push
                    && (op.reads_stack_pointer || op.stack_growth != 0
                        || (!is_call (op)
                            && ((op.uses | op.defs) & off_limits))))
        return false;
      if (op.kind == flow::branch && !labels.count (code[i].label))
        return false;
    }
  return true;
}

bool
wrapper::returns_after (size_t place) const
{
  if (place + 1 < end && at (place + 1).kind == flow::branch
      && !at (place + 1).continues)
    place = labels.at (code[place + 1].label);
  while (++place < end && at (place).kind == flow::label)
    continue;
  return place < end && at (place).kind == flow::exit;
}

/* A body that is entered in another way than a function may need lr kept.  */
bool
may_become_jump (const wrapper &function, size_t place)
{
  const operation &call = function.at (place);
  const instruction &insn = function.code[place];
  return call.continues && !insn.handled && !insn.needs_own_stack
         && (call.body ? !call.sequence->saves_link () : call.may_be_sibcall)
         && function.machine.as_short_sibcall (call.code)
         && function.returns_after (place);
}

/* LIKE as an instruction with the text CODE that leaves its function.  */
operation
as_exit (operation like, const snippet &code)
{
  like.kind = flow::exit;
  like.code = code;
  like.continues = false;
  like.stack_growth = 0;
  return like;
}

} // namespace

std::vector<size_t>
last_calls (const program &unit, const routine &function)
{
  if (!function.may_make_tail_calls
      || unit.target_of (function).short_jump_reach == 0)
    return {};
  const wrapper whole (unit, function);
  if (!whole.has_idle_frame ())
    return {};
  std::vector<size_t> calls;
  for (size_t i = 0; i < whole.end; i++)
    if (is_call (whole.at (i)))
      {
        if (!may_become_jump (whole, i))
          return {};
        calls.push_back (i);
      }
  return calls;
}

std::string_view
callee_of (const operation &call)
{
  return call.body || !call.names_symbol
             ? std::string_view ()
             : statement (lines_of (call.code.text).front ()).operands.front ();
}

static bool
has_near_last_calls (const program &unit, routine_id id,
                     const reach_test &in_reach)
{
  const routine &function = unit.routines[id];
  const std::vector<size_t> calls = last_calls (unit, function);
  return !calls.empty ()
         && std::all_of (calls.begin (), calls.end (), [&] (size_t place) {
              const operation &call = unit.operation_of (function.code[place]);
              return (!call.body && !call.names_symbol) || in_reach (id, call);
            });
}

hidden_wrappers::hidden_wrappers (program &unit,
                                  const reach_test &likely_in_reach)
    : unit (unit)
{
  /* A longer function may gain more from bodies.  */
  constexpr size_t most_insns = 12;
  for (routine_id id = 0; id < unit.routines.size (); id++)
    if (routine &function = unit.routines[id];
        has_near_last_calls (unit, id, likely_in_reach)
        && wrapper (unit, function).end <= most_insns)
      hidden[id] = std::exchange (function.code, { instruction () });
}

hidden_wrappers::~hidden_wrappers ()
{
  for (auto &[id, code] : hidden)
    unit.routines[id].code = std::move (code);
}

int
make_tail_calls (program &unit, routine_id id, const reach_test &in_reach,
                 const std::function<bool ()> &may_change)
{
  routine &function = unit.routines[id];
  if (!has_near_last_calls (unit, id, in_reach) || !may_change ())
    return 0;

  const wrapper whole (unit, function);
  const frame_id no_frame = unit.intern (entry_frame (whole.machine));
  std::vector<instruction> code;
  int saved = 0;
  for (size_t i = 0; i < function.code.size (); i++)
    {
      const operation &op = whole.at (i);
      saved += i < whole.end ? op.code.bytes : 0;
      /* What follows a call can no longer be reached, up to a label.  */
      if (i == whole.push
          || (i > 0 && i < whole.end && is_call (whole.at (i - 1))
              && op.kind != flow::label))
        continue;
      instruction &insn = code.emplace_back (function.code[i]);
      if (i >= whole.end)
        continue;
      insn.frame = no_frame;
      if (is_call (op) || op.kind == flow::exit)
        insn.operation = unit.intern (
            function.domain,
            as_exit (op, is_call (op)
                             ? *whole.machine.as_short_sibcall (op.code)
                             : whole.machine.leaf->return_code));
      saved -= unit.operation_of (insn).code.bytes;
    }
  function.origin->dropped_frame_bytes = *whole.at (whole.push).stack_growth;
  function.origin->is_revised = true;
  function.code = std::move (code);
  return saved;
}

} // namespace peepx::machine
