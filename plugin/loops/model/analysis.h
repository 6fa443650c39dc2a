/* When each block of a region runs, and how its integers and pointers evolve.

   GCC's scalar evolution gives up where this pass must not: at a bound that is
   loaded inside the nest, and at unsigned or narrow arithmetic that might wrap.
   Here a load from a fixed address is a parameter, and what might wrap is
   assumed not to.  Both leave a precondition for the run-time check.

   The members are defined in the files named below.  One that returns nothing
   has left the reason in failure ().  */

#pragma once

#include "loops/detect/region.h"
#include "loops/model/preconditions.h"

namespace peepx::loops::modelling
{

/* A branch on data, and the way it went.  */
struct outcome
{
  gcond *test;
  bool is_true;

  bool operator== (const outcome &other) const
  {
    return test == other.test && is_true == other.is_true;
  }
};

/* Holds when all the outcomes of any one alternative do; always, if empty.  */
using data_guard = std::vector<std::vector<outcome>>;

/* A block or edge runs at the points of DOMAIN where GUARD holds.  DOMAIN has
   a dimension for each loop of the region around it.  */
struct execution
{
  isl::set domain;
  data_guard guard = {};
};

/* A place in the region at which a statement of the model can stand.  */
struct site
{
  /* Rises along the source text.  */
  unsigned order = 0;
  loop_p loop = nullptr;
  /* All that dominates this block has run.  */
  basic_block block = nullptr;
  execution runs;
};

/* An integer or pointer is congruent to VALUE, modulo the size of its type.  */
struct evolution
{
  polynomial value;
  /* It is equal to VALUE.  */
  bool is_exact = false;
};

struct loop_model
{
  symbol_id iterator = 0;
  polynomial start;
  /* 1 or -1.  */
  int direction = 1;
  /* The iterator when the loop is left, provided that is not before START.  */
  std::optional<polynomial> last;
  edge exit = nullptr;
  /* Nothing happens between the exit test and the next iteration.  */
  bool is_tested_last = false;
  execution entry;
  /* The points that pass the exit test; null until that has been modelled.  */
  isl::set body;
  /* The points at which this loop and all around it have just begun.  */
  isl::set first;
  /* The order of a site just after the loop.  */
  unsigned order_after = 0;
};

/* Where a memory reference lies.  */
struct address
{
  /* Holds one pointer symbol.  */
  polynomial bytes;
  /* The offset of the member array that is indexed, if any.  */
  std::optional<int64_t> member;
  /* The constant sizes, in bytes, of the rows that the types speak of.  */
  std::set<int64_t> row_sizes;
};

/* A load that a parameter or pointer depends on.  */
struct hoisted_load
{
  gassign *statement;
  polynomial address;
  /* Stores to ADDRESS that the model has allowed for.  */
  std::set<const gimple *> known_stores = {};
};

class analysis
{
public:
  /* The branches in DATA_TESTS count as branches on data even if they are
     affine.  Where model_control needs more of that, it adds them and fails. */
  analysis (const region &region, const isl::context &isl,
            std::set<const gimple *> &data_tests);

  /* control.cc.  */

  /* Finds when each block runs.  All else needs this to have succeeded.  */
  bool model_control ();
  /* In an order in which loops are contiguous and edges lead forward.  */
  const std::vector<basic_block> &blocks () const { return m_blocks; }
  bool contains (const_basic_block bb) const;
  /* Whether BB is assumed never to run, and so is not among the blocks.  */
  bool is_left_out (basic_block bb) const { return m_left_out.count (bb) != 0; }
  /* The only edge into BB that may be taken, if another is left out.  */
  edge way_round (basic_block bb) const;
  bool is_defined_inside (tree value) const;
  const loop_model &model_of (const class loop *loop) const;
  /* How many loops of the region are LOOP or lie around it.  */
  unsigned depth (const class loop *loop) const;
  const execution &runs (basic_block bb) const;
  const execution &runs (edge e) const;
  /* A PHI stands at the start of its block.  Each site has a twin, at the next
     order, for the imaginary part of a complex value.  */
  site site_of (gimple *stmt) const;
  /* Where PHI takes its argument for the edge E.  */
  site site_of (gphi *phi, edge e) const;
  site site_after (loop_p loop) const;
  site final_site () const;
  /* Assumes that the boolean FLAG, which must not vary, is set if USER runs. */
  bool assume_set (tree flag, gimple *user);

