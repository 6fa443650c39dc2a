#include "support/gcc.h"

#include "outline/gimple/targets/costs.h"

namespace peepx::outline
{

target_costs
current_target_costs ()
{
  target_costs costs = {};
  costs.unwinds_always = flag_unwind_tables || flag_asynchronous_unwind_tables;
  costs.code_alignment = FUNCTION_BOUNDARY / BITS_PER_UNIT;
  scalar_int_mode pair;
  costs.can_return_pair
      = int_mode_for_size (2 * BITS_PER_WORD, 0).exists (&pair)
        && targetm.scalar_mode_supported_p (pair)
        && !targetm.calls.return_in_memory (
            build_nonstandard_integer_type (2 * BITS_PER_WORD, true),
            NULL_TREE);
  describe_target (costs);
  return costs;
}

void
tally::add (const tally &other)
{
  for (unsigned i = 0; i < item_count; i++)
    m_counts[i] += other.m_counts[i];
}

cost
tally::total (const target_costs &target) const
{
  cost sum = 0;
  for (unsigned i = 0; i < item_count; i++)
    sum += cost (m_counts[i]) * target.weights[i];
  return sum;
}

void
tally::dump (FILE *file) const
{
  static const char *const names[] = {
#define COST_ITEM(name) #name,
#include "outline/gimple/targets/costs.def"
#undef COST_ITEM
  };
  for (unsigned i = 0; i < item_count; i++)
    if (m_counts[i])
      fprintf (file, " %s=%u", names[i], m_counts[i]);
}

} // namespace peepx::outline
