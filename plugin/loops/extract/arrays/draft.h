/* Statements of the model while they are still being put together.

   A draft differs from a statement of the SCoP in what makes it easy to change:
   it holds GCC's trees, its subscripts may have several pieces, and its isl
   objects have no names.  */

#pragma once

#include "loops/extract/context/context.h"
#include "loops/scop-trees.h"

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
  /* From the points of DOMAIN to the subscripts.  */
  isl::map over (const isl::set &domain) const;
  /* The same cell, seen from a site inside DEPTH loops.  */
  cell at_depth (unsigned depth) const;
};

/* Whether, in one iteration of the outermost DEPTH loops, A at some point of
   A_DOMAIN may be B at some point of B_DOMAIN.  */
bool may_coincide (const cell &a, const isl::set &a_domain, const cell &b,
                   const isl::set &b_domain, unsigned depth);

/* The iterations of the outermost DEPTH loops that hold a point of DOMAIN.  */
isl::set outer_iterations (const isl::set &domain, unsigned depth);

/* Like `node', but it holds its trees, and a parameter's index is a
   symbol_id.  */
struct draft_node
{
  node_kind kind = node_kind::invariant;
  tree type = NULL_TREE;
  /* A constant, an invariant, or the declaration of a call's FUNCTION; that is
     null for an internal function.  */
  tree value = NULL_TREE;
  unsigned index = 0;
  tree_code code = ERROR_MARK;
  combined_fn function = CFN_LAST;
  bool sets_errno = false;
  unsigned call_number = 0;
  std::vector<unsigned> operands;
};

/* An `array' and its `array_trees' in one.  */
struct draft_array
{
  std::string name;
  storage kind = storage::memory;
  tree element_type = NULL_TREE;
  unsigned rank = 0;
  std::vector<std::optional<int64_t>> strides;
  tree alias_pointer_type = NULL_TREE;
  unsigned alignment = 0;
};

/* Like `statement'.  WRITE is a may-write if there is a guard.  */
struct draft
{
  site where;
  cell write;
  std::vector<cell> reads = {};
  std::vector<draft_node> nodes = {};
  unsigned value = 0;
  std::optional<unsigned> guard = std::nullopt;
  location_t location = UNKNOWN_LOCATION;

  bool reads_array (unsigned array) const;
  /* The cell whose value is stored as it is, if there is one.  */
  const cell *copied_cell () const;
  bool sets_errno () const;
  /* Makes one read of those that have become the same, and drops any that no
     node uses.  */
  void merge_reads ();
};

/* The arrays and statements of a region, the latter in order.  */
struct draft_model
{
  std::vector<draft_array> arrays;
  std::vector<draft> statements;
  std::vector<live_out> live_outs;

  /* The cell of a new temporary, as seen from its own RANK loops.  */
  cell add_temporary (const context &shared, tree type, unsigned rank,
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
