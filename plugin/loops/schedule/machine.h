/* What the scheduler needs to know of the target.

   The sizes are plain data.  What the vector unit can do depends on a type and
   an operation, so those are questions.  In the plugin GCC answers them: see
   loops/target.h.  The unit tests have a machine of their own.  */

#pragma once

#include "loops/scop/expression.h"

#include <cstdint>

namespace peepx::loops
{

/* What one operation costs, in cycles.  */
struct timing
{
  /* Until its result can be used.  */
  double latency = 1;
  /* How many instructions it takes, as they compete to be issued.  */
  double slots = 1;
  /* For how long it keeps the divider from the next.  */
  double divider = 0;
};

/* An instruction that adds the products of adjacent narrow integers to each
   32-bit lane.  With operands of 4 bytes it is a plain multiply and add.  */
struct dot_product
{
  unsigned operand_bytes = 4;
  bool has_signed_rows = true, has_signed_lanes = true;
};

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

  /* Whether the target has the instruction FORM, for sums of WIDTH lanes.  */
  virtual bool has_dot_product (const dot_product & /* form */,
                                unsigned /* width */) const
  {
    return false;
  }

  /* Whether WIDTH adjacent integers of type NARROW can be loaded as a vector of
     WIDE ones.  */
  virtual bool has_widening_load (const scalar_type & /* wide */,
                                  const scalar_type & /* narrow */,
                                  unsigned /* width */) const
  {
    return false;
  }

  /* Whether some of WIDTH adjacent cells of ELEMENT can be loaded and stored
     at once, without touching the others.  */
  virtual bool has_masked_access (const scalar_type & /* element */,
                                  unsigned /* width */) const
  {
    return false;
  }

  /* Whether ONE is a call that the target has no instruction for.  */
  virtual bool is_library_call (const node &one) const = 0;

  /* The size of the vectors into which the compiler's own vectorizer puts
     ELEMENT, or 0.  */
  virtual unsigned vectorizer_bytes (const scalar_type &element) const = 0;

  /* The cost of operation or call WHAT, one of NODES, on one scalar.  */
  virtual timing scalar_timing (const node &what,
                                const std::vector<node> &nodes) const = 0;

  /* Its cost on one vector of VECTOR_BYTES, if the vectorizer has a way.  An
     operation on integers is done in lanes of LANE_BYTES.  */
  virtual std::optional<timing> vector_timing (const node &what,
                                               const std::vector<node> &nodes,
                                               unsigned vector_bytes,
                                               unsigned lane_bytes) const = 0;

  /* Whether one instruction adds up several TERMs, which is `mult' or `abs' of
     a difference, of integers of LANE_BYTES.  */
  virtual bool sums_narrow_terms (opcode term, unsigned lane_bytes) const = 0;

  /* The data caches of one core, and the cache that cores share.  The last is 0
     on a microcontroller, whose memory is about as fast as a cache.  */
  std::int64_t l1_cache_bytes = 0, l2_cache_bytes = 0, last_cache_bytes = 0;
  /* How many instructions can start in a cycle, and how many can wait for their
     operands while later ones run.  */
  unsigned issue_rate = 1, waiting_instructions = 0;
  /* A product of reals and the sum that uses it are one instruction.  */
  bool fuses_products = false;
  /* Vectors can compute in some of their lanes only, as those of AVX-512 can.
   */
  bool masks_arithmetic = false;
  /* The vectorizer gives up on a loop that needs more tests for overlap.  */
  unsigned most_alias_checks = 0;
  /* The size of a general register.  */
  unsigned word_bytes = 0;
  /* The width of the signed type in which loop bounds are computed.  */
  unsigned index_bits = 0;
  /* The compiler itself unrolls loops into about this many instructions.  */
  int unrolled_insns = 0;
};

} // namespace peepx::loops
