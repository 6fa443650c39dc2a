/* Stands in for the file of a back end that the outliner does not know.  */

#include "outline/machine/targets/back-end.h"

namespace peepx::machine
{

std::shared_ptr<const back_end>
make_back_end ()
{
  return nullptr;
}

} // namespace peepx::machine
