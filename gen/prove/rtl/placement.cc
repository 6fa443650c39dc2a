#include "prove/rtl/placement.h"

#include <algorithm>

namespace peepx::prove
{

namespace
{

// Fills the registers from the lowest up, choosing for each one the needs that
// start there. Groups come in the order of their lowest need, the leader, so
// that no placement comes twice.
class placer
{
public:
  placer (const std::vector<register_need> &needs, std::size_t most)
      : m_needs (needs), m_most (most), m_first (needs.size ())
  {
  }

  std::optional<std::vector<placement>> run ()
  {
    return open_group () ? std::optional (std::move (m_found)) : std::nullopt;
  }

private:
  // Most steps lead nowhere, so they have a limit of their own.
  static constexpr std::size_t steps_per_placement = 1000;

  bool open_group ()
  {
    auto unplaced = std::find (m_first.begin (), m_first.end (), std::nullopt);
    if (unplaced != m_first.end ())
      {
        unsigned start = m_group.size ();
        return choose (
            { std::size_t (unplaced - m_first.begin ()), start, start }, 0);
      }
    placement result{ {}, m_group };
    for (const auto &first : m_first)
      result.first.push_back (*first);
    m_found.push_back (std::move (result));
    return m_found.size () <= m_most;
  }

  struct group
  {
    std::size_t leader;
    unsigned start, end;
  };

  bool may_join (const group &open, std::size_t index) const
  {
    const register_need &need = m_needs[index];
    for (std::size_t i = 0; i < m_needs.size (); ++i)
      if (m_first[i] && *m_first[i] >= open.start
          && !may_share (m_needs[i], m_group.size () - *m_first[i], need, index,
                         0))
        return false;
    return need.is_flags == m_needs[open.leader].is_flags;
  }

  // Decides whether each need from INDEX on starts at the next register.
  bool choose (group open, std::size_t index)
  {
    if (++m_steps > m_most * steps_per_placement)
      return false;
    unsigned position = m_group.size ();
    if (index == m_needs.size ())
      return position >= open.end || advance (open);
    if (!choose (open, index + 1))
      return false;
    if (m_first[index] || !may_join (open, index))
      return true;
    m_first[index] = position;
    open.end = std::max (open.end, position + m_needs[index].span);
    bool more = choose (open, index + 1);
    m_first[index].reset ();
    return more;
  }

  bool advance (const group &open)
  {
    m_group.push_back (open.leader);
    bool more = m_group.size () < open.end
                    ? choose (open, 0)
                    : !m_first[open.leader] || open_group ();
    m_group.pop_back ();
    return more;
  }

  const std::vector<register_need> &m_needs;
  const std::size_t m_most;
  std::size_t m_steps = 0;
  std::vector<placement> m_found;
  std::vector<std::optional<unsigned>> m_first;
  std::vector<unsigned> m_group;
};

} // namespace

bool
may_share (const register_need &a, unsigned a_word, const register_need &b,
           std::size_t b_index, unsigned b_word)
{
  if (a.number && b.number && *a.number + a_word != *b.number + b_word)
    return false;
  return a.is_flags == b.is_flags
         && !(a.apart.count (b_index) && a_word < a.own_span
              && b_word < b.own_span);
}

placement
side_by_side (const std::vector<register_need> &needs)
{
  placement result;
  for (std::size_t i = 0; i < needs.size (); ++i)
    {
      result.first.push_back (result.group.size ());
      result.group.insert (result.group.end (), needs[i].span, i);
    }
  return result;
}

std::optional<std::vector<placement>>
all_placements (const std::vector<register_need> &needs, std::size_t most)
{
  return placer (needs, most).run ();
}

} // namespace peepx::prove