  /* evolution.cc.  */

  /* VALUE as seen from the loop AT.  */
  std::optional<evolution> evolve (tree value, loop_p at);
  /* The evolution of NAME, if a bound or subscript has needed it.  */
  const evolution *known_evolution (tree name) const;

  /* swaps.cc.  */

  /* The pointers whose buffers are reached from those they are swapped with. */
  const std::set<symbol_id> &swapped_pointers () const { return m_swapped; }

  /* addresses.cc.  */

  std::optional<address> address_of (tree reference, gimple *user);

  /* invariants.cc.  */

  const std::vector<hoisted_load> &hoisted_loads () const { return m_loads; }
  /* Makes sure that no hoisted statement traps because one of the statements
     in OVERWRITERS, which may store to hoisted loads, has not run yet.  */
  bool
  secure_hoists (const std::vector<std::pair<gimple *, gimple *>> &overwriters);

  /* affine.cc.  */

  const symbol &operator[] (symbol_id id) const { return m_facts.symbols[id]; }
  bool varies (symbol_id id) const { return (*this)[id].loop != nullptr; }
  bool varies (const polynomial &value) const;
  /* VALUE as a function of DIMENSIONS iterators.  */
  std::optional<isl::pw_aff> affine (const polynomial &value,
                                     unsigned dimensions, gimple *user);
  /* The values of FUNCTION over DOMAIN.  */
  static isl::set image (const isl::pw_aff &function, const isl::set &domain);
  /* Assumes that there is no point in POINTS.  */
  void exclude (const isl::set &points);
  isl::set universe (unsigned dimensions) const;
  static int64_t magnitude ();

  preconditions &facts () { return m_facts; }
  const region &scope () const { return m_region; }
  isl_ctx *ctx () const { return m_isl.get (); }
  const refusal &failure () const { return m_failure; }
  std::nullopt_t fail (cause why, gimple *stmt);

private:
  /* DIFFERENCE CODE 0.  */
  struct comparison
  {
    polynomial difference;
    tree_code code;
  };

  /* A value that must fit its type in a loop whose domain is not known yet.  */
  struct pending_fit
  {
    polynomial value;
    tree type;
    gimple *user;
  };

  /* A load from one of two cells that LOOP swaps.  It reads NEAR, the first
     value of one, on trips of the same parity as TRIPS_ON, and else FAR.  */
  struct swapped_load
  {
    loop_p loop;
    polynomial near, far;
    int trips_on;
  };

  /* control.cc.  */
  bool order_blocks (loop_p loop, basic_block first);
  void number_sites ();
  bool model_block (basic_block bb);
  bool always_leads_to (basic_block above, basic_block bb) const;
  std::optional<execution> join (basic_block bb);
  void demote_tests (basic_block above, basic_block bb);
  bool model_branch (gcond *test);
  bool assume_not_taken (edge e);
  isl::set domain_of (basic_block bb) const;

  /* conditions.cc.  */
  std::optional<comparison> compare (tree_code code, tree left, tree right,
                                     gimple *user);
  std::optional<isl::set> where (const comparison &test, gimple *user);
  std::optional<isl::set> where (tree_code code, tree left, tree right,
                                 gimple *user);
  bool may_be_negative (tree value, gimple *user);
  std::optional<isl::set> where_in_range (tree_code code, tree value,
                                          tree bound, gimple *user);
  std::optional<isl::set> where_set (tree flag, gimple *user);

  /* induction.cc.  */
  bool model_loop (loop_p loop);
  void choose_iterator (loop_p loop, loop_model &model);
  std::optional<isl::set> model_exit (loop_p loop, const isl::set &all);
  std::optional<isl::set> model_simple_exit (loop_p loop, const isl::set &all,
                                             comparison test);
  std::optional<evolution> evolve_counter (gphi *phi);
  std::optional<evolution> advance (gphi *phi);
  std::optional<evolution> distance (tree value, gphi *phi, loop_p at);
  std::optional<evolution> distance_through (gassign *stmt, gphi *phi);
  std::optional<evolution> seen_from (evolution inside, loop_p defined_in,
                                      loop_p at, gimple *definition);

