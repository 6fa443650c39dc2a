/* Two pointers that are swapped in memory, as those of two members or two
   vectors are.

     for (t...) {
       ... this->u[i] ...                 this->u is u0 + (t % 2) * (v0 - u0)
       x = this->u, y = this->v;
       this->u = y, this->v = x;
     }

   u0 and v0, the first values, are hoisted.  The stores stay statements of the
   model, so the pointers end as the source leaves them.  */

#include "loops/extract/idioms/two-buffers.h"
#include "loops/query/statements.h"

namespace peepx::loops::modelling
{

namespace
{

/* A store of a pointer that has been loaded.  */
struct pointer_move
{
  gassign *load;
  gassign *store;
};

/* Those that LOOP itself makes on every trip, in order.  */
std::vector<pointer_move>
pointer_moves (const std::vector<basic_block> &blocks, loop_p loop)
{
  std::vector<pointer_move> moves;
  for (basic_block bb : blocks)
    if (bb->loop_father == loop
        && dominated_by_p (CDI_DOMINATORS, loop->latch, bb))
      for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
        if (auto *store = dyn_cast<gassign *> (gsi_stmt (gsi));
            store && gimple_store_p (store))
          if (tree value = gimple_assign_rhs1 (store);
              TREE_CODE (value) == SSA_NAME
              && POINTER_TYPE_P (TREE_TYPE (value)))
            if (gimple *load = SSA_NAME_DEF_STMT (value);
                gimple_assign_load_p (load)
                && flow_bb_inside_loop_p (loop, gimple_bb (load)))
              moves.push_back ({ as_a<gassign *> (load), store });
  return moves;
}

/* A load from one of two cells that LOOP swaps.  It reads NEAR, the first value
   of one, on trips of the same parity as TRIPS_ON, and else FAR.  */
struct swapped_load
{
  loop_p loop;
  polynomial near, far;
  int trips_on;
};

class swapped_members : public two_buffers
{
public:
  using two_buffers::two_buffers;
  std::optional<evolution> value_of (tree name) override;

private:
  std::optional<swapped_load> find_swap (gassign *load);
  std::optional<evolution> evolve_swapped_load (gassign *load);
  std::optional<evolution> evolve_swapped_size (gassign *stmt);
};

std::optional<evolution>
swapped_members::value_of (tree name)
{
  gassign *stmt = assignment_of (name);
  if (!stmt)
    return std::nullopt;
  return gimple_assign_load_p (stmt) ? evolve_swapped_load (stmt)
                                     : evolve_swapped_size (stmt);
}

/* What LOAD reads, if that is one of two pointers in memory that an outermost
   loop swaps.  A swap is two moves with crossed addresses, both loads coming
   before the first store.  A load after the swap is a trip ahead.  */
std::optional<swapped_load>
swapped_members::find_swap (gassign *load)
{
  if (m_graph.depth (m_graph.loop_of (load)) == 0)
    return std::nullopt;
  loop_p loop = superloop_at_depth (m_graph.loop_of (load),
                                    loop_depth (m_graph.parent ()) + 1);
  if (!m_domains.model_of (loop).body)
    return std::nullopt;
  auto cell = [this] (gassign *stmt) -> std::optional<polynomial> {
    const auto place = m_addresses.address_of (gimple_store_p (stmt)
                                                   ? gimple_assign_lhs (stmt)
                                                   : gimple_assign_rhs1 (stmt),
                                               stmt);
    if (!place || m_symbols.varies (place->bytes))
      return std::nullopt;
    return place->bytes;
  };

  const std::vector<pointer_move> moves
      = pointer_moves (m_graph.blocks (), loop);
  const auto wanted = moves.empty () ? std::nullopt : cell (load);
  for (auto a = moves.begin (); wanted && a != moves.end (); ++a)
    for (auto b = a + 1; b != moves.end (); ++b)
      {
        const auto near = cell (a->load), far = cell (b->load);
        if (!near || !far || near == far || !(near == cell (b->store))
            || !(far == cell (a->store)) || !(wanted == near || wanted == far)
            || gimple_uid (b->load) > gimple_uid (a->store))
          continue;
        const auto first
            = m_invariants.first_value (a->load, { b->store, a->store });
        const auto second
            = m_invariants.first_value (b->load, { a->store, b->store });
        if (!first || !second)
          return std::nullopt;
        const bool is_far = wanted == far;
        const bool is_after
            = gimple_uid (load) > gimple_uid (is_far ? a->store : b->store);
        return swapped_load{ loop, *first, *second, is_far != is_after };
      }
  return std::nullopt;
}

/* The pointers themselves may serve as addresses, but not in a bound.  */
std::optional<evolution>
swapped_members::evolve_swapped_load (gassign *load)
{
  const int64_t unit = spacing_unit (gimple_assign_lhs (load));
  const auto swap
      = m_domains.is_complete && unit > 0 ? find_swap (load) : std::nullopt;
  if (!swap)
    return std::nullopt;
  return either (swap->near, swap->far, unit,
                 parity_of (swap->loop, swap->trips_on));
}

/* The value of STMT, if it subtracts two swapped pointers as the size () of a
   vector does.  That is assumed to give the same on even and on odd trips.  */
std::optional<evolution>
swapped_members::evolve_swapped_size (gassign *stmt)
{
  if (gimple_assign_rhs_code (stmt) != POINTER_DIFF_EXPR)
    return std::nullopt;
  auto swap_of = [&] (tree pointer) -> std::optional<swapped_load> {
    if (!m_graph.is_defined_inside (pointer) || spacing_unit (pointer) <= 0
        || !gimple_assign_load_p (SSA_NAME_DEF_STMT (pointer)))
      return std::nullopt;
    auto swap = find_swap (as_a<gassign *> (SSA_NAME_DEF_STMT (pointer)));
    if (!swap || !flow_bb_inside_loop_p (swap->loop, gimple_bb (stmt)))
      return std::nullopt;
    if (swap->trips_on != 0)
      std::swap (swap->near, swap->far);
    return swap;
  };
  tree last = gimple_assign_rhs1 (stmt);
  const auto end = swap_of (last);
  const auto start = end ? swap_of (gimple_assign_rhs2 (stmt)) : std::nullopt;
  if (!start)
    return std::nullopt;

  const int64_t unit
      = std::max<int64_t> (int_size_in_bytes (TREE_TYPE (TREE_TYPE (last))), 1);
  const polynomial even
      = m_symbols.derived_parameter (end->near - start->near, unit);
  const polynomial odd
      = m_symbols.derived_parameter (end->far - start->far, unit);
  m_assumptions.assume_zero (even - odd);
  m_invariants.note_bound_on_first_value ();
  /* The sizes of both vectors get one name.  */
  const bool is_first
      = even.terms ().begin ()->first < odd.terms ().begin ()->first;
  return evolution{ (is_first ? even : odd) * unit, true };
}

} // namespace

std::unique_ptr<idiom>
make_swapped_members (const idiom_environment &around)
{
  return std::make_unique<swapped_members> (around);
}

} // namespace peepx::loops::modelling
