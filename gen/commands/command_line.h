// What the user asked peepx-gen to do.

#pragma once

#include "commands/command.h"

#include <iosfwd>
#include <optional>

namespace peepx
{

struct command_line
{
  const command *action;
  arguments given;
};

// Null, after a message on ERRORS, if WORDS are not a valid use.
std::optional<command_line>
read_command_line (const std::vector<std::string> &words, std::ostream &errors);

} // namespace peepx
