#include "check/choice_path.h"

#include "syntax/limits.h"

#include <algorithm>

namespace peepx
{

std::size_t
choice_path::choose (std::size_t count)
{
  if (m_next == m_choices.size ())
    m_choices.push_back ({ 0, count });
  return m_choices[m_next++].taken;
}

bool
choice_path::advance ()
{
  m_next = 0;
  while (!m_choices.empty ()
         && ++m_choices.back ().taken == m_choices.back ().count)
    m_choices.pop_back ();
  return !m_choices.empty ();
}

std::size_t
choice_path::ways_like_this () const
{
  std::size_t ways = 1;
  for (const choice &each : m_choices)
    ways = std::min (ways * each.count, limits::instances_per_rule + 1);
  return ways;
}

} // namespace peepx
