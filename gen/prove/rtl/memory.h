// The memory of a machine, as Z3 terms.

#pragma once

#include "prove/rtl/layout.h"

namespace peepx::prove
{

struct memory_access
{
  term address;
  unsigned bytes;
  std::optional<term> stored; // The first byte lowest; nothing for a load.

  term is_aligned (unsigned to) const;
  term covers (const term &byte_address) const;
};

term are_disjoint (const memory_access &a, const memory_access &b);

class memory
{
public:
  memory (z3::context &z3, const layout &where);

  term load (const term &address, unsigned bytes, const term &is_volatile);
  void store (const term &address, const term &value, const term &is_volatile);

  // Records that the outside world sees EVENT, if WHEN holds.
  void observe (const std::string &event, std::vector<term> values,
                const term &when);

  // Lets the last event have changed any byte.
  void forget ();

  // Whether every byte is still as it was before the window.
  bool is_untouched () const;

  term byte_at (const term &address) const
  {
    return byte_after (m_accesses.size (), address);
  }
  const std::vector<memory_access> &accesses () const { return m_accesses; }

  // Stands for the sequence of the events so far, such as volatile accesses.
  const term &history () const { return m_history; }

private:
  term byte_after (std::size_t count, const term &address) const;
  term value_after (std::size_t count, const memory_access &load) const;
  term in_byte_order (const term &value) const;

  const layout &m_layout;
  std::vector<memory_access> m_accesses;
  term m_history;

  // The history when memory was last forgotten, and the accesses until then.
  std::optional<term> m_epoch;
  std::size_t m_forgotten = 0;
};

} // namespace peepx::prove
