#include "link/image/control-flow.h"

namespace peepx::link
{

control_flow::control_flow (const machine::program &unit,
                            const machine::routine &owner)
    : successors (owner.code.size ()), predecessors (owner.code.size ())
{
  const uint32_t last = owner.code.size () - 1;
  std::unordered_map<uint32_t, uint32_t> labels;
  for (uint32_t i = 0; i < last; i++)
    if (owner.code[i].operation == machine::program::label)
      labels.emplace (owner.code[i].label, i);
  for (uint32_t i = 0; i < last; i++)
    {
      const machine::operation &op = unit.operation_of (owner.code[i]);
      if (op.continues)
        successors[i].push_back (i + 1);
      if (op.kind == machine::flow::branch)
        {
          const auto label = labels.find (owner.code[i].label);
          successors[i].push_back (label == labels.end () ? last
                                                          : label->second);
        }
      for (uint32_t next : successors[i])
        predecessors[next].push_back (i);
    }
}

} // namespace peepx::link
