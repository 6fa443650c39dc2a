/* What the scheduler needs to know of the target.

   The sizes are plain data.  What the vector unit can do depends on a type and
   an operation, so those are questions.  In the plugin GCC answers them: see
   loops/target.h.  The unit tests have a machine of their own.  */

#pragma once

#include "loops/scop/expression.h"

#include <cstdint>

namespace peepx::loops
{

class machine
{
public:
  virtual ~machine () = default;

  /* The numbers of lanes that vectors of ELEMENT can have, widest first.  Empty
     if it has no vectors.  */
  virtual std::vector<unsigned>
  vector_widths (const scalar_type &element) const = 0;

  /* How many registers are free to hold WIDTH values of ELEMENT each.  WIDTH is
     1, or one of vector_widths.  */
  virtual unsigned register_count (const scalar_type &element,
                                   unsigned width) const = 0;

  /* Whether the target computes operation or call WHAT, one of NODES, in WIDTH
     lanes at once, in vectors no longer than those of LIKE.  */
  virtual bool has_vector_form (const node &what,
                                const std::vector<node> &nodes, unsigned width,
                                const scalar_type &like) const = 0;

  /* Whether ONE is a call that the target has no instruction for.  */
  virtual bool is_library_call (const node &one) const = 0;

  /* The data caches of one core.  */
  std::int64_t l1_cache_bytes = 0, l2_cache_bytes = 0;
  /* The size of a general register.  */
  unsigned word_bytes = 0;
  /* The width of the signed type in which loop bounds are computed.  */
  unsigned index_bits = 0;
  /* The compiler itself unrolls loops into about this many instructions.  */
  int unrolled_insns = 0;
};

} // namespace peepx::loops
