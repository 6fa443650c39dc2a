#include "loops/schedule/cost/traffic.h"

#include <cmath>

namespace peepx::loops
{
namespace
{

/* What a line takes to come from the next level, when they come in order.  */
constexpr misses cycles_a_line = { 1, 2, 9 };
/* A line that is stored to goes back too.  */
constexpr double store_weight = 1.6;
/* Out of order, the processor hides a jump that finds its line in the second
   cache, but not one that goes further.  */
constexpr double jump_weight = 2.5;

/* A jump to a page that the TLB has lost costs as much as a miss in the second
   cache.  */
constexpr double page_bytes = 4096, tlb_pages = 1536;

/* How much is still there of what took USED of a cache's room.  */
double
share_left (double used)
{
  return std::clamp ((1.3 - used) / 0.6, 0.0, 1.0);
}

/* Which of extent::rows counts part D of PLACE.  */
unsigned
row_slot (const address &place, unsigned d)
{
  return std::min<unsigned> (place.parts.size () - 2 - d, 2);
}

} // namespace

footprints::footprints (const machine &target,
                        const std::vector<stream> &streams,
                        const std::vector<double> &row_bytes)
    : m_target (target), m_streams (streams), m_row_bytes (row_bytes),
      m_extents (streams.size ())
{
}

void
footprints::touch (stream_range which)
{
  for (unsigned s = which.begin; s < which.end; s++)
    {
      const stream &one = m_streams[s];
      extent &now = m_extents[s];
      now.rows = { 1, 1, 1 };
      for (unsigned d = 0; d + 1 < one.least.size (); d++)
        now.rows[row_slot (one.first, d)] *= one.greatest[d] - one.least[d] + 1;
      now.bytes
          = one.greatest.back () - one.least.back () + one.first.element_bytes;
      /* Neighbours in other rows of a fixed length lie far apart.  */
      now.lines = std::min (std::ceil (now.bytes / line_bytes), 3.0);
    }
}

void
footprints::skip (stream_range which)
{
  std::fill (m_extents.begin () + which.begin, m_extents.begin () + which.end,
             extent ());
}

/* Short rows are taken to lie side by side, and so to share lines.  */
double
footprints::row_lines (const stream &one) const
{
  return m_row_bytes.empty () ? HUGE_VAL
                              : m_row_bytes[one.first.array] / line_bytes;
}

/* Streams of one array mostly cover the same cells, so only the largest of each
   counts.  */
template <typename Weight>
double
footprints::lines (stream_range which, Weight weight) const
{
  constexpr unsigned buckets = 32;
  std::array<double, buckets> most = {};
  double all = 0;
  for (unsigned s = which.begin; s < which.end; s++)
    {
      const stream &one = m_streams[s];
      const extent &now = m_extents[s];
      const double own = now.rows[0] * now.rows[1] * now.rows[2]
                         * std::min (now.lines, row_lines (one)) * weight (one);
      double &largest = most[one.first.array % buckets];
      all += std::max (own - largest, 0.0);
      largest = std::max (largest, own);
    }
  return all;
}

double
footprints::lines (stream_range which) const
{
  return lines (which, [] (const stream &) { return 1; });
}

misses
footprints::fetch_once (stream_range which) const
{
  auto near
      = [] (const stream &one) { return one.is_stored ? store_weight : 1; };
  const double far = lines (which, [&] (const stream &one) {
    return near (one)
           * (one.jumps.value_or (false) && row_lines (one) > 2 ? jump_weight
                                                                : 1);
  });
  return { lines (which, near), far, far };
}

/* How much of LINES is still in cache LEVEL when they are wanted again.  */
double
footprints::share_kept (unsigned level, double lines) const
{
  const double size = level == 0   ? m_target.l1_cache_bytes
                      : level == 1 ? m_target.l2_cache_bytes
                                   : m_target.last_cache_bytes;
  return share_left (lines * line_bytes / size);
}

/* The pages of those of WHICH that walk down a column.  */
double
footprints::pages (stream_range which) const
{
  double most = 0;
  for (unsigned s = which.begin; s < which.end; s++)
    if (const stream &one = m_streams[s]; one.jumps.value_or (false))
      most = std::max (
          most,
          m_extents[s].rows[0]
              * std::min (row_lines (one) * line_bytes / page_bytes, 1.0));
  return most;
}

void
footprints::spread (stream_range which, symbol counter, double step,
                    double trips)
{
  /* COUNT things, repeated at a distance at which they may overlap.  */
  auto repeated = [&] (double count, double distance) {
    return std::min (count * trips, count + distance * (trips - 1));
  };
  for (unsigned s = which.begin; s < which.end; s++)
    {
      const address &place = m_streams[s].first;
      extent &now = m_extents[s];
      bool is_diagonal = false;
      for (unsigned d = 0; d + 1 < place.parts.size () && !is_diagonal; d++)
        if (const double slope = std::abs (place.parts[d].slope (counter)))
          {
            double &rows = now.rows[row_slot (place, d)];
            rows = repeated (rows, slope * step);
            is_diagonal = true;
          }
      if (const double slope = std::abs (place.offset ().slope (counter));
          slope != 0 && !is_diagonal)
        {
          now.bytes += slope * step * (trips - 1);
          now.lines = std::min (now.lines * trips,
                                std::max (now.bytes / line_bytes + 0.5, 1.0));
        }
    }
}

misses
footprints::sweep (stream_range which, symbol counter, double step,
                   double trips, const misses &apart)
{
  const double each = lines (which);
  const misses kept = { share_kept (0, each),
                        std::min (share_kept (1, each),
                                  share_left (pages (which) / tlb_pages)),
                        share_kept (2, each) };
  spread (which, counter, step, trips);
  const misses once = fetch_once (which);
  misses all;
  for (unsigned level = 0; level < all.size (); level++)
    all[level] = apart[level]
                 - kept[level] * std::max (apart[level] - once[level], 0.0);
  return all;
}

double
footprints::bytes () const
{
  return lines ({ 0, unsigned (m_streams.size ()) }) * line_bytes;
}

std::vector<double>
footprints::longest_rows (unsigned arrays) const
{
  std::vector<double> all (arrays);
  for (unsigned s = 0; s < m_streams.size (); s++)
    {
      double &own = all[m_streams[s].first.array];
      own = std::max (own, m_extents[s].bytes);
    }
  /* An array that has not run at these sizes.  */
  std::replace (all.begin (), all.end (), 0.0, HUGE_VAL);
  return all;
}

double
footprints::cycles (const misses &all) const
{
  double total = 0;
  for (unsigned level = 0; m_target.last_cache_bytes && level < all.size ();
       level++)
    total += (1 - share_kept (level, bytes () / line_bytes)) * all[level]
             * cycles_a_line[level];
  return total;
}

} // namespace peepx::loops
