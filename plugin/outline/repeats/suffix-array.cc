/* Prefix doubling with counting sorts (Manber and Myers), shared prefixes by
   Kasai's method, and a bottom-up walk of the intervals that they nest
   into.  */

#include "outline/repeats/suffix-array.h"

#include <algorithm>
#include <numeric>

namespace peepx::repeats
{
namespace
{

/* Gives RANK a number for each suffix of the sorted STARTS, a new one wherever
   SAME tells two neighbours apart.  Returns how many numbers that took.  */
template <typename Same>
position
number_classes (const std::vector<position> &starts,
                std::vector<position> &rank, Same same)
{
  position classes = 0;
  for (std::size_t i = 0; i < starts.size (); i++)
    {
      if (i == 0 || !same (starts[i - 1], starts[i]))
        classes++;
      rank[starts[i]] = classes - 1;
    }
  return classes;
}

/* STARTS is sorted by the first WIDTH symbols, which RANK numbers from 0 to
   CLASSES - 1.  Sorts it by twice as many.  */
void
double_width (std::vector<position> &starts, const std::vector<position> &rank,
              position classes, position width)
{
  const position size = starts.size ();
  std::vector<position> by_second_half;
  by_second_half.reserve (size);
  for (position start = size - width; start < size; start++)
    by_second_half.push_back (start);
  for (position start : starts)
    if (start >= width)
      by_second_half.push_back (start - width);

  std::vector<position> next_slot (classes + 1);
  for (position first_half : rank)
    next_slot[first_half + 1]++;
  std::partial_sum (next_slot.begin (), next_slot.end (), next_slot.begin ());
  for (position start : by_second_half)
    starts[next_slot[rank[start]]++] = start;
}

} // namespace

suffix_array::suffix_array (const std::vector<symbol> &text)
    : starts (text.size ()), shared (text.size ())
{
  const position size = text.size ();
  auto same_symbol = [&] (position a, position b) {
    return text[a] == text[b] && text[a] != barrier;
  };

  std::iota (starts.begin (), starts.end (), 0);
  std::stable_sort (starts.begin (), starts.end (),
                    [&] (position a, position b) { return text[a] < text[b]; });
  std::vector<position> rank (size), wider_rank (size);
  position classes = number_classes (starts, rank, same_symbol);
  for (position width = 1; classes < size; width *= 2)
    {
      double_width (starts, rank, classes, width);
      classes
          = number_classes (starts, wider_rank, [&] (position a, position b) {
              return rank[a] == rank[b] && std::max (a, b) + width < size
                     && rank[a + width] == rank[b + width];
            });
      rank.swap (wider_rank);
    }

  /* Dropping a suffix's first symbol loses at most one shared symbol.  */
  position length = 0;
  for (position start = 0; start < size; start++)
    {
      if (rank[start] == 0)
        {
          length = 0;
          continue;
        }
      const position before = starts[rank[start] - 1];
      while (std::max (start, before) + length < size
             && same_symbol (start + length, before + length))
        length++;
      shared[rank[start]] = length;
      length -= length > 0;
    }
}

std::vector<interval>
find_intervals (const suffix_array &suffixes, position max_length)
{
  const position size = suffixes.starts.size ();
  auto cover = [] (interval &outer, const interval &inner) {
    outer.leftmost = std::min (outer.leftmost, inner.leftmost);
    outer.rightmost = std::max (outer.rightmost, inner.rightmost);
  };

  std::vector<interval> closed;
  std::vector<interval> open = { interval{} };
  for (position end = 1; end <= size; end++)
    {
      const position length
          = end < size ? std::min (suffixes.shared[end], max_length) : 0;
      const position start = suffixes.starts[end - 1];
      interval inner = { end - 1, end, 0, 0, start, start };
      while (open.back ().length > length)
        {
          cover (open.back (), inner);
          inner = open.back ();
          open.pop_back ();
          inner.end_rank = end;
          inner.parent_length = std::max (length, open.back ().length);
          closed.push_back (inner);
        }
      inner.length = length;
      if (open.back ().length < length)
        open.push_back (inner);
      else
        cover (open.back (), inner);
    }
  return closed;
}

} // namespace peepx::repeats
