#include "prove/rtl/registers.h"

namespace peepx::prove
{

unsigned
sharing::first_of_group (unsigned r) const
{
  while (r > 0 && m_layout.groups[r - 1] == m_layout.groups[r])
    --r;
  return r;
}

// Registers in one group are consecutive.
term
sharing::number (unsigned r) const
{
  const std::string base = "group " + std::to_string (m_layout.groups[r]);
  const term start = z3::zext (m_z3.bv_const (base.c_str (), 14), 2);
  const int offset = r - first_of_group (r);
  return offset ? term (start + offset) : start;
}

term
sharing::numbering () const
{
  term result = m_z3.bool_val (true);
  for (unsigned a = 0; a < m_layout.groups.size (); ++a)
    for (unsigned b = 0; b < first_of_group (a); ++b)
      if (!m_layout.may_coincide.count ({ b, a }))
        result = both (result, number (a) != number (b));
  for (const placed_register &named : m_layout.registers)
    if (named.number)
      result = both (result, number (named.range.first) == int (*named.number));
  return result;
}

term
sharing::are_one (unsigned r, unsigned s) const
{
  const auto [low, high] = std::minmax (r, s);
  return m_layout.may_coincide.count ({ low, high })
             ? number (low) == number (high)
             : m_z3.bool_val (r == s);
}

term
sharing::contains (register_range range, unsigned r) const
{
  return any_alias (
      r, [&] (unsigned s) { return m_z3.bool_val (range.contains (s)); });
}

term
sharing::overlap (register_range a, register_range b) const
{
  term result = m_z3.bool_val (false);
  for (unsigned r = b.first; r < b.end (); ++r)
    result = either (result, contains (a, r));
  return result;
}

std::vector<unsigned>
sharing::aliases (unsigned r) const
{
  std::vector<unsigned> result;
  for (const auto &[low, high] : m_layout.may_coincide)
    if (low == r || high == r)
      result.push_back (low == r ? high : low);
  return result;
}

register_file::register_file (z3::context &z3, const layout &where)
    : m_z3 (z3), m_layout (where), m_sharing (z3, where)
{
  for (const unsigned width : where.widths)
    m_cells.push_back (
        { initial_contents (size ()), count_of_bits (width), std::nullopt, 0 });
}

term
register_file::initial_contents (unsigned r) const
{
  return m_z3.bv_const (("register " + std::to_string (r)).c_str (),
                        m_layout.widths[r]);
}

term
register_file::aliases_agree () const
{
  term result = m_z3.bool_val (true);
  for (const auto &[r, s] : m_layout.may_coincide)
    result = both (result, z3::implies (m_sharing.are_one (r, s),
                                        contents (r) == contents (s)));
  return result;
}

term
register_file::count_of_bits (unsigned bits) const
{
  return m_z3.bv_val (bits, 8);
}

register_range
register_file::range (unsigned first, unsigned bits) const
{
  unsigned word = width_of (contents (first));
  return { first, (bits + word - 1) / word };
}

register_range
register_file::words (register_range whole, unsigned lowest,
                      unsigned count) const
{
  if (count < whole.count && m_layout.has_high_word_first ())
    return { whole.end () - lowest - count, count };
  return { whole.first + lowest, count };
}

term
register_file::read (unsigned first, unsigned bits) const
{
  const register_range all = range (first, bits);
  const cell &lowest = m_cells.at (words (all, 0, 1).first);
  bool is_whole = lowest.source && width_of (*lowest.source) >= bits;
  term pieces = lowest.contents;
  for (unsigned n = 0; n < all.count; ++n)
    {
      const cell &next = m_cells.at (words (all, n, 1).first);
      is_whole = is_whole && next.source
                 && z3::eq (*next.source, *lowest.source) && next.piece == n;
      if (n > 0)
        pieces = z3::concat (next.contents, pieces);
    }
  return resize (is_whole ? *lowest.source : pieces, bits, false);
}

void
register_file::set (unsigned r, const cell &value)
{
  m_cells[r] = value;
  m_set.insert (r);
  for (const unsigned s : m_sharing.aliases (r))
    {
      const auto select = [&] (const term &fresh, const term &old) -> term {
        return z3::eq (fresh, old)
                   ? z3::expr (old)
                   : z3::ite (m_sharing.are_one (r, s), fresh, old);
      };
      m_cells[s]
          = { select (value.contents, contents (s)),
              select (value.defined_bits, defined_bits (s)), std::nullopt, 0 };
    }
}

// What a write of PIECE leaves above it in R.  Undefined bits may be anything,
// so those of the match may be taken to be those that the same write leaves in
// the replacement.  But two registers of the replacement need not agree.
term
register_file::rest_above (unsigned r, const term &piece) const
{
  std::vector<term> causes{ piece };
  if (m_layout.has_several_rests)
    causes.push_back (initial_contents (r));
  return unknown_function ("rest", m_layout.widths[r] - width_of (piece),
                           causes);
}

void
register_file::write (unsigned first, const term &value, bool keep_rest)
{
  const unsigned word = width_of (contents (first));
  const register_range all = range (first, width_of (value));
  for (unsigned n = 0; n < all.count; ++n)
    {
      const unsigned r = words (all, n, 1).first;
      unsigned bits = std::min (word, width_of (value) - n * word);
      term piece = bits == width_of (value)
                       ? value
                       : term (value.extract (n * word + bits - 1, n * word));
      if (bits < word)
        piece = z3::concat (keep_rest ? contents (r).extract (word - 1, bits)
                                      : rest_above (r, piece),
                            piece);
      term defined = count_of_bits (bits);
      if (keep_rest)
        defined = z3::ite (z3::ugt (defined_bits (r), defined),
                           defined_bits (r), defined)
                      .simplify ();
      set (r, { piece, defined, value, n });
    }
}

void
register_file::clobber (register_range where)
{
  for (unsigned r = where.first; r < where.end (); ++r)
    set (r, { arbitrary_value (m_z3, width_of (contents (r))),
              count_of_bits (0), std::nullopt, 0 });
}

void
register_file::modify (unsigned r, const term &contents)
{
  m_cells[r] = { contents, m_cells[r].defined_bits, std::nullopt, 0 };
  m_set.insert (r);
}

} // namespace peepx::prove
