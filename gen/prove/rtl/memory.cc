#include "prove/rtl/memory.h"

#include "prove/evaluator.h"

#include <algorithm>

namespace peepx::prove
{

term
memory_access::covers (const term &byte_address) const
{
  return z3::ult (byte_address - address, int (bytes));
}

term
memory_access::is_aligned (unsigned to) const
{
  return (address & int (to - 1)) == 0;
}

term
are_disjoint (const memory_access &a, const memory_access &b)
{
  // One order for both, so that Z3 sees at a glance that it has been told this.
  if (a.address.id () > b.address.id ())
    return are_disjoint (b, a);
  return !a.covers (b.address) && !b.covers (a.address);
}

memory::memory (z3::context &z3, const layout &where)
    : m_layout (where), m_history (z3.bv_const ("history", 16))
{
}

// VALUE with the byte that comes first in memory lowest, or the reverse.
term
memory::in_byte_order (const term &value) const
{
  const unsigned word = m_layout.word_bits, bits = width_of (value);
  if (bits <= 8 || !m_layout.sees_byte_order)
    return value;
  const bool is_big = m_layout.facts.holds (fact::bytes_big_endian);
  term bytes = is_big ? swap_bytes (value) : value;
  if (bits <= word || bits % word != 0
      || m_layout.facts.holds (fact::words_big_endian) == is_big)
    return bytes;
  term words = bytes.extract (word - 1, 0);
  for (unsigned bit = word; bit < bits; bit += word)
    words = z3::concat (words, bytes.extract (bit + word - 1, bit));
  return words;
}

void
memory::forget ()
{
  m_epoch = m_history;
  m_forgotten = m_accesses.size ();
}

bool
memory::is_untouched () const
{
  return !m_epoch
         && std::none_of (m_accesses.begin (), m_accesses.end (),
                          [] (const memory_access &a) { return a.stored; });
}

term
memory::byte_after (std::size_t count, const term &address) const
{
  term byte = m_epoch ? unknown_function ("memory", 8, { *m_epoch, address })
                      : unknown_function ("memory", 8, { address });
  for (std::size_t i = m_forgotten; i < count; ++i)
    if (const memory_access &store = m_accesses[i]; store.stored)
      {
        term offset = address - store.address;
        term low_offset = offset.extract (7, 0);
        term stored = store.stored->extract (7, 0);
        for (unsigned n = 1; n < store.bytes; ++n)
          stored = z3::ite (low_offset == int (n),
                            store.stored->extract (8 * n + 7, 8 * n), stored);
        byte = z3::ite (store.covers (address), stored, byte);
      }
  return byte;
}

// What LOAD gives after the first COUNT accesses.
term
memory::value_after (std::size_t count, const memory_access &load) const
{
  while (count > m_forgotten && !m_accesses[count - 1].stored)
    --count;
  term bytes = byte_after (count, load.address);
  for (unsigned n = 1; n < load.bytes; ++n)
    bytes = z3::concat (byte_after (count, load.address + int (n)), bytes);
  if (count == m_forgotten)
    return bytes;

  // The two usual cases need no reasoning about single bytes.
  const memory_access &store = m_accesses[count - 1];
  if (store.bytes >= load.bytes)
    bytes = z3::ite (store.address == load.address,
                     resize (*store.stored, 8 * load.bytes, false), bytes);
  return z3::ite (are_disjoint (store, load), value_after (count - 1, load),
                  bytes);
}

void
memory::observe (const std::string &event, std::vector<term> values,
                 const term &when)
{
  if (when.is_false ())
    return;
  values.push_back (m_history);
  m_history = z3::ite (
      when, unknown_function (event, width_of (m_history), values), m_history);
}

term
memory::load (const term &address, unsigned bytes, const term &is_volatile)
{
  m_accesses.push_back ({ address, bytes, std::nullopt });
  term value
      = in_byte_order (value_after (m_accesses.size (), m_accesses.back ()));
  if (is_volatile.is_false ())
    return value;
  observe ("load " + std::to_string (bytes), { address }, is_volatile);
  return z3::ite (is_volatile,
                  unknown_function ("device", 8 * bytes, { m_history }), value);
}

void
memory::store (const term &address, const term &value, const term &is_volatile)
{
  m_accesses.push_back (
      { address, width_of (value) / 8, in_byte_order (value) });
  observe ("store", { address, value }, is_volatile);
}

} // namespace peepx::prove
