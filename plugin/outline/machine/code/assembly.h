/* Small helpers for the text of instructions.  It is GCC's own text, in which
   each line is a tab, a mnemonic and its operands, so nothing here has to cope
   with all that an assembler accepts.  */

#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace peepx::machine
{

inline bool
begins_with (std::string_view text, std::string_view start)
{
  return text.substr (0, start.size ()) == start;
}

inline bool
has (std::string_view text, std::string_view part)
{
  return text.find (part) != text.npos;
}

inline bool
is_one_of (std::string_view word, std::initializer_list<std::string_view> list)
{
  return std::find (list.begin (), list.end (), word) != list.end ();
}

/* The lines of TEXT, without their newlines.  */
std::vector<std::string_view> lines_of (std::string_view text);

/* WORD as a decimal number, if that is all it is.  */
std::optional<long> number_in (std::string_view word);

/* One line, split at spaces and at commas.  Brackets and braces count as
   spaces, so "ldr r0, [sp, #4]" has the operands r0, sp and #4.  */
struct statement
{
  explicit statement (std::string_view line);

  /* Views into the line.  */
  std::string_view mnemonic;
  std::vector<std::string_view> operands;
};

/* TEXT with PART, which is a view into it, replaced by OTHER.  */
std::string replaced (std::string_view text, std::string_view part,
                      std::string_view other);

} // namespace peepx::machine
