#include "prove/machine.h"

#include "prove/evaluator.h"

namespace peepx::prove
{

register_file::register_file (z3::context &z3,
                              const std::vector<unsigned> &widths)
{
  for (unsigned width : widths)
    {
      std::string name = "register " + std::to_string (m_cells.size ());
      m_cells.push_back (
          { z3.bv_const (name.c_str (), width), width, std::nullopt, 0 });
    }
}

register_range
register_file::range (unsigned first, unsigned bits) const
{
  unsigned word = width_of (contents (first));
  return { first, (bits + word - 1) / word };
}

term
register_file::read (unsigned first, unsigned bits) const
{
  const std::optional<term> &source = m_cells[first].source;
  bool is_whole = source && width_of (*source) >= bits;
  term pieces = contents (first);
  for (unsigned n = 0; n < range (first, bits).count; ++n)
    {
      const cell &next = m_cells[first + n];
      is_whole = is_whole && next.source && z3::eq (*next.source, *source)
                 && next.piece == n;
      if (n > 0)
        pieces = z3::concat (next.contents, pieces);
    }
  return resize (is_whole ? *source : pieces, bits, false);
}

void
register_file::write (unsigned first, const term &value, bool keep_rest)
{
  unsigned word = width_of (contents (first));
  for (unsigned n = 0; n < range (first, width_of (value)).count; ++n)
    {
      cell &target = m_cells[first + n];
      unsigned bits = std::min (word, width_of (value) - n * word);
      term piece = bits == width_of (value)
                       ? value
                       : term (value.extract (n * word + bits - 1, n * word));
      // Undefined bits may be anything, so those of the match may be taken to
      // be those that the same write leaves in the replacement.
      if (bits < word)
        piece = z3::concat (
            keep_rest ? target.contents.extract (word - 1, bits)
                      : unknown_function ("rest", word - bits, { piece }),
            piece);
      target = { piece, keep_rest ? std::max (bits, target.defined_bits) : bits,
                 value, n };
    }
}

void
register_file::clobber (register_range where)
{
  for (unsigned r = where.first; r < where.end (); ++r)
    {
      z3::context &z3 = contents (r).ctx ();
      term junk = z3::to_expr (
          z3, Z3_mk_fresh_const (z3, "clobbered", contents (r).get_sort ()));
      m_cells[r] = { junk, 0, std::nullopt, 0 };
    }
}

void
register_file::modify (unsigned r, const term &contents)
{
  m_cells[r] = { contents, m_cells[r].defined_bits, std::nullopt, 0 };
}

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

memory::memory (z3::context &z3, bool is_big_endian)
    : m_is_big_endian (is_big_endian), m_history (z3.bv_const ("history", 16))
{
}

term
memory::in_byte_order (const term &value) const
{
  return m_is_big_endian ? swap_bytes (value) : value;
}

term
memory::byte_after (std::size_t count, const term &address) const
{
  term byte = unknown_function ("memory", 8, { address });
  for (std::size_t i = 0; i < count; ++i)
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
  while (count > 0 && !m_accesses[count - 1].stored)
    --count;
  term bytes = byte_after (count, load.address);
  for (unsigned n = 1; n < load.bytes; ++n)
    bytes = z3::concat (byte_after (count, load.address + int (n)), bytes);
  if (count == 0)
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
