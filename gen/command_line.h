// What the user asked peepx-gen to do.

#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace peepx
{

enum class command
{
  check,
  md,
  cxx,
  plugin,
  import,
  help,
  version
};

struct command_line
{
  command action = command::help;
  std::vector<std::string> inputs;
  std::string output;         // Empty for the standard output.
  std::string driver = "gcc"; // For `plugin`.
  std::string target;         // For `import`; empty to go by the file's path.
};

// Null, after a message on ERRORS, if WORDS are not a valid use.
std::optional<command_line>
read_command_line (const std::vector<std::string> &words, std::ostream &errors);

extern const char help_text[];

} // namespace peepx
