/* The length of an instruction depends only on the kinds of its registers, and
   on which of them are the same.  That makes the key of a small cache.  */

#include "registers/choice/prices.h"

namespace peepx::registers
{

int
price_list::price_at (step &priced, const place *places)
{
  uint32_t key = 0;
  for (size_t i = 0; i < priced.operands.size (); i++)
    {
      key = key << 4 | function.kinds[places[i]];
      for (size_t j = 0; j < i; j++)
        key = key << 1 | (places[i] == places[j]);
    }
  for (const auto &[known, price] : priced.prices)
    if (known == key)
      return price;
  priced.prices.emplace_back (key, measures.measure (priced, places));
  return priced.prices.back ().second;
}

int
price_list::price_now (step &priced)
{
  if (priced.does == action::rigid || function.vanishes (priced))
    return 0;
  if (priced.does == action::bridge_head)
    return impossible;
  place places[max_operands];
  for (size_t i = 0; i < priced.operands.size (); i++)
    places[i] = function.webs[priced.operands[i].web].at;
  return price_at (priced, places);
}

} // namespace peepx::registers
