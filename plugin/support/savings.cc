#include "support/savings.h"

#include <cmath>

namespace peepx
{
namespace
{

struct share
{
  remark *owner;
  double bytes;
};

long
bytes_of (const object_size &object, const std::string &symbol)
{
  const auto found = object.symbols.find (symbol);
  return found == object.symbols.end () ? 0 : found->second;
}

/* A pass's own estimates are the first guess.  Without any, the changes in a
   function share what that function lost.  */
std::vector<share>
guess_shares (unit_report &report, pass_id pass, const object_size &before,
              const object_size &after)
{
  std::vector<share> estimated, others;
  std::map<std::string, unsigned> changes_in;
  for (remark &entry : report.remarks)
    if (entry.where.pass != pass || entry.kind != remark::outcome::done)
      continue;
    else if (const std::optional<long> bytes = entry.details.bytes_saved)
      estimated.push_back ({ &entry, double (*bytes) });
    else
      {
        others.push_back ({ &entry, 0 });
        changes_in[entry.where.symbol]++;
      }
  for (share &each : others)
    {
      const std::string &symbol = each.owner->where.symbol;
      each.bytes = double (bytes_of (before, symbol) - bytes_of (after, symbol))
                   / changes_in[symbol];
    }
  return estimated.empty () ? others : estimated;
}

/* What the guesses miss of TOTAL goes to them in proportion.  */
void
settle (const std::vector<share> &shares, long total)
{
  double missing = double (total), magnitude = 0;
  for (const share &each : shares)
    {
      missing -= each.bytes;
      magnitude += std::abs (each.bytes);
    }
  double exact = 0;
  long given = 0;
  for (const share &each : shares)
    {
      const double part = magnitude > 0 ? std::abs (each.bytes) / magnitude
                                        : 1 / double (shares.size ());
      exact += each.bytes + missing * part;
      each.owner->details.bytes_saved = std::lround (exact) - given;
      given = std::lround (exact);
    }
}

} // namespace

void
correct_savings (unit_report &report, const measurements &sizes)
{
  const object_size *after = &sizes.with_all;
  for (const auto &[pass, before] : sizes.without)
    {
      settle (guess_shares (report, pass, before, *after),
              before.bytes - after->bytes);
      after = &before;
    }
  report.bytes = sizes.with_all.bytes;
}

} // namespace peepx
