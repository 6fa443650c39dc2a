/* The polyhedral model of one static control part, or SCoP: all that
   scheduling needs to know of a region.

     for (i = 0; i < n; i++)            S0[i, j]:    A2[i][j] = 0
       for (j = 0; j < n; j++) {        S1[i, j, k]: A2[i][j] = A2[i][j]
         float sum = 0;                                + A0[i][k] * A1[k][j]
         for (k = 0; k < n; k++)
           sum += a[i*n + k] * b[k*n + j];
         c[i*n + j] = sum;
       }

   Each statement has a domain, with a point for each time that it runs, and
   affine functions from those points to the cells that it touches.

   A SCoP is a value.  This folder includes isl and the standard library alone,
   and text.h writes a SCoP out and reads it back, so that a schedule can be
   tested without a compiler.  The trees that stand behind its types, values
   and arrays are in a table of their own: see scop-trees.h.

   The model is exact once the run-time check has passed.  Then an array that
   is written overlaps no other, its distinct subscripts name distinct cells,
   and every parameter and iterator is at most assumptions::magnitude in
   size.  */

#pragma once

#include "loops/scop/expression.h"
#include "loops/scop/isl.h"

#include <cstdint>

namespace peepx::loops
{

enum class storage
{
  /* A cell lies at the array's base + the sum of subscript * stride, in
     wrapping arithmetic.  Subscripts may be negative.  */
  memory,
  /* A scalar of the source, dead after the nest, for which the generator finds
     room.  It is shown fully expanded: the subscripts of every access are the
     first RANK iterators of its statement, and no value flows between
     iterations of those loops.  In the original order one scalar is enough.  */
  temporary
};

struct array
{
  /* Its isl tuple: "A0" in memory, "T1" for a temporary, by index.  */
  isl::id id;
  /* What the source calls it, as one word; may be empty.  */
  std::string name;
  storage kind = storage::memory;
  /* In memory an integer, real or pointer type: complex cells are split into
     their parts.  A temporary may also be boolean or complex.  */
  type_ref element;
  /* The number of subscripts, 0 for a single cell.  */
  unsigned rank = 0;
  /* For memory, the elements between neighbours along each dimension,
     outermost first, where the compiler knows that.  The last is 1 unless no
     access moves along a row.  */
  std::vector<std::optional<std::int64_t>> strides;
};

struct access
{
  /* Index into scop::arrays.  */
  unsigned array = 0;
  /* S[iterators] -> A[subscripts].  May hold integer divisions, as a[i / 2]
     does.  */
  isl::multi_aff subscripts;
  /* A read whose cell may not exist unless the statement's guard holds.  Other
     reads are safe at every point of the domain.  */
  bool is_guarded = false;
};

/* At each point of DOMAIN: do the READS and compute VALUE, then store it to
   each of WRITES and, if GUARD holds, to each of MAY_WRITES.

     b[i] = a[i];                  reads a[i], writes b[i]
     if (a[i] > 0) b[i] = a[i];    reads a[i], may write b[i]

   After a write the cell's old value is dead.  After a may-write it is not.  */
struct statement
{
  /* Its isl tuple: "S0", by index.  */
  isl::id id;
  /* One dimension for each enclosing loop, outermost first.  Where a counter
     steps by 1 or -1, the iterator is that counter.  */
  isl::set domain;
  /* The enclosing loops, as indices into scop::loops.  */
  std::vector<unsigned> loops;
  /* No two are the same.  */
  std::vector<access> reads;
  /* There is at least one store, of either kind.  */
  std::vector<access> writes, may_writes;
  /* Operands come before their users, and every node is used.  */
  std::vector<node> nodes;
  /* The node that is stored.  */
  unsigned value = 0;
  /* A boolean node, if and only if there are may-writes.  Nodes up to this one
     are always safe; later ones may be evaluated only where it holds.  */
  std::optional<unsigned> guard;
  /* Of the source; 0 if unknown.  */
  unsigned line = 0;
};

/* A loop of the source.  */
struct source_loop
{
  /* Its iterator runs from high to low.  */
  bool counts_down = false;
  /* The author wrote `omp simd', `ivdep' or `do concurrent' on it.  The model
     is exact without that promise.  */
  bool is_declared_independent = false;
  /* Its body branches on its counter.  The domains say the same without a test,
     so this bears only on the price of the source.  */
  bool tests_counter = false;
};

/* What the run-time check confirms, as far as the model's terms can say it.  */
struct assumptions
{
  /* What is known of the parameters.  Its space lists them all, in order, as
     do the domains and subscripts.  */
  isl::set context;
  /* 2^31 where pointers have 64 bits, 2^24 where they have 32.  */
  std::int64_t magnitude = 0;
  /* Arrays whose subscripts are tested to stay within their rows.  */
  std::vector<unsigned> within_rows;
  /* Pairs of arrays that are tested for overlap.  The compiler has shown of
     the other pairs that they do not overlap, or neither is written.  */
  std::vector<std::pair<unsigned, unsigned>> disjoint;
};

/* What the language and the user's flags promise of the code.  */
struct semantics
{
  /* Sums of reals may be reordered, as under -fassociative-math.  */
  bool may_reassociate = false;
  /* A complex product whose parts are both NaN is done again, as ISO C asks, to
     recover an infinity.  */
  bool recovers_infinities = false;
  /* The program may change the rounding mode, as under -frounding-math.  */
  bool has_dynamic_rounding = false;
  /* The nest already runs on the threads of an OpenMP team.  */
  bool is_in_parallel_region = false;
};

struct scop
{
  /* Holds every isl object below.  Each stage sets its own budget.  */
  const isl::context *isl = nullptr;
  /* The integers that are fixed while the nest runs, such as its sizes.  Ids
     are unique by name, and have no user pointer.  */
  std::vector<isl::id> parameters;
  std::vector<type_ref> types;
  /* How the compiler prints each, on one line.  Only people read that.  */
  std::vector<std::string> constants, invariants, functions;
  std::vector<array> arrays;
  std::vector<source_loop> loops;
  /* In the order of the source, so those of one loop are adjacent.  With
     statement::loops that gives the order of all instances.  */
  std::vector<statement> statements;
  assumptions assumed;
  semantics rules;
  /* Where the first loop starts; 0 if unknown.  */
  unsigned line = 0;
};

} // namespace peepx::loops
