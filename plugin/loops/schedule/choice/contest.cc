#include "loops/schedule/choice/contest.h"

#include "loops/schedule/ast/scan.h"

#include <cmath>

namespace peepx::loops
{
namespace
{

/* Prices are no more exact than this.  Within it, the tactic that is earlier in
   the table wins, and the source before any.  */
constexpr double tolerance = 1.15;

/* A run that is shorter than this seldom matters to a program's time.  */
constexpr double brief_cycles = 1e5;

/* A second version makes the code much larger.  */
constexpr double gain_for_second_version = 2;

} // namespace

/* The mean logarithm of GAINS, in which thin shapes and brief runs count less;
   nothing if none is worth having.  */
std::optional<double>
contest::score_of (const std::vector<double> &gains) const
{
  const yardstick &measure = m_where.measure ();
  double sum = 0, weights = 0;
  for (unsigned seed = 0; seed < gains.size (); seed++)
    {
      const double weight = (measure.is_typical (seed) ? 1 : 0.1)
                            * (m_source_cycles[seed] < brief_cycles ? 0.25 : 1);
      sum += weight * std::log (std::max (gains[seed], m_is_main ? 1.0 : 0.0));
      weights += weight;
    }
  if (m_where.env->least_gain > 0
      && (sum <= 0
          || *std::max_element (gains.begin (), gains.end ()) < tolerance))
    return std::nullopt;
  return sum / weights;
}

void
contest::enter (const char *name, candidate next)
{
  yardstick &measure = m_where.measure ();
  if (m_source_cycles.empty ())
    {
      const price plain = measure.price_of (
          scan_in_source_order (m_source, m_where), m_where, author::source);
      for (const point &seed : measure.seeds ())
        m_source_cycles.push_back (*measure.cycles (plain, seed));
    }
  price cost = measure.price_of (next.steps, m_where, author::scheduler);
  entry one{ name, std::move (next), std::move (cost) };
  for (const point &seed : measure.seeds ())
    one.gains.push_back (m_source_cycles[one.gains.size ()]
                         / *measure.cycles (one.cost, seed));
  one.score = score_of (one.gains).value_or (-HUGE_VAL);
  if (std::FILE *file = m_where.env->dump)
    {
      std::fprintf (file, "gains: %s:", name);
      for (const double gain : one.gains)
        std::fprintf (file, " %.2f", gain);
      std::fputc ('\n', file);
    }
  m_entries.push_back (std::move (one));
}

double
contest::usual_gain () const
{
  double most = 0;
  for (const entry &one : m_entries)
    most = std::max (
        most,
        std::min (one.gains[0], one.gains[m_where.measure ().is_typical (1)]));
  return most;
}

std::string
contest::shortfall () const
{
  std::string text;
  for (const entry &one : m_entries)
    text += (text.empty () ? "" : "; ") + std::string (one.name) + ": "
            + predicted_speed (one.gains.front ());
  return text;
}

const contest::entry *
contest::best () const
{
  if (m_where.env->ignores_sizes)
    return is_empty () ? nullptr : &m_entries.front ();
  const entry *found = nullptr;
  for (const entry &one : m_entries)
    if (one.score > (found ? std::min (found->score + std::log (tolerance),
                                       2 * found->score + 1e-9)
                           : -HUGE_VAL))
      found = &one;
  return found;
}

/* Gives FIRST, which is the code of MAIN, a branch to the entry that is
   furthest ahead of it at some seed.  */
void
contest::add_second_version (candidate &first, const entry &main) const
{
  yardstick &measure = m_where.measure ();
  const entry *other = nullptr;
  double lead = gain_for_second_version;
  for (const entry &one : m_entries)
    for (unsigned seed = 0; seed < one.gains.size (); seed++)
      if (const double own = one.gains[seed] / std::max (main.gains[seed], 1.0);
          own > lead && m_source_cycles[seed] > brief_cycles / 10)
        other = &one, lead = own;
  if (!other)
    return;
  const gain_function gain = [&] (const point &at) -> std::optional<double> {
    const auto before = measure.cycles (main.cost, at);
    if (!before)
      return std::nullopt;
    return *before / *measure.cycles (other->cost, at);
  };
  const std::vector<box> boxes = winning_boxes (gain, 1.25, measure.seeds (),
                                                measure.axes ().often_one ());
  if (boxes.empty ())
    return;
  dump (*other);
  candidate second = other->body;
  branch_step choice{ measure.axes ().as_condition (boxes),
                      std::exchange (second.steps, {}),
                      std::exchange (first.steps, {}) };
  std::string how;
  for (const std::string &note : second.notes)
    /* Its own second version would make the remark too long.  */
    if (note.rfind ("or ", 0) != 0)
      how += (how.empty () ? "or " : " and ") + note;
  second.notes = { how + " at some sizes" };
  first.add (std::move (second));
  first.steps.push_back ({ std::move (choice) });
}

void
contest::dump (const entry &chosen) const
{
  std::FILE *file = m_where.env->dump;
  if (!file)
    return;
  std::fprintf (file, "tactic: %s for", chosen.name);
  for (const poly_stmt &stmt : m_source.stmts)
    std::fprintf (file, " S%u", stmt.origin);
  std::fputc ('\n', file);
}

std::optional<candidate>
contest::winner ()
{
  const entry *main = best ();
  if (!main)
    return std::nullopt;
  dump (*main);
  candidate result = main->body;
  if (m_is_main && m_where.layers.empty ())
    add_second_version (result, *main);
  return result;
}

std::string
predicted_speed (double gain)
{
  const int tenths = std::lround (gain * 10);
  return "predicted to run at " + std::to_string (tenths / 10) + "."
         + std::to_string (tenths % 10) + " times the speed";
}

} // namespace peepx::loops
