// Products and quotients of unknowns are too hard to work out bit by bit.  Most
// rules need only a few of their laws, such as a == a / b * b + a % b.

#pragma once

#include "prove/term.h"

#include <set>
#include <vector>

namespace peepx::prove
{

inline Z3_decl_kind
kind_of (const term &t)
{
  return t.decl ().decl_kind ();
}

// Adds to FOUND each part of T that is WANTED, once, parents first.
template <typename predicate>
void
collect (const term &t, predicate wanted, std::set<unsigned> &seen,
         std::vector<term> &found)
{
  if (!seen.insert (t.id ()).second)
    return;
  if (wanted (t))
    found.push_back (t);
  for (unsigned i = 0; i < t.num_args (); ++i)
    collect (t.arg (i), wanted, seen, found);
}

template <typename predicate>
std::vector<term>
parts_of (const term &t, predicate wanted)
{
  std::set<unsigned> seen;
  std::vector<term> found;
  collect (t, wanted, seen, found);
  return found;
}

// Whether T is a product or a quotient of two unknowns.
bool is_hard (const term &t);

// Whether T is a quotient or a remainder that is more than a shift or a mask.
bool is_division (const term &t);
bool is_remainder (const term &t);

// REMAINDER as the dividend less a multiple of the divisor.
term by_its_quotient (const term &remainder);

// FORMULA and the laws of those operations in it, which are all true.
term with_laws (const term &formula);

} // namespace peepx::prove
