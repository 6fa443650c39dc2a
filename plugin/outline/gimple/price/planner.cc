#include "support/gcc.h"

#include "outline/gimple/price/planner.h"
#include "outline/gimple/price/price.h"
#include "outline/gimple/search/spelling.h"
#include "outline/gimple/search/unifier.h"
#include "outline/repeats/repeats.h"
#include "support/options.h"

namespace peepx::outline
{
namespace
{

const tuning effort ("outline-gimple-effort", 30, 0, 100000,
                     "how often, on average, a statement may be compared");

/* How often a set of copies may be split into sets that are wired alike.  */
constexpr unsigned max_splits = 4;

/* With fewer copies, reading a table costs more than it saves.  */
constexpr unsigned min_rows = 6;

/* Whether CANDIDATE merely cuts a run of blocks of length PERIOD into long
   pieces.  A run of N blocks has N such repeats, each as long as the run.  */
bool
is_part_of_long_run (const repeats::repeat &candidate, position period)
{
  constexpr position min_length = 32, min_periods = 4;
  return candidate.length > min_length
         && candidate.length >= min_periods * period
         && candidate.starts[1] - candidate.starts[0]
                < candidate.length + period;
}

/* Whether POSSIBLE is mostly a long run of conditions on memory.  Optimizers
   make such blocks unlike one another, yet remove little of them.  */
bool
is_state_machine (const listing &code, const plan &possible)
{
  const size_t turns = std::count (possible.continues_run.begin (),
                                   possible.continues_run.end (), true);
  if (turns < (options ().stress ? 2 : 16)
      || 2 * turns < possible.starts.size ())
    return false;
  bool branches = false, uses_memory = false;
  for (position offset = 0; offset < possible.length; offset++)
    {
      const entry &each = code[possible.starts[0] + offset];
      branches |= each.kind == entry_kind::branch;
      uses_memory |= each.stmt && gimple_vuse (each.stmt);
    }
  return branches && uses_memory;
}

/* The client of repeats::choose.  Its positions are in the text, where each
   entry stands three times; `spelling' is the start of the one in hand.  */
class planner : public repeats::client
{
public:
  planner (const listing &code, cost min_benefit, phase when);
  std::vector<plan> run ();

  repeats::benefit bound (position start, position length,
                          position copies) const override;
  repeats::benefit evaluate (repeats::repeat &candidate) override;
  void accept (const repeats::repeat &, repeats::benefit) override;

private:
  void explore (const std::vector<position> &starts, position max_length,
                position min_length, unsigned splits);
  std::unique_ptr<unifier> try_lengths (const std::vector<position> &starts,
                                        passing style, position min_length,
                                        position max_length);
  bool stands_for_its_run (const repeats::repeat &candidate, position period);
  void explore_periods (const repeats::repeat &candidate, position spelling,
                        position period);
  bool all_grow_alike (const unifier &copies,
                       const std::vector<position> &starts) const;
  void note (const plan &possible, passing style);
  bool settle ();

