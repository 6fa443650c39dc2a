// The registers of a machine, as Z3 terms.

#pragma once

#include "prove/evaluator.h"
#include "prove/rtl/layout.h"

namespace peepx::prove
{

// Which registers of a layout are one.  Unless it says that two may coincide,
// every answer is plainly true or false.
class sharing
{
public:
  sharing (z3::context &z3, const layout &where) : m_z3 (z3), m_layout (where)
  {
  }

  // The number of the placed register R, and what is known of such numbers.
  term number (unsigned r) const;
  term numbering () const;

  term are_one (unsigned r, unsigned s) const;
  term contains (register_range range, unsigned r) const;
  term overlap (register_range a, register_range b) const;

  // The others that R may be.
  std::vector<unsigned> aliases (unsigned r) const;

  // Whether HOLDS_OF is true of R under any of its names.
  template <typename predicate>
  term any_alias (unsigned r, predicate holds_of) const
  {
    term result = holds_of (r);
    for (const unsigned s : aliases (r))
      result = either (result, both (are_one (r, s), holds_of (s)));
    return result;
  }

  // The unknown that MAKE gives for the lowest name of R, so that all its names
  // agree on it.
  template <typename function>
  term common (unsigned r, function make) const
  {
    term result = make (r);
    for (unsigned s = r; s-- > 0;)
      if (m_layout.may_coincide.count ({ s, r }))
        result = z3::ite (are_one (r, s), make (s), result);
    return result;
  }

private:
  unsigned first_of_group (unsigned r) const;

  z3::context &m_z3;
  const layout &m_layout;
};

class register_file
{
public:
  // The registers of WHERE, holding unknown values.
  register_file (z3::context &z3, const layout &where);

  // What has to be assumed of those values.
  term aliases_agree () const;

  unsigned size () const { return m_cells.size (); }
  const term &contents (unsigned r) const { return m_cells[r].contents; }

  // How many low bits of R hold something that a program may rely on.
  const term &defined_bits (unsigned r) const
  {
    return m_cells[r].defined_bits;
  }

  // Whether R was changed under this name.
  bool is_set (unsigned r) const { return m_set.count (r); }

  // The registers that BITS bits take from FIRST on.
  register_range range (unsigned first, unsigned bits) const;

  // Those of WHOLE that hold COUNT of its words, from the LOWEST up.
  register_range words (register_range whole, unsigned lowest,
                        unsigned count) const;

  term read (unsigned first, unsigned bits) const;

  // As in RTL, writing part of a register leaves the rest undefined, unless
  // KEEP_REST.
  void write (unsigned first, const term &value, bool keep_rest = false);

  void clobber (register_range where);

  // Gives R new CONTENTS without defining any more of it.  The caller does the
  // same for the aliases of R.
  void modify (unsigned r, const term &contents);

private:
  struct cell
  {
    term contents, defined_bits;
    // The value that this is word number PIECE of.  Reading it back whole keeps
    // terms simple.
    std::optional<term> source;
    unsigned piece;
  };

  term initial_contents (unsigned r) const;
  term rest_above (unsigned r, const term &piece) const;
  term count_of_bits (unsigned bits) const;
  void set (unsigned r, const cell &value);

  z3::context &m_z3;
  const layout &m_layout;
  sharing m_sharing;
  std::vector<cell> m_cells;
  std::set<unsigned> m_set;
};

} // namespace peepx::prove
