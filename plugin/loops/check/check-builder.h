/* Turns preconditions into tests.  Values are computed as they are first
   needed, so a call with tiny sizes fails the first test having loaded and
   computed nothing but those sizes.  */

#pragma once

#include "loops/check/check.h"

namespace peepx::loops::modelling
{

/* The least and the greatest of some values, as computed at run time.  */
struct interval
{
  integer least;
  integer greatest;
};

/* LENGTH bytes from START, both of type sizetype.  */
struct byte_range
{
  tree start;
  tree length;
};

class check_builder
{
public:
  check_builder (modelled_region &region, test_sequence &tests)
      : m_region (region), m_facts (region.facts), m_tests (tests),
        m_lookup ([this] (const isl::id &name) {
          return parameter (symbol_named (name));
        })
  {
  }

  /* Adds all the tests, and gives the region's trees their values.  */
  void run (const isl::set &worthwhile);

private:
  /* values.cc: these compute each value once, with any tests that it needs.  */
  tree available (tree value);
  tree value_of (symbol_id id);
  void walk (unsigned index);
  tree replay (gassign *stmt);
  integer parameter (symbol_id id);
  symbol_id symbol_named (const isl::id &name) const;
  integer evaluate (const polynomial &value);
  tree wrapped (const polynomial &value);
  tree as_pointer (const polynomial &address);

  /* sizes.cc.  */
  void require_sizes (const isl::set &worthwhile);

  /* check.cc.  */
  isl::ast_build builder_for (isl_space *space) const;
  tree is_in (const isl::set &set);
  void require (const isl::set &allowed, const requirement &why);
  isl::set where_known (const isl::set &set) const;
  interval exact_bounds (const isl::set &values);
  std::optional<interval> bounds_by_limits (const isl::set &values);
  interval bounds (const isl::set &values);
  void require (const assumption &assumed);
  void require_assumptions (size_t count);
  void describe (const footprint &touched, array_trees &result);

  /* overlap.cc.  */
  bool fits_in_stride (const scaled_range &outer, const scaled_range &inner);
  void require_distinct_cells (unsigned index);
  integer span (const scaled_range &dimension);
  const byte_range &range_of (unsigned footprint);
  tree are_interleaved (const footprint &a, const footprint &b, tree distance);
  void require_disjoint (unsigned a, unsigned b);

  modelled_region &m_region;
  const preconditions &m_facts;
  test_sequence &m_tests;
  const test_sequence::lookup m_lookup;
  /* By SSA version.  */
  std::map<unsigned, tree> m_replayed;
  std::map<symbol_id, tree> m_table_symbols, m_opaque;
  std::map<symbol_id, integer> m_parameters;
  std::map<unsigned, byte_range> m_ranges;
  std::vector<std::pair<isl::set, interval>> m_bounds;
  /* Null until the sizes have been tested.  Then the set in which the
     parameters lie, and a convex one round it, which is cheaper to work with.
   */
  isl::set m_worthwhile, m_known;
  /* How many of the assumptions have been tested so far.  */
  size_t m_assumptions_required = 0;
};

} // namespace peepx::loops::modelling
