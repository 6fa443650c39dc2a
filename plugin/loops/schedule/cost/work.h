/* The instructions of a stretch of code, and the time that they take if none
   waits for another.

     c[j] += x * b[j];         2 loads, 1 store, 1 fused operation, 2 for the
                               loop: 1.5 cycles where 4 start at once  */

#pragma once

#include "loops/schedule/machine.h"

#include <algorithm>

namespace peepx::loops
{

struct work
{
  double loads = 0, stores = 0;
  /* Operations on reals or vectors, which have units of their own.  */
  double arithmetic = 0;
  /* Counters, addresses, branches and other operations on integers.  */
  double other = 0;
  /* In cycles.  */
  double divider = 0;

  double instructions () const { return loads + stores + arithmetic + other; }

  /* Adds COUNT operations of the given cost.  */
  void add (const timing &cost, bool is_arithmetic, double count = 1)
  {
    (is_arithmetic ? arithmetic : other) += cost.slots * count;
    divider += cost.divider * count;
  }

  /* GCC does not describe a processor's units before it has scheduled the code.
     Most that issue four instructions can start two loads, one store and two or
     three operations on vectors.  */
  double cycles (const machine &target) const
  {
    const double units = std::max (target.issue_rate / 2.0, 1.0);
    return std::max ({ instructions () / target.issue_rate, loads / units,
                       stores, arithmetic / units, divider });
  }
};

/* The cycles of a loop that would take THROUGHPUT for its INSTRUCTIONS, were it
   not for a CHAIN of operations that each wait for the last.  The chains of
   several short loops in a row overlap.  */
inline double
with_chain (const machine &target, double throughput, double instructions,
            double chain)
{
  return std::max (throughput,
                   chain / (1 + target.waiting_instructions / instructions));
}

/* Whether node N of NODES is a product that costs nothing, because it is fused
   with each sum that uses it.  */
inline bool
is_fused_product (const machine &target, const std::vector<node> &nodes,
                  unsigned n)
{
  if (!target.fuses_products || nodes[n].code != opcode::mult
      || nodes[n].type->kind != type_kind::real)
    return false;
  bool is_used = false;
  for (const node &user : nodes)
    if (std::count (user.operands.begin (), user.operands.end (), n))
      {
        /* A sum of two products absorbs only the later.  */
        const unsigned other
            = user.operands.front () + user.operands.back () - n;
        if ((user.code != opcode::plus && user.code != opcode::minus)
            || (other > n && nodes[other].code == opcode::mult))
          return false;
        is_used = true;
      }
  return is_used;
}

} // namespace peepx::loops
