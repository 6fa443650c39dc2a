#include "outline/machine/code/assembly.h"

#include <charconv>

namespace peepx::machine
{

std::vector<std::string_view>
lines_of (std::string_view text)
{
  std::vector<std::string_view> lines;
  while (!text.empty ())
    {
      lines.push_back (text.substr (0, text.find ('\n')));
      text.remove_prefix (std::min (text.size (), lines.back ().size () + 1));
    }
  return lines;
}

std::optional<long>
number_in (std::string_view word)
{
  long value = 0;
  const char *end = word.data () + word.size ();
  const auto [stop, error] = std::from_chars (word.data (), end, value);
  if (error != std::errc () || stop != end)
    return std::nullopt;
  return value;
}

statement::statement (std::string_view line)
{
  constexpr std::string_view separators = " \t\n,()[]{}";
  size_t begin = 0;
  while ((begin = line.find_first_not_of (separators, begin)) != line.npos)
    {
      const std::string_view word
          = line.substr (begin, line.find_first_of (separators, begin) - begin);
      if (mnemonic.empty ())
        mnemonic = word;
      else
        operands.push_back (word);
      begin += word.size ();
    }
}

std::string
replaced (std::string_view text, std::string_view part, std::string_view other)
{
  return std::string (text).replace (part.data () - text.data (), part.size (),
                                     other);
}

} // namespace peepx::machine
