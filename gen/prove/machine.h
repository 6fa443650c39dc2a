// The registers and the memory of a machine, as Z3 terms.

#pragma once

#include "prove/claim.h"

namespace peepx::prove
{

struct register_range
{
  unsigned first = 0, count = 0;

  unsigned end () const { return first + count; }
  bool contains (unsigned r) const { return r >= first && r < end (); }
  bool overlaps (const register_range &o) const
  {
    return first < o.end () && o.first < end ();
  }
};

class register_file
{
public:
  // Registers of the given WIDTHS, holding unknown values.
  register_file (z3::context &z3, const std::vector<unsigned> &widths);

  unsigned size () const { return m_cells.size (); }
  const term &contents (unsigned r) const { return m_cells[r].contents; }

  // How many low bits of R hold something that a program may rely on.
  unsigned defined_bits (unsigned r) const { return m_cells[r].defined_bits; }

  // The registers that BITS bits take from FIRST on.
  register_range range (unsigned first, unsigned bits) const;

  term read (unsigned first, unsigned bits) const;

  // As in RTL, writing part of a register leaves the rest undefined, unless
  // KEEP_REST.
  void write (unsigned first, const term &value, bool keep_rest = false);

  void clobber (register_range where);

  // Gives R new CONTENTS without defining any more of it.
  void modify (unsigned r, const term &contents);

private:
  struct cell
  {
    term contents;
    unsigned defined_bits;
    // The value that this is word number PIECE of.  Reading it back whole keeps
    // terms simple.
    std::optional<term> source;
    unsigned piece;
  };

  std::vector<cell> m_cells;
};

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
  memory (z3::context &z3, bool is_big_endian);

  term load (const term &address, unsigned bytes, const term &is_volatile);
  void store (const term &address, const term &value, const term &is_volatile);

  // Records that the outside world sees EVENT, if WHEN holds.
  void observe (const std::string &event, std::vector<term> values,
                const term &when);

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

  bool m_is_big_endian;
  std::vector<memory_access> m_accesses;
  term m_history;
};

} // namespace peepx::prove
