// peepx-gen, the rule compiler.

#include "commands/command_line.h"

#include <iostream>

int
main (int argc, char **argv)
{
  const std::optional<peepx::command_line> line
      = peepx::read_command_line ({ argv + 1, argv + argc }, std::cerr);
  if (!line)
    return 2;
  peepx::diagnostics faults (std::cerr);
  line->action->run (line->given, faults);
  return faults.error_count () > 0;
}
