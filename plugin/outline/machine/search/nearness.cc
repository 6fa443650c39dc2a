#include "outline/machine/search/nearness.h"

namespace peepx::machine
{

size_t
best_gap (const std::vector<int64_t> &gaps, const std::vector<int64_t> &sites,
          int reach)
{
  const auto last_gap_up_to = [&] (int64_t address) -> size_t {
    const auto after = std::upper_bound (gaps.begin (), gaps.end (), address);
    return after - gaps.begin () - (after != gaps.begin ());
  };
  using range = std::pair<size_t, size_t>;
  const auto sites_near = [&] (size_t gap) -> range {
    const auto begin = sites.begin (), end = sites.end ();
    return { std::lower_bound (begin, end, gaps[gap] - reach) - begin,
             std::upper_bound (begin, end, gaps[gap] + reach) - begin };
  };
  const auto count = [] (range near) { return near.second - near.first; };
  size_t best = last_gap_up_to (sites.front ());
  range served = sites_near (best);
  for (int64_t site : sites)
    if (const size_t gap = last_gap_up_to (site + reach);
        count (sites_near (gap)) > count (served))
      served = sites_near (best = gap);
  if (count (served) == 0)
    return best;
  /* The middle leaves the most room for what is put in between later.  */
  const size_t middle
      = last_gap_up_to ((sites[served.first] + sites[served.second - 1]) / 2);
  return count (sites_near (middle)) >= count (served) ? middle : best;
}

std::vector<int>
short_form_savings (const nearness &near, const stream &text, const shape &form,
                    const std::vector<usable_copy> &copies)
{
  const auto address_of = [&] (const usable_copy &copy) {
    std::optional<int64_t> address = near.addresses[text.owner_id (copy.start)];
    if (!address
        || !near.has_short_form (text.target_at (copy.start), *form.abi,
                                 *copy.sequence))
      return std::optional<int64_t> ();
    return std::optional (*address + text.offset_in_routine (copy.start));
  };
  std::vector<int64_t> sites;
  for (const usable_copy &copy : copies)
    if (const std::optional<int64_t> address = address_of (copy))
      sites.push_back (*address);
  std::sort (sites.begin (), sites.end ());
  const int64_t body
      = sites.empty () ? 0 : near.gaps[best_gap (near.gaps, sites, near.reach)];

  std::vector<int> savings;
  for (const usable_copy &copy : copies)
    {
      const std::optional<int64_t> address = address_of (copy);
      int saving = address && std::abs (*address - body) <= near.reach
                       ? copy.sequence->code.bytes - nearness::short_bytes
                       : 0;
      for (position place = 0; place < form.length; place++)
        saving -= text.at (copy.start + place).shrinkage;
      savings.push_back (saving);
    }
  return savings;
}

} // namespace peepx::machine
