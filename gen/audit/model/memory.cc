#include "audit/model/memory.h"

#include "audit/symbolic/target.h"

namespace peepx::audit
{

term
event::happens () const
{
  return only_if.value_or (is_seen.ctx ().bool_val (true));
}

term
event::covers (const term &byte) const
{
  return z3::ult (byte - address (), int (bytes)).simplify ();
}

term
event::overlaps (const event &other) const
{
  return either (covers (other.address ()), other.covers (address ()));
}

// VALUE with its first byte lowest, and back.
term
memory_events::in_byte_order (const term &value) const
{
  if (width_of (value) == 8)
    return value;
  term result = chosen (truth_about (s, "BYTES_BIG_ENDIAN"),
                        prove::swap_bytes (value), value);
  const term is_mixed = s.way.reduced (
      truth_about (s, "!BYTES_BIG_ENDIAN != !WORDS_BIG_ENDIAN"));
  if (is_mixed.is_false () || width_of (value) <= 8 * word_bytes (s))
    return result;
  return chosen (
      is_mixed,
      unknown_function ("in mixed order", width_of (value), { value }), result);
}

term
memory_events::byte_at (const term &address) const
{
  term result = unknown_function ("memory", 8, { address.simplify () });
  for (const event &each : m_events)
    if (each.is_store () && !each.covers (address).is_false ())
      {
        const term offset = (address - each.address ()).simplify (),
                   stored = in_byte_order (each.data[1]);
        for (unsigned n = 0; n < each.bytes; ++n)
          result
              = chosen (are_same (offset, s.z3.bv_val (n, width_of (offset))),
                        stored.extract (8 * n + 7, 8 * n), result);
      }
  return result;
}

term
memory_events::load (const term &address, unsigned bytes) const
{
  for (auto each = m_events.rbegin (); each != m_events.rend (); ++each)
    if (each->is_store () && each->bytes == bytes
        && z3::eq (each->address (), address))
      return each->data[1];
    else if (each->is_store ())
      break;
  term result = byte_at (address);
  for (unsigned n = 1; n < bytes; ++n)
    result = z3::concat (byte_at (address + int (n)), result);
  return in_byte_order (result);
}

term
memory_events::version (bool with_all) const
{
  term result = s.z3.bv_val (0, 16);
  for (const event &each : m_events)
    if (each.is_store () || each.kind == "effect"
        || (with_all && each.kind != "load"))
      {
        std::vector<term> key = each.data;
        key.push_back (result);
        result = unknown_function ("after a " + each.kind, 16, key);
      }
  return result;
}

} // namespace peepx::audit
