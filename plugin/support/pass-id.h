/* The passes as users name them.  */

#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <string_view>

namespace peepx
{

enum class pass_id
{
  rules,
  scalarize,
  outline_early,
  outline_late,
  outline_machine,
  loops,
  settings,
  constants,
  registers
};

inline constexpr std::array<const char *, 9> pass_names
    = { "rules",        "scalarize",       "outline-early",
        "outline-late", "outline-machine", "loops",
        "settings",     "constants",       "registers" };

inline const char *
pass_name (pass_id pass)
{
  return pass_names[static_cast<size_t> (pass)];
}

using pass_set = std::bitset<pass_names.size ()>;

inline bool
contains (const pass_set &passes, pass_id pass)
{
  return passes[static_cast<size_t> (pass)];
}

/* The passes that NAME stands for: one, a family such as "outline", or
   "all".  */
inline std::optional<pass_set>
passes_named (std::string_view name)
{
  pass_set passes;
  for (size_t i = 0; i < pass_names.size (); i++)
    {
      std::string_view own = pass_names[i];
      passes[i] = name == "all" || name == own
                  || name == own.substr (0, own.find ('-'));
    }
  return passes.any () ? std::optional (passes) : std::nullopt;
}

} // namespace peepx
