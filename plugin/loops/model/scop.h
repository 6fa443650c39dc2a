/* The polyhedral model of one static control part: all that scheduling and
   code generation need, with no reference to the SSA names of the nest.

     for (i = 0; i < n; i++)            S0[i, j]:    A2[i][j] = 0
       for (j = 0; j < n; j++) {        S1[i, j, k]: A2[i][j] = A2[i][j]
         float sum = 0;                                + A0[i][k] * A1[k][j]
         for (k = 0; k < n; k++)
           sum += a[i*n + k] * b[k*n + j];
         c[i*n + j] = sum;
       }

   The model is exact once the run-time check has passed.  Then an array that
   is written overlaps no other, its distinct subscripts name distinct cells,
   and every parameter and iterator is at most scop::magnitude in size.

   Members marked "set by the check" are null until the check has been emitted.
   From then on they are GIMPLE values that dominate the new code.  */

#pragma once

#include "loops/isl.h"

namespace peepx::loops
{

/* An integer that is fixed while the nest runs.  */
struct parameter
{
  /* Names it in isl spaces, which need not list all parameters, nor in this
     order.  Ids are unique by name and have no user pointer.  */
  isl::id id;
  /* Of type ssizetype; set by the check.  */
  tree value = NULL_TREE;
};

/* The distance between neighbours along one dimension of an array.  */
struct stride
{
  /* In elements, if known at compile time.  */
  std::optional<HOST_WIDE_INT> elements;
  /* In bytes, of type sizetype, perhaps negative; set by the check.  */
  tree bytes = NULL_TREE;
};

enum class storage
{
  /* A cell lies at base + the sum of subscript * stride, in wrapping
     arithmetic.  Subscripts may be negative.  */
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
  /* What the source calls it, for remarks.  */
  std::string name;
  storage kind = storage::memory;
  /* An integer, real or pointer type; complex cells are split into their
     parts.  A temporary may also be boolean or complex.  */
  tree element_type = NULL_TREE;
  /* The number of subscripts, 0 for a single cell.  */
  unsigned rank = 0;
  bool is_written = false;

  /* The rest is for memory alone.  Outermost first; the last stride is 1
     element unless no access moves along a row.  */
  std::vector<stride> strides;
  /* The type for the offset operand of a MEM_REF.  */
  tree alias_pointer_type = NULL_TREE;
  /* What every cell is aligned to, in bits: less than the type's if packed.  */
  unsigned alignment = 0;
  /* The address of cell [0]...[0], which need not exist; set by the check.  */
  tree base = NULL_TREE;
};

struct access
{
  /* Index into scop::arrays.  */
  unsigned array = 0;
  /* S[iterators] -> A[subscripts].  May hold integer divisions, as a[i / 2]
     does.  */
  isl::multi_aff subscripts;
  /* The cell may not exist unless the statement's guard holds.  Other reads
     are safe at every point of the domain.  */
  bool is_guarded = false;
};

enum class node_kind
{
  /* VALUE: a constant, or a GIMPLE value defined before the nest.  */
  invariant,
  /* Iterator INDEX of the statement, converted to TYPE.  */
  iterator,
  /* scop::parameters[INDEX], converted to TYPE.  */
  parameter,
  /* statement::reads[INDEX].  */
  read,
  /* CODE on one to three OPERANDS, as in a GIMPLE assignment.  Comparisons
     have a boolean type.  COND_EXPR selects by a boolean first operand, and
     both its arms are safe to evaluate.  REALPART_EXPR, IMAGPART_EXPR and
     VIEW_CONVERT_EXPR are unary operations here.  */
  operation,
  /* FUNCTION on OPERANDS.  VALUE is its declaration, or null if it is an
     internal function.  It is const, but for errno where node::sets_errno.  */
  call
};

/* One value in a statement's expression graph.  */
struct node
{
  node_kind kind = node_kind::invariant;
  tree type = NULL_TREE;
  tree value = NULL_TREE;
  unsigned index = 0;
  tree_code code = ERROR_MARK;
  combined_fn function = CFN_LAST;
  /* The call must stay a scalar call to VALUE.  Its order is free.  */
  bool sets_errno = false;
  /* If not 0, the source makes all calls with this number as one, whichever
     statements hold them.  It bears only on speed.  */
  unsigned call_number = 0;
  /* Indices of earlier nodes.  */
  std::vector<unsigned> operands;
};

/* "if (GUARD) WRITE = VALUE" at each point of DOMAIN.  All reads come before
   the write.  */
struct statement
{
  /* Its isl tuple: "S0", by index.  */
  isl::id id;
  /* One dimension for each enclosing loop, outermost first.  Where a counter
     steps by 1 or -1, the iterator is that counter.  */
  isl::set domain;
  /* The enclosing loops, as indices into scop::loops.  */
  std::vector<unsigned> loops;
  access write;
  /* No two are the same.  */
  std::vector<access> reads;
  /* Operands come before their users, and every node is used.  */
  std::vector<node> nodes;
  /* The node that is stored.  */
  unsigned value = 0;
  /* A boolean node, for a store under a condition on data.  Nodes up to this
     one are always safe; later ones may be evaluated only where it holds.  */
  std::optional<unsigned> guard;
  location_t location = UNKNOWN_LOCATION;
};

/* A loop of the source.  */
struct source_loop
{
  /* Its iterator runs from high to low.  */
  bool counts_down = false;
  /* The author wrote `omp simd', `ivdep' or `do concurrent' on it.  The model
     is exact without that promise.  */
  bool is_declared_independent = false;
};

struct scop
{
  /* Holds every isl object below.  Each stage sets its own budget.  */
  const isl::context *isl = nullptr;
  std::vector<parameter> parameters;
  std::vector<array> arrays;
  std::vector<source_loop> loops;
  /* In the order of the source.  */
  std::vector<statement> statements;
  /* The order of the source: sequences and one-dimensional bands.  */
  isl::schedule original_order;
  /* What is known of the parameters once the check has passed.  Its space
     lists them all, in order, as do the domains and subscripts.  */
  isl::set context;
  /* 2^31 where pointers have 64 bits, 2^24 where they have 32.  */
  HOST_WIDE_INT magnitude = 0;
  /* The nest already runs on the threads of an OpenMP team.  */
  bool is_in_parallel_region = false;
  location_t location = UNKNOWN_LOCATION;
};

/* The instances of STATEMENT, mapped to the cells that ACCESS names.  */
inline isl::map
access_relation (const statement &statement, const access &access)
{
  return isl_map_intersect_domain (
      isl_map_from_multi_aff (access.subscripts.copy ()),
      statement.domain.copy ());
}

/* Writes the arrays, domains, accesses and order of SCOP to FILE.  */
void dump_scop (FILE *file, const scop &scop);

} // namespace peepx::loops
