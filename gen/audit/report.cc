#include "audit/report.h"

namespace peepx::audit
{
namespace
{

std::string
counted (unsigned number, const std::string &noun)
{
  return std::to_string (number) + " " + noun + (number == 1 ? "" : "s");
}

std::string
headline (const verdict &found)
{
  if (found.kind == outcome::proved)
    return "proved ("
           + (found.instances > 1 ? counted (found.instances, "instance") + ", "
                                  : "")
           + counted (found.cases, "case") + ")";
  if (found.kind == outcome::refuted)
    return "counterexample: " + found.reason;
  if (found.kind == outcome::undecided)
    return "not proved: " + found.reason;
  std::string causes;
  for (const std::string &each : found.left_out)
    causes += (causes.empty () ? "" : ", ") + each;
  return "not proved: it may rest on " + causes + "\n    otherwise "
         + found.reason;
}

} // namespace

std::string
words_for (const verdict &found)
{
  std::string text = headline (found);
  if (!found.instance.empty ())
    text += "\n    with " + found.instance;
  for (const std::string &line : found.example)
    text += "\n    " + line;
  return text;
}

unsigned
tally::count (outcome kind) const
{
  const auto found = m_counts.find (kind);
  return found == m_counts.end () ? 0 : found->second;
}

unsigned
tally::total () const
{
  unsigned sum = 0;
  for (const auto &[kind, number] : m_counts)
    sum += number;
  return sum;
}

std::string
tally::text () const
{
  const unsigned proved = count (outcome::proved),
                 refuted = count (outcome::refuted);
  return std::to_string (proved) + " of " + std::to_string (total ())
         + " proved, " + std::to_string (refuted) + " with a counterexample, "
         + std::to_string (total () - proved - refuted) + " not proved";
}

} // namespace peepx::audit
