#include "outline/machine/shorten/near-branches.h"

#include "outline/machine/code/target.h"

namespace peepx::machine
{
namespace
{

/* Where each instruction of a function lies, at most.  Nothing is known of the
   size of a fence, so it counts as beyond all reach.  */
class address_bounds
{
public:
  address_bounds (const program &unit, const routine &function);

  /* From the start of the branch at PLACE to its label.  */
  int distance (size_t place) const;

private:
  static constexpr long far = 1 << 16;
  /* The assembler widens a load that does not reach its literal.  */
  static constexpr long far_load_bytes = 4;

  const std::vector<instruction> &code;
  std::unordered_map<uint32_t, size_t> labels;
  std::vector<long> addresses;
};

/* The first round takes every branch to be long.  */
address_bounds::address_bounds (const program &unit, const routine &function)
    : code (function.code), addresses (code.size () + 1)
{
  for (size_t i = 0; i < code.size (); i++)
    if (code[i].operation == program::label
        || (code[i].operation == program::fence && code[i].label))
      labels.try_emplace (code[i].label, i);
  for (int round = 0; round < 2; round++)
    {
      std::vector<long> closer (addresses.size ());
      for (size_t i = 0; i < code.size (); i++)
        {
          const operation &op = unit.operation_of (code[i]);
          closer[i + 1] = closer[i]
                          + (op.kind == flow::fence ? far
                             : op.literal           ? far_load_bytes
                                                    : op.code.bytes);
          if (op.kind == flow::branch)
            closer[i + 1] += unit.target_of (function).branch_excess (
                op.code, round == 0 ? far : distance (i));
        }
      addresses = std::move (closer);
    }
}

int
address_bounds::distance (size_t place) const
{
  const auto label = labels.find (code[place].label);
  return label == labels.end ()
             ? far
             : std::clamp (addresses[label->second] - addresses[place], -far,
                           far);
}

} // namespace

int
shorten_near_branches (program &unit, routine_id id,
                       const std::function<bool ()> &may_change)
{
  routine &function = unit.routines[id];
  const target &machine = unit.target_of (function);
  if (!function.may_shorten || !machine.has_near_branches)
    return 0;
  const address_bounds bounds (unit, function);
  int saved = 0;
  for (size_t i = 0; i < function.code.size (); i++)
    {
      instruction &insn = function.code[i];
      const operation &op = unit.operation_of (insn);
      const std::optional<snippet> shorter
          = op.kind == flow::branch && !insn.joined
                ? machine.as_near_branch (op.code, bounds.distance (i))
                : std::nullopt;
      if (!shorter)
        continue;
      if (saved == 0 && !may_change ())
        break;
      saved += op.code.bytes - shorter->bytes;
      operation changed = op;
      changed.code = *shorter;
      insn.operation = unit.intern (function.domain, std::move (changed));
      function.origin->is_revised = true;
    }
  return saved;
}

} // namespace peepx::machine
