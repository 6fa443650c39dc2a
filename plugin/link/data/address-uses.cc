#include "link/data/address-uses.h"

#include <set>

namespace peepx::link
{
namespace
{

using namespace machine;

class address_walk
{
public:
  address_walk (const program &unit, const routine &function,
                const control_flow &flow, const std::vector<uint32_t> &loads)
      : unit (unit), function (function), flow (flow), loads (loads)
  {
  }

  /* Adds the accesses that LOAD reaches.  */
  bool follow (uint32_t load);
  /* Whether each way to ACCESS sets its base by one of the loads.  */
  bool has_no_other_base (uint32_t access) const;

  access_map accesses;

private:
  const operation &at (uint32_t index) const
  {
    return unit.operation_of (function.code[index]);
  }
  /* No function needs so long a walk to be worth a word.  */
  static constexpr size_t most_steps = 2000;

  const program &unit;
  const routine &function;
  const control_flow &flow;
  const std::vector<uint32_t> &loads;
};

bool
address_walk::follow (uint32_t load)
{
  const register_set reg = at (load).kills & ~flags_register;
  /* A global register variable is read by code that we do not see.  */
  if (__builtin_popcountll (reg) != 1
      || (reg & function.origin->preserved
          && !unit.frame_of (function.code[load])
                  .saved.count (__builtin_ctzll (reg))))
    return false;
  std::set<uint32_t> seen;
  for (std::vector<uint32_t> pending = flow.successors[load];
       !pending.empty ();)
    {
      const uint32_t index = pending.back ();
      pending.pop_back ();
      if (!seen.insert (index).second || !(function.code[index].live & reg))
        continue;
      const operation &op = at (index);
      if (op.kind == flow::fence || function.code[index].handled
          || seen.size () > most_steps)
        return false;
      if (op.uses & reg)
        {
          const std::optional<based_access> access = as_based_access (op);
          if (!access || only (access->base) != reg)
            return false;
          accesses.emplace (index, *access);
        }
      if (!(op.kills & reg))
        pending.insert (pending.end (), flow.successors[index].begin (),
                        flow.successors[index].end ());
    }
  return true;
}

bool
address_walk::has_no_other_base (uint32_t access) const
{
  const register_set reg = only (accesses.at (access).base);
  std::set<uint32_t> seen;
  for (std::vector<uint32_t> pending = { access }; !pending.empty ();)
    {
      const uint32_t index = pending.back ();
      pending.pop_back ();
      if (index == 0 || seen.size () > most_steps)
        return false;
      for (uint32_t before : flow.predecessors[index])
        if (const operation &op = at (before);
            op.kills & reg
            && std::binary_search (loads.begin (), loads.end (), before))
          continue;
        else if (op.kind == flow::fence || op.defs & reg)
          return false;
        else if (seen.insert (before).second)
          pending.push_back (before);
    }
  return true;
}

} // namespace

std::optional<access_map>
accesses_from (const program &unit, const routine &function,
               const control_flow &flow, const std::vector<uint32_t> &loads)
{
  address_walk walk (unit, function, flow, loads);
  for (uint32_t load : loads)
    if (!walk.follow (load))
      return std::nullopt;
  for (const auto &[index, access] : walk.accesses)
    if (!walk.has_no_other_base (index))
      return std::nullopt;
  return std::move (walk.accesses);
}

} // namespace peepx::link