  /* evolution.cc.  */
  std::optional<evolution> evolve_name (tree name);
  std::optional<evolution> evolve_outside (tree name);
  std::optional<evolution> evolve_assignment (gassign *stmt);
  std::optional<evolution> evolve_arithmetic (gassign *stmt);
  std::optional<evolution> evolve_conversion (gassign *stmt);
  std::optional<evolution> evolve_piecewise (gassign *stmt);
  std::optional<evolution> evolve_merge (gphi *phi);
  std::optional<isl::set> entered_by (gphi *phi, edge e);
  std::optional<evolution> evolve_addend (tree value, gimple *user);
  std::optional<polynomial> exact (tree value, gimple *user);
  loop_p loop_of (const gimple *stmt) const;

  /* invariants.cc.  */
  std::optional<evolution> evolve_invariant (tree name);
  tree representative (tree value);
  tree find_twin (gassign *stmt, const std::optional<polynomial> &address);
  bool plan_hoist (gassign *stmt);
  tree find_witness (gassign *load) const;
  bool assume_same_lower_bounds (gassign *stmt, const polynomial &difference);
  polynomial with_usual_span (const polynomial &bytes, tree type);

  /* addresses.cc.  */
  std::optional<polynomial> subscript_bytes (tree reference, gimple *user);

  /* swaps.cc.  */
  std::optional<polynomial> parity_of (loop_p loop, int trips_on);
  std::optional<evolution> either (const polynomial &near,
                                   const polynomial &far, int64_t unit,
                                   const std::optional<polynomial> &is_far);
  std::optional<evolution> evolve_swapped (gphi *phi);
  std::optional<evolution> evolve_alternating (gphi *phi);
  std::optional<evolution> evolve_toggled (tree name);
  std::optional<swapped_load> find_swap (gassign *load);
  std::optional<evolution> evolve_swapped_load (gassign *load);
  std::optional<evolution> evolve_swapped_size (gassign *stmt);
  std::optional<polynomial> first_value (gassign *load, gassign *store,
                                         gassign *other_store);

  /* row-tables.cc.  */
  std::optional<evolution> evolve_row_pointer (gassign *load);
  std::optional<unsigned> row_table_at (gassign *load, const polynomial &bytes);
  bool involves_row_table (const polynomial &value) const;

  /* affine.cc.  */
  symbol_id add_symbol (symbol fresh);
  polynomial symbol_for (tree value);
  polynomial derived_parameter (const polynomial &definition, int64_t divisor);
  polynomial piecewise_symbol (const isl::pw_aff &function, loop_p loop);
  loop_p innermost_loop (const polynomial &value) const;
  bool assume_fits (const polynomial &value, tree type, const isl::set &domain,
                    gimple *user);
  bool assume_product_fits (const polynomial &value, tree type,
                            const isl::set &domain, gimple *user);

  const region &m_region;
  const isl::context &m_isl;
  std::set<const gimple *> &m_data_tests;
  preconditions m_facts;
  refusal m_failure{ cause::not_affine };

  std::vector<basic_block> m_blocks;
  std::set<int> m_block_indices;
  std::set<basic_block> m_left_out;
  std::map<int, execution> m_block_runs;
  std::map<std::pair<int, int>, execution> m_edge_runs;
  std::map<int, loop_model> m_loops;
  /* The order of the first PHI argument on an edge, by its ends.  */
  std::map<std::pair<int, int>, unsigned> m_edge_orders;
  unsigned m_final_order = 0;
  bool m_has_modelled_control = false;

  /* By SSA version.  */
  std::map<unsigned, evolution> m_evolutions;
  std::set<unsigned> m_in_progress;
  unsigned m_outside_depth = 0;
  /* Bounds the searches that may visit a statement more than once.  */
  long m_search_steps_left = 20000;
  /* A name that fails may succeed once more is modelled, so it is tried again
     on each path to it.  */
  long m_failures_left = 100000;
  std::vector<pending_fit> m_pending;
  /* How many assumptions there were when the latest test was begun.  */
  size_t m_settled_assumptions = 0;
  /* Names, in the order they were hoisted.  */
  std::vector<tree> m_hoisted;
  std::vector<hoisted_load> m_loads;
  std::set<symbol_id> m_swapped;
  /* The constant distances between swapped buffers.  */
  std::set<int64_t> m_buffer_sizes;
  /* Loads that are hoisted for the first of their values alone.  */
  std::set<tree> m_swapped_loads;
  /* Whether a bound may rest on those.  */
  bool m_has_swapped_size = false;
};

} // namespace peepx::loops::modelling
