#include "prove/placement.h"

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
  placer (const std::vector<register_need> &needs,
          const std::function<bool (const placement &)> &visit)
      : m_needs (needs), m_visit (visit), m_first (needs.size ())
  {
  }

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
    return m_visit (result);
  }

private:
  struct group
  {
    std::size_t leader;
    unsigned start, end;
  };

  bool may_join (const group &open, std::size_t index) const
  {
    const register_need &need = m_needs[index], &leader = m_needs[open.leader];
    if (index != open.leader
        && (need.is_alone || leader.is_alone
            || need.is_flags != leader.is_flags))
      return false;
    for (std::size_t i = 0; need.is_named && i < m_needs.size (); ++i)
      if (m_needs[i].is_named && m_first[i] && *m_first[i] >= open.start)
        {
          unsigned distance = m_group.size () - *m_first[i];
          bool both_known = need.number && m_needs[i].number;
          if (both_known ? *need.number - *m_needs[i].number != distance
                         : distance == 0)
            return false;
        }
    return true;
  }

  // Decides whether each need from INDEX on starts at the next register.
  bool choose (group open, std::size_t index)
  {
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
  const std::function<bool (const placement &)> &m_visit;
  std::vector<std::optional<unsigned>> m_first;
  std::vector<unsigned> m_group;
};

} // namespace

bool
for_each_placement (const std::vector<register_need> &needs,
                    const std::function<bool (const placement &)> &visit)
{
  return placer (needs, visit).open_group ();
}

} // namespace peepx::prove
