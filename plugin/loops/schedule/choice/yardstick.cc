#include "loops/schedule/choice/yardstick.h"

#include "loops/schedule/ast/nest.h"
#include "loops/schedule/ast/scan.h"

namespace peepx::loops
{
namespace
{

/* What the run-time check, the call and a slot of the pool take.  */
double
entry_cycles (const machine &target, const scop &model, const candidate &body)
{
  const double instructions = 60 + 6 * model.parameters.size ()
                              + 20 * model.arrays.size ()
                              + 6 * model.assumed.disjoint.size ();
  return 3 * instructions / target.issue_rate
         + (body.panel_bytes + body.scratch_bytes > 0 ? 30 : 0);
}

} // namespace

yardstick::yardstick (const dependence_graph &source, const ast_context &top)
    : m_env (*top.env), m_model (top.symbols->model ()),
      m_axes (m_model, source.stmts),
      m_source (
          price_of (scan_in_source_order (source, top), top, author::source))
{
  find_seeds ();
}

price
yardstick::price_of (code steps, const ast_context &where, author by) const
{
  /* Code that isl gave up on has parts missing.  */
  if (m_model.isl->failed () || where.symbols->failed ())
    return { m_env.target, m_model, {}, by, where.symbols->size () };
  return { m_env.target, m_model,
           inside_layers (where.layers, std::move (steps)), by,
           where.symbols->size () };
}

const sample *
yardstick::sample_at (const point &at)
{
  const auto [entry, is_new] = m_samples.try_emplace (at);
  if (is_new)
    {
      const double memory = m_env.target.last_cache_bytes ? 1 << 30 : 1 << 22;
      sample sizes{ m_axes.parameters_at (at) };
      if (m_source.measure (sizes) <= memory
          || std::all_of (at.begin (), at.end (),
                          [] (std::int64_t size) { return size <= 32; }))
        entry->second = std::move (sizes);
    }
  return entry->second ? &*entry->second : nullptr;
}

std::optional<double>
yardstick::cycles (const price &cost, const point &at)
{
  const sample *sizes = sample_at (at);
  if (!sizes)
    return std::nullopt;
  return cost.cycles (*sizes) + 1;
}

void
yardstick::find_seeds ()
{
  auto add = [&] (const point &at) {
    if (std::count (m_seeds.begin (), m_seeds.end (), at) == 0
        && sample_at (at))
      m_seeds.push_back (at);
  };
  for (const std::int64_t scale : { 256, 1024, 64, 4096, 16, 1 << 15, 1 << 20 })
    {
      point at (m_axes.size (), scale);
      for (unsigned a = 0; a < at.size (); a++)
        at[a] = m_axes.is_window (a) ? 3 : scale;
      add (at);
    }
  m_typical = m_seeds.size ();
  const point usual = m_seeds.front ();
  /* A blocked algorithm works on panels that are long and some dozens wide.  */
  for (unsigned a = 0; a < usual.size () && usual.size () > 1; a++)
    {
      point at = m_seeds[m_typical > 1];
      at[a] = m_axes.is_window (a) ? 7 : 48;
      add (at);
    }
  /* A deep nest has too few boxes for all.  The thinnest take in the most.  */
  for (const std::int64_t thin :
       usual.size () > 3 ? std::array{ 1, 3, 8 } : std::array{ 8, 3, 1 })
    for (unsigned a = 0; a < usual.size () && usual.size () > 1; a++)
      {
        point at = usual;
        at[a] = m_axes.is_window (a) && thin > 1 ? 4 * thin : thin;
        /* Nobody gains from a faster way to do nothing.  */
        if (sample sizes{ m_axes.parameters_at (at) };
            m_source.measure (sizes) > 0)
          add (at);
      }
}

/* For testsuite/bench/cost-model, which sets these beside what it measures.  */
void
yardstick::dump_gains (const gain_function &gain,
                       const std::vector<box> &boxes) const
{
  constexpr std::int64_t sizes[] = { 2, 5, 12, 33, 100, 400, 2000 };
  if (m_axes.size () > 3)
    return;
  std::vector<point> all = { {} };
  std::fputs ("predicted: along", m_env.dump);
  for (unsigned a = 0; a < m_axes.size (); a++)
    {
      std::fprintf (m_env.dump, " %s", m_axes.name (a).c_str ());
      for (const point &start : std::exchange (all, {}))
        for (const std::int64_t size : sizes)
          all.emplace_back (start).push_back (size);
    }
  unsigned printed = 0;
  for (const point &at : all)
    {
      if (std::none_of (boxes.begin (), boxes.end (),
                        [&] (const box &one) { return one.contains (at); }))
        continue;
      if (printed++ % 7 == 0)
        std::fputs ("\npredicted:", m_env.dump);
      char before = ' ';
      for (const std::int64_t size : at)
        std::fprintf (m_env.dump, "%c%d", std::exchange (before, 'x'),
                      int (size));
      std::fprintf (m_env.dump, "=%.2f", gain (at).value_or (0));
    }
  std::fputc ('\n', m_env.dump);
}

verdict
yardstick::judge (const candidate &body, const ast_context &top)
{
  const price ours = price_of (body.steps, top, author::scheduler);
  const double entry = entry_cycles (m_env.target, m_model, body);
  const gain_function gain = [&] (const point &at) -> std::optional<double> {
    const auto before = cycles (m_source, at);
    if (!before)
      return std::nullopt;
    return *before / (*cycles (ours, at) + entry);
  };
  verdict result;
  if (m_env.ignores_sizes || m_env.least_gain == 0)
    result.boxes = { { point (m_axes.size (), 1),
                       point (m_axes.size (), box::unbounded) } };
  else
    result.boxes
        = winning_boxes (gain, m_env.least_gain, m_seeds, m_axes.often_one ());
  if (m_env.dump && !result.boxes.empty ())
    dump_gains (gain, result.boxes);
  for (const point &seed : m_seeds)
    {
      if (!result.boxes.empty () && result.boxes.front ().contains (seed))
        {
          result.gain = *gain (seed);
          break;
        }
      result.gain = std::max (result.gain, *gain (seed));
    }
  return result;
}

} // namespace peepx::loops
