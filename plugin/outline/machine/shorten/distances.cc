#include "outline/machine/shorten/distances.h"

#include <utility>

#include "outline/machine/code/assembly.h"

namespace peepx::machine
{
namespace
{

constexpr long beyond_reach = 1 << 16;

bool
takes_no_room (std::string_view directive)
{
  return begins_with (directive, ".cfi_")
         || is_one_of (
             directive,
             { ".loc",    ".file",        ".type",          ".size",
               ".hidden", ".protected",   ".internal",      ".set",
               ".syntax", ".code",        ".thumb",         ".thumb_set",
               ".arch",   ".cpu",         ".fpu",           ".fnstart",
               ".fnend",  ".cantunwind",  ".save",          ".pad",
               ".setfp",  ".personality", ".eabi_attribute" });
}

} // namespace

void
unit_distances::read_directive (std::string_view line)
{
  const statement parts (line);
  const std::string_view name = parts.mnemonic;
  const std::string_view first
      = parts.operands.empty () ? "" : parts.operands[0];
  const std::optional<long> power = number_in (first);
  if (is_one_of (name, { ".text", ".data", ".bss", ".section" }))
    section = name == ".section" ? first : name;
  else if (name == ".weak" || name == ".global")
    exported.insert (first);
  else if (name == ".thumb_func")
    next_is_function = true;
  else if (is_one_of (name, { ".align", ".p2align" }) && power && *power < 16)
    sizes[section] += *power > 1 ? 1L << *power : 0;
  else if (is_one_of (name, { ".word", ".short", ".2byte", ".byte" }))
    sizes[section] += 4;
  else if (!takes_no_room (name))
    sizes[section] += beyond_reach;
}

/* GCC puts a comment in the first column around inline assembly, in which any
   line may be a macro.  */
void
unit_distances::read_line (std::string_view line)
{
  if (line.size () < 2 || begins_with (line, "\t@"))
    return;
  if (begins_with (line, "\t."))
    read_directive (line);
  else if (line[0] == '\t')
    sizes[section] += machine.most_bytes (line);
  else if (line[0] == '@')
    sizes[section] += has (line, "\" 1") ? beyond_reach : 0;
  else if (line.back () != ':')
    sizes[section] += beyond_reach;
  else if (std::exchange (next_is_function, false))
    functions[line.substr (0, line.size () - 1)] = last_symbol = here ();
}

unit_distances::unit_distances (std::string_view text, const program &unit,
                                const std::vector<cluster> &clusters,
                                const target &machine)
    : machine (machine)
{
  std::vector<std::vector<const cluster *>> followers (unit.routines.size ());
  for (const cluster &group : clusters)
    followers[group.follows].push_back (&group);
  size_t read = 0;
  for (const routine &function : unit.routines)
    {
      if (!function.origin)
        break;
      const size_t end = function.origin->end;
      for (std::string_view line : lines_of (text.substr (read, end - read)))
        read_line (line);
      read = end;
      for (const cluster *group : followers[extents.size ()])
        for (routine_id body : group->bodies)
          if (const auto size = sizes.find (group->section);
              size != sizes.end ())
            size->second += body_bytes (unit, unit.routines[body]) + 4;
      extents.emplace_back (last_symbol, here ());
    }
  for (std::string_view line : lines_of (text.substr (read)))
    read_line (line);
}

bool
unit_distances::is_within (int reach, routine_id id,
                           std::string_view symbol) const
{
  const auto found = functions.find (symbol);
  const auto &[start, end] = extents[id];
  return found != functions.end () && !exported.count (symbol)
         && found->second.section == start.section
         && end.section == start.section
         && found->second.address - start.address <= reach
         && end.address - found->second.address <= reach;
}

reach_test
reach_in_unit (std::string_view text, const program &unit,
               std::vector<cluster> clusters)
{
  return [text, &unit, clusters = std::move (clusters),
          distances = std::optional<unit_distances> ()] (
             routine_id caller, const operation &call) mutable {
    const target &machine = unit.target_of (unit.routines[caller]);
    if (!distances)
      distances.emplace (text, unit, clusters, machine);
    return distances->is_within (machine.short_jump_reach, caller,
                                 callee_of (call));
  };
}

} // namespace peepx::machine
