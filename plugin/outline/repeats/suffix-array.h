/* Suffix arrays over integer symbols, and the repeats that they reveal.  */

#pragma once

#include <cstdint>
#include <vector>

namespace peepx::repeats
{

using symbol = std::uint32_t;
using position = std::uint32_t;

/* A symbol that equals nothing, not even itself: no repeat contains one.  */
constexpr symbol barrier = UINT32_MAX;

struct suffix_array
{
  /* Sorts the suffixes of TEXT in O(n log n) time.  */
  explicit suffix_array (const std::vector<symbol> &text);

  /* Where each suffix starts, in sorted order.  */
  std::vector<position> starts;
  /* How many symbols the suffix of each rank shares with the one before it.  */
  std::vector<position> shared;
};

/* The suffixes of ranks [FIRST_RANK, END_RANK) are all the places where one
   string of LENGTH symbols occurs.  Its prefixes longer than PARENT_LENGTH
   occur at just the same places.  */
struct interval
{
  position first_rank, end_rank;
  position length, parent_length;
  position leftmost, rightmost;
};

/* Every interval of two or more suffixes, with lengths cut at MAX_LENGTH.
   There are fewer intervals than symbols.  */
std::vector<interval> find_intervals (const suffix_array &suffixes,
                                      position max_length);

} // namespace peepx::repeats
