/* What the model takes for granted, as data for the run-time check.  Extraction
   fills it in and check/ reads it; neither needs the other's classes.

   Each kind of precondition buys the model one simplification:

     symbols        parameters are small, so new arithmetic cannot overflow
     hoists         a size that is loaded in the nest is a parameter
     assumptions    counters and subscripts do not wrap
     row_tables     a[i][j] is affine although a[i] is loaded
     footprints     distinct subscripts name distinct cells
     disjoint       distinct arrays do too  */

#pragma once

#include "support/gcc.h"

#include "loops/scop/isl.h"
#include "loops/extract/context/polynomial.h"

namespace peepx::loops::modelling
{

enum class symbol_kind
{
  /* The iterator of LOOP.  */
  iterator,
  /* FUNCTION of the iterators of LOOP and those around it: a minimum, a
     quotient or the like, which isl can hold and a polynomial cannot.  */
  piecewise,
  /* 1 if branches on data in LOOP have led along the edge TAKEN, and else 0. */
  choice,
  /* An integer that does not change in the region.  */
  parameter,
  /* An address that does not change in the region.  */
  pointer
};

struct symbol
{
  symbol_kind kind = symbol_kind::parameter;
  loop_p loop = nullptr;
  /* A parameter may have one too, of other parameters.  */
  isl::pw_aff function;
  edge taken = nullptr;
  /* An SSA name, which may have to be hoisted, or the address of an object.
     If null, a parameter is DEFINITION / DIVISOR, with nothing left over.  */
  tree value = NULL_TREE;
  polynomial definition;
  int64_t divisor = 1;
  /* Or it is DEFINITION / STEP, rounded up, where STEP must be positive.  */
  std::optional<polynomial> step;
  /* Or it is the origin or the pitch of this row table.  */
  std::optional<unsigned> table;
  /* A parameter's name in isl, and the range that the check confirms.  */
  isl::id id;
  int64_t least = 0;
  int64_t greatest = 0;
};

/* A statement of the region that the check runs ahead of time.  */
struct hoist
{
  gassign *statement = nullptr;
  /* If it can trap: parameters for which the source is sure to run it too... */
  isl::set runs_when;
  /* ...given that this many assumptions hold...  */
  size_t assumptions_needed = 0;
  /* ...and that this hoisted load from the same object was safe.  */
  tree same_object_load = NULL_TREE;
};

/* FACTOR times some member of VALUES, a set of one dimension.  */
struct scaled_range
{
  polynomial factor;
  isl::set values;
};

/* The parameters lie outside EXCLUDED; or the address NOT_NULL is not null; or,
   without either, the sum of TERMS lies between LEAST and GREATEST.  */
struct assumption
{
  isl::set excluded;
  std::optional<polynomial> not_null = std::nullopt;
  std::vector<scaled_range> terms = {};
  int64_t least = 0;
  int64_t greatest = 0;
};

/* The memory that an array of the model, or a hoisted load, touches.  */
struct footprint
{
  polynomial base;
  int64_t element_size = 0;
  /* The stride in elements and the subscripts of each dimension.  */
  std::vector<scaled_range> dimensions = {};
  /* Distinct subscripts must name distinct cells.  */
  bool needs_distinct_cells = false;
  /* BASE must be a multiple of this.  */
  unsigned alignment = 1;
  /* Index into scop::arrays.  */
  std::optional<unsigned> array = std::nullopt;
};

/* For each x of ROWS, the pointer at START + x * ENTRY_SIZE is
   ORIGIN + x * PITCH * UNIT.  The source reads those entries by LOADS.  */
struct row_table
{
  polynomial start;
  int64_t entry_size = 0;
  isl::set rows;
  symbol_id origin = 0;
  symbol_id pitch = 0;
  int64_t unit = 0;
  std::vector<gassign *> loads;
};

/* A value that is used after the region, and the rank-0 array of the model in
   which the new code leaves it.  */
struct live_out
{
  tree name;
  unsigned array;
};

struct preconditions
{
  std::vector<symbol> symbols;
  /* By the version of the SSA name that is defined.  */
  std::map<unsigned, hoist> hoists;
  /* For each invariant name of the region, the hoisted one that equals it.  */
  std::map<unsigned, tree> representatives;
  std::vector<assumption> assumptions;
  std::vector<row_table> row_tables;
  std::vector<footprint> footprints;
  /* Footprints that must not overlap.  */
  std::set<std::pair<unsigned, unsigned>> disjoint;
  /* The ranges of all parameters.  */
  isl::set ranges;
  /* The parameters that isl has been told of.  */
  std::set<symbol_id> affine_parameters;
};

} // namespace peepx::loops::modelling
