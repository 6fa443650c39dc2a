#include "outline/machine/write/savings.h"

#include <cmath>

namespace peepx::machine
{
namespace
{

/* The bytes of each body, and how many sites there are to bear them.  */
class accounts
{
public:
  accounts (const program &unit, const layout &places);

  /* What one use of the body ID has to pay for.  */
  double share_of (routine_id id);

private:
  void count_uses (const routine &owner);

  const program &unit;
  const layout &places;
  std::vector<double> own_bytes;
  std::vector<unsigned> uses;
  std::vector<std::optional<double>> shares;
};

accounts::accounts (const program &unit, const layout &places)
    : unit (unit), places (places), own_bytes (unit.routines.size ()),
      uses (unit.routines.size ()), shares (unit.routines.size ())
{
  for (const routine &each : unit.routines)
    if (each.origin)
      count_uses (each);
  std::set<unsigned> columns;
  for (const cluster &group : places.clusters)
    {
      double entry = entry_bytes (unit, group.unwinding);
      if (columns.insert (group.unwinding.return_column).second)
        entry += column_bytes (unit, group.unwinding);
      for (routine_id id : group.bodies)
        {
          const routine &body = unit.routines[id];
          count_uses (body);
          own_bytes[id] = body_bytes (unit, body)
                          + long_branch_bytes (unit, body)
                          + entry / group.bodies.size ();
          if (places.falls_through (id))
            own_bytes[id] -= lines_of_body (unit, body).back ().code.bytes;
        }
    }
}

void
accounts::count_uses (const routine &owner)
{
  for (const instruction &insn : owner.code)
    if (const std::optional<routine_id> id = unit.operation_of (insn).body)
      uses[places.resolve (*id)]++;
}

/* Bodies never enter one another in a circle, so the recursion ends.  */
double
accounts::share_of (routine_id id)
{
  id = places.resolve (id);
  if (!shares[id])
    {
      double bytes = own_bytes[id];
      for (const instruction &insn : unit.routines[id].code)
        if (const std::optional<routine_id> inner
            = unit.operation_of (insn).body)
          bytes += share_of (*inner);
      shares[id] = bytes / uses[id];
    }
  return *shares[id];
}

/* The bytes that FUNCTION's literal pools have lost.  */
int
pool_bytes_freed (const program &unit, const routine &function)
{
  const std::vector<bool> loaded = loaded_words (unit, function);
  int bytes = 0;
  for (size_t i = 0; i < loaded.size (); i++)
    if (!loaded[i] && function.origin->words[i].removable)
      bytes += pool_word::bytes;
  return bytes;
}

} // namespace

/* Shares are fractions.  Each figure is what brings the rounded total up to
   date, so that errors do not add up.  */
std::vector<site_saving>
savings_of_sites (const program &unit, const layout &places)
{
  accounts books (unit, places);
  std::vector<site_saving> savings;
  double exact_total = 0;
  long reported_total = 0;
  for (routine_id id = 0; id < unit.routines.size (); id++)
    {
      const routine &function = unit.routines[id];
      if (!function.origin || !has_sites (unit, function))
        continue;
      exact_total += pool_bytes_freed (unit, function)
                     + function.origin->layout_bytes
                     - layout_bytes (unit, function);
      for (const instruction &insn : function.code)
        if (const operation &site = unit.operation_of (insn); site.body)
          {
            exact_total += double (insn.original_bytes)
                           - site_bytes (unit, *site.sequence)
                           - books.share_of (*site.body);
            savings.push_back (
                { id, &insn, std::lround (exact_total) - reported_total });
            reported_total += savings.back ().bytes;
          }
    }
  return savings;
}

} // namespace peepx::machine