  const listing &m_code;
  const position m_size;
  const cost m_min_benefit;
  const phase m_phase;
  /* The cost of all the entries before each position.  */
  std::vector<cost> m_cost_before;
  /* Shared by the three spellings.  */
  std::vector<bool> m_taken;
  repeats::repeat m_best;
  cost m_best_benefit = 0;
  passing m_best_style = passing::by_argument;
  std::vector<repeats::symbol> m_text;
  /* By the start and period of a run, the length that stands for it.  */
  std::map<std::pair<position, position>, position> m_run_pieces;
  plan m_latest;
  std::vector<plan> m_plans;
};

planner::planner (const listing &code, cost min_benefit, phase when)
    : m_code (code), m_size (code.entries.size ()), m_min_benefit (min_benefit),
      m_phase (when), m_cost_before (1), m_taken (m_size)
{
  for (const entry &each : code.entries)
    m_cost_before.push_back (m_cost_before.back () + each.full_cost);
}

std::vector<plan>
planner::run ()
{
  m_text = spell_listing (m_code);
  repeats::limits limits;
  limits.effort = effort.get ();
  repeats::choose (m_text, *this, limits);
  return std::move (m_plans);
}

/* No plan saves more than all copies but one.  A region cannot begin at a
   join.  */
repeats::benefit
planner::bound (position start, position length, position copies) const
{
  start %= m_size;
  if (m_code[start].kind == entry_kind::label
      || m_code[start].kind == entry_kind::phi)
    return 0;
  if (options ().stress)
    return cost (length) * one_byte * (copies - 1);
  const cost size = m_cost_before[start + length] - m_cost_before[start];
  const cost call = m_code.owner (start).costs.weights[unsigned (item::call)];
  /* Copies in a run need no calls.  */
  return size * (copies - 1) - call * std::min (copies, min_rows)
         - m_min_benefit;
}

/* Leaves the best plan for CANDIDATE in m_latest, and narrows CANDIDATE to its
   copies and length.  */
repeats::benefit
planner::evaluate (repeats::repeat &candidate)
{
  const position spelling = candidate.starts[0] / m_size * m_size;
  std::vector<position> starts;
  for (position start : candidate.starts)
    if (start - spelling < m_size && !m_taken[start - spelling]
        && !m_code[start - spelling].is_glued)
      starts.push_back (start - spelling);
  m_best_benefit = 0;
  if (starts.size () > 1)
    {
      const position period
          = shortest_period (&m_text[candidate.starts[0]], candidate.length);
      if (!is_part_of_long_run (candidate, period))
        explore (starts, candidate.length, 0, 0);
      else if (!stands_for_its_run (candidate, period))
        return 0;
      explore_periods (candidate, spelling, period);
    }
  if (m_best_benefit == 0 || !settle ())
    return 0;
  candidate = m_best;
  for (position &start : candidate.starts)
    start += spelling;
  return m_latest.benefit () - m_min_benefit;
}

/* Tries each length from MIN_LENGTH on.  Where the copies cease to be alike,
   goes on with each set of those that still are.  */
void
planner::explore (const std::vector<position> &starts, position max_length,
                  position min_length, unsigned splits)
{
  std::unique_ptr<unifier> reached
      = try_lengths (starts, passing::by_argument, min_length, max_length);
  if (starts.size () >= (options ().stress ? 2 : min_rows)
      && std::all_of (starts.begin (), starts.end (), [&] (position start) {
           return m_code.owner (start).may_use_table;
         }))
    if (auto further
        = try_lengths (starts, passing::by_table, min_length, max_length))
      reached = std::move (further);
  if (!reached)
    return;
  const unifier &copies = *reached;
  const position length = copies.length ();
  if (length == max_length || splits == max_splits || starts.size () == 2)
    return;

  std::map<hashval_t, std::vector<position>> sets;
  for (unsigned i = 0; i < starts.size (); i++)
    if (!m_taken[starts[i] + length] && copies.can_grow (i))
      sets[wiring_hash (m_code, starts[i], length)].push_back (starts[i]);
  for (const auto &[hash, set] : sets)
    if (set.size () > 1
        && bound (set[0], max_length, set.size ()) + m_min_benefit
               > m_best_benefit)
      explore (set, max_length, length + 1, splits + 1);
}

/* Returns the copies as far as they are alike, unless they came to need too
   many parameters before that.  */
std::unique_ptr<unifier>
planner::try_lengths (const std::vector<position> &starts, passing style,
                      position min_length, position max_length)
{
  auto grown = std::make_unique<unifier> (m_code, starts, style);
  unifier &copies = *grown;
  while (copies.length () < max_length && all_grow_alike (copies, starts))
    {
      if (!copies.grow ())
        return {};
      if (copies.length () >= min_length)
        if (plan *possible = copies.close ())
          {
            set_price (m_code, copies.sizes (), *possible);
            note (*possible, style);
          }
    }
  return grown;
}

/* Of the long pieces of a run, only the first that is met is looked at.  */
bool
planner::stands_for_its_run (const repeats::repeat &candidate, position period)
{
  return m_run_pieces
             .try_emplace ({ candidate.starts[0], period }, candidate.length)
             .first->second
         == candidate.length;
}

/* In a long run of one block, each repeat spans a block and a bit or more, and
   so names only some of the blocks.  Tries them all.  */
void
planner::explore_periods (const repeats::repeat &candidate, position spelling,
                          position period)
{
  const repeats::symbol *text = &m_text[candidate.starts[0]];
  if (period == candidate.length)
    return;
  std::vector<position> starts;
  position next = 0;
  for (position start : candidate.starts)
    for (position at = std::max (start, next);
         at - spelling + period <= m_size && !m_taken[at - spelling]
         && !m_code[at - spelling].is_glued
         && std::equal (text, text + period, &m_text[at]);
         next = at += period)
      starts.push_back (at - spelling);
  if (starts.size () > candidate.starts.size ())
    explore (starts, period, period, 0);
}

/* Whether each copy can take in its next entry, and those match.  */
bool
planner::all_grow_alike (const unifier &copies,
                         const std::vector<position> &starts) const
{
  for (unsigned i = 0; i < starts.size (); i++)
    if (m_taken[starts[i] + copies.length ()] || !copies.can_grow (i)
        || !wired_alike (m_code, starts[0], starts[i], copies.length ()))
      return false;
  return true;
}

/* Remembers the copies of POSSIBLE that save something, if they are the
   best.  */
void
planner::note (const plan &possible, passing style)
{
  cost benefit = -possible.body_cost;
  for (cost saving : possible.savings)
    benefit += std::max<cost> (saving, 0);
  if (benefit <= m_best_benefit
      || (m_phase == phase::unoptimized
          && !is_state_machine (m_code, possible)))
    return;
  m_best_benefit = benefit;
  m_best_style = style;
  m_best = { possible.length, {} };
  for (size_t i = 0; i < possible.starts.size (); i++)
    if (possible.savings[i] > 0)
      m_best.starts.push_back (possible.starts[i]);
}

/* Plans for just the best copies, which may need fewer parameters.  */
bool
planner::settle ()
{
  if (m_best.starts.size () < 2)
    return false;
  unifier copies (m_code, m_best.starts, m_best_style);
  while (copies.length () < m_best.length)
    if (!copies.grow ())
      return false;
  plan *final = copies.close ();
  if (!final || std::count (final->fits.begin (), final->fits.end (), false))
    return false;
  set_price (m_code, copies.sizes (), *final);
  m_latest = *final;
  m_latest.forecasts = forecast (m_code, copies.sizes (), m_latest);
  return true;
}

/* Takes the entries in all three spellings; repeats/ knows only of the one.  */
void
planner::accept (const repeats::repeat &, repeats::benefit)
{
  for (position start : m_latest.starts)
    std::fill_n (m_taken.begin () + start, m_latest.length, true);
  m_plans.push_back (std::move (m_latest));
}

} // namespace

std::vector<plan>
find_plans (const listing &code, cost min_benefit, phase when)
{
  return planner (code, options ().stress ? 0 : min_benefit, when).run ();
}

} // namespace peepx::outline
