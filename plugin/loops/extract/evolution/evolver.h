/* How the integers and pointers of a region evolve, as polynomials in its
   iterators and parameters.

     for (i = 0; i < v.size (); i++)       v.size ()   p0
       for (j = 0; j < m; j++)             q           q0 + 4 * m * i + 4 * j
         *q++ = min (i, j);                min (i, j)  a piecewise symbol

   GCC's scalar evolution gives up where this pass must not: at a bound that is
   loaded inside the nest, and at unsigned or narrow arithmetic that might wrap.
   Here a load from a fixed address is a parameter, and what might wrap is
   assumed not to.  Both leave a precondition for the run-time check.

   Values are worked out on demand, so that only those which a bound or an
   address needs cost any assumption.  Each class of this folder knows one kind
   of definition.  For the values of operands they all ask an `evolver', which
   is the only way back from any of them to the others.  */

#pragma once

#include "loops/extract/context/context.h"

namespace peepx::loops::modelling
{

/* An integer or pointer is congruent to VALUE, modulo the size of its type.  */
struct evolution
{
  polynomial value;
  /* It is equal to VALUE.  */
  bool is_exact = false;
};

/* Where a memory reference lies.  */
struct address
{
  /* Holds one pointer symbol.  */
  polynomial bytes;
  /* The offset of the member array that is indexed, if any.  It tells s->a[i]
     from s->b[i], which are different arrays behind one pointer.  */
  std::optional<int64_t> member;
  /* The constant sizes, in bytes, of the rows that the types speak of.  */
  std::set<int64_t> row_sizes;
};

class evolver
{
public:
  /* VALUE as seen from the loop AT: if it is defined in a loop that has ended
     by then, the value that it was left with.  */
  virtual std::optional<evolution> evolve (tree value, loop_p at) = 0;
  /* VALUE as an operand of a sum or product in USER.  A constant is taken as
     signed, since GCC writes x - 1 as x + 4294967295.  */
  virtual std::optional<evolution> evolve_addend (tree value, gimple *user) = 0;
  /* NAME as a symbol of its own, however it is computed.  It must not vary.  */
  virtual std::optional<evolution> evolve_invariant (tree name) = 0;
  /* The very VALUE where USER runs, assuming if need be that it has not
     wrapped.  */
  virtual std::optional<polynomial> exact (tree value, gimple *user) = 0;

  /* Charges one step of a search that may visit a statement more than once, and
     so take exponential time.  False once the region has had its share.  */
  bool take_search_step () { return --m_search_steps_left >= 0; }

protected:
  ~evolver () = default;

private:
  long m_search_steps_left = 20000;
};

} // namespace peepx::loops::modelling
