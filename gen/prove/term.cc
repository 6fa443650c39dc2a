#include "prove/term.h"

namespace peepx::prove
{

term
resize (const term &value, unsigned width, bool is_signed)
{
  unsigned from = width_of (value);
  if (width == from)
    return value;
  if (width < from)
    return value.extract (width - 1, 0);
  return is_signed ? z3::sext (value, width - from)
                   : z3::zext (value, width - from);
}

term
swap_bytes (const term &a)
{
  unsigned bits = width_of (a);
  if (bits <= 8)
    return a;
  return z3::concat (a.extract (7, 0), swap_bytes (a.extract (bits - 1, 8)));
}

term
from_truth (const term &truth, unsigned width)
{
  return z3::ite (truth, truth.ctx ().bv_val (1, width),
                  truth.ctx ().bv_val (0, width));
}

} // namespace peepx::prove
