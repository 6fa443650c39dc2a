/* Shapes alone make a text in which much repeats, but whose copies may need
   more parameters than they are worth.  So the listing is spelt three times,
   each spelling telling more entries apart, and the search runs over all three.
   Each repeat then names a set of copies that are alike to that degree.  */

#include "support/gcc.h"

#include "outline/gimple/overlay.h"
#include "outline/gimple/search.h"
#include "outline/repeats/repeats.h"
#include "support/options.h"

namespace peepx::outline
{
namespace
{

const tuning effort ("outline-gimple-effort", 30, 0, 100000,
                     "how often, on average, a statement may be compared");

enum class likeness
{
  shapes,
  callees, /* Also the same callees and the same offsets from pointers.  */
  constants,
};

constexpr likeness spellings[]
    = { likeness::shapes, likeness::callees, likeness::constants };

/* How often a set of copies may be split into sets that are wired alike.  */
constexpr unsigned max_splits = 4;

repeats::symbol
spell (const listing &code, position at, likeness degree)
{
  const entry &here = code[at];
  if (here.kind == entry_kind::fence)
    return repeats::barrier;
  inchash::hash hash (int (degree) + 1);
  hash.add_int (here.shape);
  for (const value &each : code.values_of (at))
    if (degree == likeness::shapes)
      break;
    else if (each.is_constant ()
             && (degree == likeness::constants || each.use == role::callee))
      {
        hash.add_int (each.number);
        hash.add_hwi (each.offset);
      }
    else if (each.kind == value_kind::name)
      hash.add_hwi (each.offset);
  /* Entries that collide are told apart when they are compared.  */
  return hash.end () / 2;
}

class planner : public repeats::client
{
public:
  planner (const listing &code, cost min_benefit);
  std::vector<plan> run ();

  repeats::benefit bound (position start, position length,
                          position copies) const override;
  repeats::benefit evaluate (repeats::repeat &candidate) override;
  void accept (const repeats::repeat &, repeats::benefit) override;

private:
  void explore (const std::vector<position> &starts, position max_length,
                position min_length, unsigned splits);
  bool all_grow_alike (const overlay &copies,
                       const std::vector<position> &starts) const;
  void note (const plan &possible);
  bool settle ();

  const listing &m_code;
  const position m_size;
  const cost m_min_benefit;
  /* The cost of all the entries before each position.  */
  std::vector<cost> m_cost_before;
  /* Shared by the three spellings.  */
  std::vector<bool> m_taken;
  repeats::repeat m_best;
  cost m_best_benefit = 0;
  plan m_latest;
  std::vector<plan> m_plans;
};

planner::planner (const listing &code, cost min_benefit)
    : m_code (code), m_size (code.entries.size ()), m_min_benefit (min_benefit),
      m_cost_before (1), m_taken (m_size)
{
  for (const entry &each : code.entries)
    m_cost_before.push_back (m_cost_before.back () + each.full_cost);
}

std::vector<plan>
planner::run ()
{
  std::vector<repeats::symbol> text;
  text.reserve (m_size * std::size (spellings));
  for (likeness degree : spellings)
    for (position at = 0; at < m_size; at++)
      text.push_back (spell (m_code, at, degree));
  repeats::limits limits;
  limits.effort = effort.get ();
  repeats::choose (text, *this, limits);
  return std::move (m_plans);
}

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
  return (size - call) * copies - size - m_min_benefit;
}

repeats::benefit
planner::evaluate (repeats::repeat &candidate)
{
  const position spelling = candidate.starts[0] / m_size * m_size;
  std::vector<position> starts;
  for (position start : candidate.starts)
    if (start - spelling < m_size && !m_taken[start - spelling])
      starts.push_back (start - spelling);
  m_best_benefit = 0;
  if (starts.size () > 1)
    explore (starts, candidate.length, 0, 0);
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
  overlay copies (m_code, starts);
  while (copies.length () < max_length && all_grow_alike (copies, starts))
    {
      if (!copies.grow ())
        return;
      if (copies.length () >= min_length)
        if (const plan *possible = copies.close ())
          note (*possible);
    }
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

bool
planner::all_grow_alike (const overlay &copies,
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
planner::note (const plan &possible)
{
  cost benefit = -possible.body_cost;
  for (cost saving : possible.savings)
    benefit += std::max<cost> (saving, 0);
  if (benefit <= m_best_benefit)
    return;
  m_best_benefit = benefit;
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
  overlay copies (m_code, m_best.starts);
  while (copies.length () < m_best.length)
    if (!copies.grow ())
      return false;
  const plan *final = copies.close ();
  if (!final
      || std::count (final->savings.begin (), final->savings.end (), unfit))
    return false;
  m_latest = *final;
  return true;
}

void
planner::accept (const repeats::repeat &, repeats::benefit)
{
  for (position start : m_latest.starts)
    std::fill_n (m_taken.begin () + start, m_latest.length, true);
  m_plans.push_back (std::move (m_latest));
}

} // namespace

std::vector<plan>
find_plans (const listing &code, cost min_benefit)
{
  return planner (code, options ().stress ? 0 : min_benefit).run ();
}

} // namespace peepx::outline
