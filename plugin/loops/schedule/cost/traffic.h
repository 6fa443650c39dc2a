/* The cache lines that loops touch, and how often each must be fetched.

     for (i...)                 If one iteration of a loop fits in a cache, the
       for (j...)               loop fetches each of its lines once.  If not,
         s += a[j][i];          each iteration fetches its own lines anew.

   So a column of up to 512 lines stays in a cache of 32 KiB for the next values
   of i, and a longer one misses at each access.  */

#pragma once

#include "loops/schedule/cost/address.h"
#include "loops/schedule/machine.h"

#include <array>

namespace peepx::loops
{

/* Lines fetched into each cache, first to last, weighted by how slowly.  */
using misses = std::array<double, 3>;

/* Accesses that keep pace with each other, as those of a stencil do.  */
struct stream
{
  address first;
  /* How far apart they lie, in each part of the address.  */
  std::vector<double> least, greatest;
  bool is_stored = false;
  /* Its innermost moving loop takes it to a new line each time, so the
     processor's prefetcher is of little help.  Unset until there is one.  */
  std::optional<bool> jumps;
};

/* The positions of some streams, from BEGIN to before END.  */
struct stream_range
{
  unsigned begin = 0, end = 0;
};

/* What each stream has touched, as an estimate moves from inner loops to outer
   ones.  */
class footprints
{
public:
  /* ROW_BYTES has the length of each array's rows, or is empty.  */
  footprints (const machine &target, const std::vector<stream> &streams,
              const std::vector<double> &row_bytes);

  /* These streams have run once, or not at all.  */
  void touch (stream_range which);
  void skip (stream_range which);
  /* They have run TRIPS times, with COUNTER going up by STEP.  */
  void spread (stream_range which, symbol counter, double step, double trips);
  /* The misses if each line that they have touched is fetched once.  */
  misses fetch_once (stream_range which) const;

  /* Spreads them over a loop, and returns its misses.  It would have those of
     APART if no iteration left anything for the next.  */
  misses sweep (stream_range which, symbol counter, double step, double trips,
                const misses &apart);

  /* What all the streams cover.  */
  double bytes () const;
  std::vector<double> longest_rows (unsigned arrays) const;
  /* The time that ALL take, if the nest has run just before.  */
  double cycles (const misses &all) const;

private:
  struct extent
  {
    /* Of its two innermost subscripts that pick a row, and of the others.  */
    std::array<double, 3> rows = {};
    /* Within a row.  */
    double bytes = 0, lines = 0;
  };

  /* The lines that WHICH cover, each by the WEIGHT of its stream.  */
  template <typename Weight>
  double lines (stream_range which, Weight weight) const;
  double lines (stream_range which) const;
  double pages (stream_range which) const;
  double row_lines (const stream &one) const;
  double share_kept (unsigned level, double lines) const;

  const machine &m_target;
  const std::vector<stream> &m_streams;
  const std::vector<double> &m_row_bytes;
  std::vector<extent> m_extents;
};

constexpr double line_bytes = 64;

} // namespace peepx::loops
