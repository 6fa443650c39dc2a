// The commands that find rules.

#include "commands/command.h"

namespace peepx
{

const std::vector<command> mining_commands = {};

} // namespace peepx
