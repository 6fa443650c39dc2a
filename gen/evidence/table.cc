#include "evidence/table.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace peepx
{
namespace
{

struct table_row
{
  std::string name;
  std::uint64_t fired = 0;
  std::int64_t bytes_saved = 0;
  std::uint64_t misses = 0;
};

table_row
row_of (const rule &r, const rule_evidence &found)
{
  table_row row{ r.name, found.fired.count, found.bytes_saved };
  for (const auto &[reason, seen] : found.misses)
    row.misses += seen.count;
  return row;
}

void
write_rows (std::vector<table_row> rows, const evidence &found,
            std::ostream &out)
{
  table_row total{ "all rules" };
  std::size_t width = total.name.size ();
  for (const table_row &row : rows)
    {
      total.fired += row.fired;
      total.bytes_saved += row.bytes_saved;
      total.misses += row.misses;
      width = std::max (width, row.name.size ());
    }
  rows.push_back (total);
  const auto line = [&] (const std::string &name, auto a, auto b, auto c) {
    out << std::left << std::setw (width) << name << std::right << std::setw (9)
        << a << std::setw (13) << b << std::setw (13) << c << '\n';
  };
  line ("rule", "fired", "bytes saved", "near misses");
  for (const table_row &row : rows)
    line (row.name, row.fired, row.bytes_saved, row.misses);

  const std::uint64_t before = found.bytes_before;
  out << '\n'
      << found.units << (found.units == 1 ? " object: " : " objects: ")
      << before << " bytes without the rules, " << before - total.bytes_saved
      << " with them";
  if (total.bytes_saved != 0 && before != 0)
    out << " (" << std::showpos << std::fixed << std::setprecision (2)
        << -100.0 * total.bytes_saved / before << std::noshowpos << "%)";
  out << '\n';
}

void
write_details (const rule &r, const rule_evidence &found, std::ostream &out)
{
  out << '\n'
      << r.name << " (" << r.where.file->name () << ':' << r.where.line ()
      << ")\n";
  const auto line = [&] (const occurrences &seen, const std::string &what) {
    out << std::setw (7) << seen.count << "  " << what
        << (seen.count == 1 ? "  [" : "  [first at ") << seen.first_place
        << "]\n";
  };
  if (found.fired.count > 0)
    line (found.fired, "fired");
  else if (found.misses.empty ())
    out << "         no code has the shape of its match\n";
  std::vector<std::pair<std::string, occurrences>> misses (
      found.misses.begin (), found.misses.end ());
  std::stable_sort (misses.begin (), misses.end (), [] (auto &a, auto &b) {
    return a.second.count > b.second.count;
  });
  for (const auto &[reason, seen] : misses)
    line (seen, reason);
}

} // namespace

std::string
evidence_table (const std::vector<rule_file> &files, const evidence &found)
{
  std::vector<table_row> rows;
  std::ostringstream summary, details;
  for (const rule_file &file : files)
    for (const rule &r : file.rules)
      {
        const rule_evidence &own = found.rules.at (rows.size ());
        rows.push_back (row_of (r, own));
        write_details (r, own, details);
      }
  write_rows (rows, found, summary);
  return summary.str () + details.str ();
}

} // namespace peepx
