#include "outline/machine/stack-usage.h"

#include "outline/machine/assembly.h"
#include "outline/machine/target.h"

namespace peepx::machine
{
namespace
{

class stack_gauge
{
public:
  explicit stack_gauge (const program &unit);

  /* By how much outlining has raised the figure that GCC gave for ID.  For a
     body that is all the stack it needs.  */
  int growth_of (routine_id id);

private:
  int own_frame (const routine &) const;

  const program &unit;
  std::unordered_map<tree, routine_id> functions;
  std::vector<std::optional<int>> known;
};

stack_gauge::stack_gauge (const program &unit)
    : unit (unit), known (unit.routines.size ())
{
  for (routine_id id = 0; id < unit.routines.size (); id++)
    if (unit.routines[id].origin)
      functions[unit.routines[id].origin->decl] = id;
}

/* What its convention adds to a body.  */
int
stack_gauge::own_frame (const routine &body) const
{
  if (!body.linkage || body.linkage->kind == convention::style::tail)
    return 0;
  int bytes = unit.target_of (body).pushed_by_call;
  for (const step &taken : body.linkage->opening)
    bytes += std::max (taken.stack_growth, 0);
  return bytes;
}

int
stack_gauge::growth_of (routine_id id)
{
  if (known[id])
    return *known[id];
  /* A recursion has no bound anyway.  */
  known[id] = 0;
  const routine &owner = unit.routines[id];
  int in_bodies = 0, in_callees = 0;
  for (const instruction &insn : owner.code)
    if (const operation &op = unit.operation_of (insn); op.body)
      in_bodies
          = std::max (in_bodies, pushed_by (*op.way_in) + growth_of (*op.body));
  if (owner.origin)
    for (tree callee : owner.origin->counted_callees)
      if (const auto found = functions.find (callee); found != functions.end ())
        in_callees = std::max (in_callees, growth_of (found->second));
  /* Those callees may be called from the bodies.  */
  known[id] = own_frame (owner) + in_bodies + in_callees;
  return *known[id];
}

} // namespace

void
write_stack_usage (FILE *out, std::string_view original, const program &unit)
{
  stack_gauge gauge (unit);
  std::string text;
  size_t copied = 0;
  for (routine_id id = 0; id < unit.routines.size (); id++)
    {
      const std::optional<function_origin> &origin = unit.routines[id].origin;
      if (!origin || origin->stack_usage_end <= copied)
        continue;
      /* The line reads NAME, BYTES and KIND, with tabs between.  */
      const size_t end = original.rfind ('\t', origin->stack_usage_end - 1);
      const size_t begin = original.rfind ('\t', end - 1) + 1;
      const long bytes
          = number_in (original.substr (begin, end - begin)).value ();
      text += original.substr (copied, begin - copied);
      text += std::to_string (bytes + gauge.growth_of (id));
      copied = origin->stack_usage_end;
      text += original.substr (end, copied - end);
    }
  text += original.substr (copied);
  fwrite (text.data (), 1, text.size (), out);
}

} // namespace peepx::machine
