/* Stands in for the file of a back end that the outliner does not know.  */

#include "outline/machine/target.h"

namespace peepx::machine
{

const char *
target_objection ()
{
  return "the machine outliner does not know this target";
}

bool
uses_red_zone ()
{
  return false;
}

bool
registers_are_alike (unsigned, unsigned)
{
  return false;
}

int
cost_of_registers (rtx_insn *)
{
  return 0;
}

std::shared_ptr<const target>
describe_target ()
{
  return nullptr;
}

} // namespace peepx::machine
