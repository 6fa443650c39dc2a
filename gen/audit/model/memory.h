// The memory of a machine, as the list of accesses to it.

#pragma once

#include "audit/symbolic/scene.h"

namespace peepx::audit
{

// An access to memory, or something else that the outside world can see.
struct event
{
  std::string kind; // "load", "store", "use" ...
  term is_seen;     // For an access, whether it is marked volatile.
  std::vector<term> data;
  unsigned bytes = 0; // Of an access, whose DATA are its address and its value.
  std::size_t insn = 0;
  std::optional<term> only_if = std::nullopt; // For a load that may be skipped.

  term happens () const;
  const term &address () const { return data[0]; }
  bool is_store () const { return kind == "store"; }
  term covers (const term &byte) const;
  term overlaps (const event &other) const;
};

class memory_events
{
public:
  explicit memory_events (scene &where) : s (where) {}

  void add (event made) { m_events.push_back (std::move (made)); }
  const std::vector<event> &all () const { return m_events; }

  term byte_at (const term &address) const;
  term load (const term &address, unsigned bytes) const;

  // Stands for the stores so far; with WITH_ALL, for every event.
  term version (bool with_all = false) const;

private:
  term in_byte_order (const term &value) const;

  scene &s;
  std::vector<event> m_events;
};

} // namespace peepx::audit
