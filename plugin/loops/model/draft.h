/* Statements of the model while they are still being put together.  */

#pragma once

#include "loops/model/analysis.h"
#include "loops/model/scop.h"

namespace peepx::loops::modelling
{

/* A cell of an array, as a function of the iterators of some site.  */
struct cell
{
  unsigned array = 0;
  std::vector<isl::pw_aff> subscripts;
  /* See access::is_guarded.  */
  bool is_guarded = false;

  /* Whether the subscripts are plainly the same.  */
  bool is_same (const cell &other) const;
  /* The same cell, seen from a site inside DEPTH loops.  */
  cell at_depth (unsigned depth) const;
};

/* Whether, in one iteration of the outermost DEPTH loops, A at some point of
   A_DOMAIN may be B at some point of B_DOMAIN.  */
bool may_coincide (const cell &a, const isl::set &a_domain, const cell &b,
                   const isl::set &b_domain, unsigned depth);

/* The iterations of the outermost DEPTH loops that hold a point of DOMAIN.  */
isl::set outer_iterations (const isl::set &domain, unsigned depth);

/* Like `statement', but a parameter node's index is a symbol_id.  */
struct draft
{
  site where;
  cell write;
  std::vector<cell> reads = {};
  std::vector<node> nodes = {};
  unsigned value = 0;
  std::optional<unsigned> guard = std::nullopt;
  location_t location = UNKNOWN_LOCATION;

  bool reads_array (unsigned array) const;
  /* The cell whose value is stored as it is, if there is one.  */
  const cell *copied_cell () const;
};

/* The arrays and statements of a region, the latter in order.  */
struct draft_model
{
  std::vector<array> arrays;
  std::vector<draft> statements;
  std::vector<live_out> live_outs;

  /* The cell of a new temporary, as seen from its own RANK loops.  */
  cell add_temporary (const analysis &nest, tree type, unsigned rank,
                      const std::string &name);
};

/* The type of one part of a value of TYPE, and how many parts it has.  */
inline tree
part_type (tree type)
{
  return TREE_CODE (type) == COMPLEX_TYPE ? TREE_TYPE (type) : type;
}

inline unsigned
part_count (tree type)
{
  return TREE_CODE (type) == COMPLEX_TYPE ? 2 : 1;
}

/* Whether the model can hold a value of TYPE.  */
bool is_scalar_type (tree type);

/* What the source calls the object that VALUE is or points to; may be empty. */
std::string source_name (tree value);

} // namespace peepx::loops::modelling
