// A formula or a value, as Z3 holds it.

#pragma once

#include <z3++.h>

namespace peepx::prove
{

// This is z3::expr without its move assignment, which in Z3 4.8 never releases
// the old value.  Deleting a context then takes as long as the proofs in it.
struct term : z3::expr
{
  term (const z3::expr &value) : z3::expr (value) {}
  term (const term &) = default;
  term &operator= (const term &) = default;
};

inline unsigned
width_of (const term &value)
{
  return value.get_sort ().bv_size ();
}

// VALUE truncated or extended to WIDTH bits.
term resize (const term &value, unsigned width, bool is_signed);

term swap_bytes (const term &a);

// 1 or 0 in WIDTH bits.
term from_truth (const term &truth, unsigned width);

} // namespace peepx::prove
