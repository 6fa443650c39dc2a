/* Reads the numbers of a section in turn, and writes them back smaller.  Each
   keeps its width, so nothing else in the section moves.  */

#pragma once

#include <algorithm>
#include <set>

#include "link/system/process.h"

namespace peepx::link
{

struct editable_section
{
  std::string name;
  unsigned char *bytes = nullptr;
  size_t size = 0;
  /* The words that a relocation makes addresses of code.  */
  std::set<size_t> addresses = {};
};

class cursor
{
public:
  cursor (const editable_section &section, size_t offset)
      : offset (offset), m_section (section)
  {
  }

  /* These are little-endian.  */
  uint32_t fixed (int bytes) { return read (bytes); }
  uint32_t leb128 () { return read (0); }

  int32_t signed_leb128 ()
  {
    const uint32_t value = leb128 ();
    const int spare = std::max (32 - 7 * int (offset - m_last), 0);
    return int32_t (value << spare) >> spare;
  }

  /* Replaces the number that was read last.  */
  void rewrite (uint32_t value) const
  {
    for (size_t at = m_last; at < offset; at++, value >>= m_is_fixed ? 8 : 7)
      m_section.bytes[at]
          = m_is_fixed ? value : (value & 0x7f) | (at + 1 < offset) << 7;
  }

  /* Replaces bytes that have been read.  */
  void overwrite (size_t begin, std::string_view bytes) const
  {
    std::copy (bytes.begin (), bytes.end (), m_section.bytes + begin);
  }

  bool is_at_address () const { return m_section.addresses.count (offset); }

  size_t offset;

private:
  uint32_t read (size_t bytes)
  {
    m_last = offset;
    m_is_fixed = bytes > 0;
    uint32_t value = 0;
    for (unsigned shift = 0;; shift += m_is_fixed ? 8 : 7)
      {
        if (offset >= m_section.size)
          throw refusal ("its section " + m_section.name + " is damaged");
        const uint32_t byte = m_section.bytes[offset++];
        value |= shift < 32 ? (m_is_fixed ? byte : byte & 0x7f) << shift : 0;
        if (m_is_fixed ? offset == m_last + bytes : byte < 0x80)
          return value;
      }
  }

  const editable_section &m_section;
  size_t m_last = 0;
  bool m_is_fixed = true;
};

} // namespace peepx::link
