#include "support/gcc.h"

#include "outline/gimple/list/operands.h"
#include "outline/gimple/search/plan.h"

namespace peepx::outline
{

result_layout::result_layout (const listing &code, position start,
                              const std::vector<position> &outputs,
                              unsigned exits)
    : has_selector (exits > 1)
{
  if (has_selector)
    types.push_back (neutral_type (integer_type_node));
  for (position offset : outputs)
    types.push_back (code[start + offset].result_type);
  /* A float would have to be moved to an integer register and back.  */
  auto fits_word = [] (tree type) {
    return !FLOAT_TYPE_P (type) && TYPE_PRECISION (type) <= BITS_PER_WORD;
  };
  returned = std::min<size_t> (types.size (), 1);
  if (types.size () > 1 && fits_word (types[0]) && fits_word (types[1])
      && code.owner (start).costs.can_return_pair)
    returned = 2;
}

} // namespace peepx::outline
