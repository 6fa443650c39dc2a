/* Lanes are emitted one operation at a time, so that all lanes of all vectors
   are live together.  Here a statement waits until something needs it, which
   finishes one lane before it starts the next:

     a0 = p[0]; a1 = p[1];               a0 = p[0]; b0 = q[0];
     b0 = q[0]; b1 = q[1];      as       c0 = a0 + b0;
     c0 = a0 + b0;                       a1 = p[1]; b1 = q[1];
     c1 = a1 + b1;                       c1 = a1 + b1;  */

#include "scalarize/rewrite/order.h"

#include "scalarize/model/layout.h"
#include "support/options.h"

namespace peepx::scalarize
{

namespace
{

const tuning registers{
  "scalarize-registers", 12, 0, 1024,
  "reorder lanes where more integers, or twice as many floats, are live"
};

/* With more loads than this waiting, a store does not ask which it clobbers. */
constexpr size_t max_alias_queries = 256;

/* A list scheduler for one block, whose aim is few live values.  The
   statements that were there before keep their order; each pulls in front
   of itself the new ones that it needs.  */
class block_order
{
public:
  block_order (basic_block block, const_bitmap movable);
  void apply ();

private:
  /* INPUTS and USERS are the statements of this block that it shares a name
     with, as indices.  */
  struct node
  {
    gimple *stmt;
    bool movable;
    bool placed = false;
    std::vector<unsigned> inputs = {};
    std::vector<unsigned> users = {};
  };

  bool is_crowded () const;
  void place_fixed (unsigned index);
  void place_clobbered_loads (unsigned store);
  void place_all_waiting ();
  void demand (unsigned index);
  void demand_inputs (unsigned index);
  void demand_inputs_of_stores (unsigned first);
  void place (unsigned index);
  bool is_ready (unsigned index) const;
  bool frees_a_register (unsigned index) const;
  void release_debug_statements ();

  basic_block m_block;
  std::vector<node> m_nodes;
  /* The nodes before this have been reached, and may be placed.  */
  unsigned m_reached = 0;
  std::vector<unsigned> m_waiting;
  std::vector<unsigned> m_waiting_loads;
  std::deque<unsigned> m_waiting_debug;
  /* For each name, its uses that are outside the block or not yet placed.  */
  std::unordered_map<tree, unsigned> m_uses_left;
  std::vector<gimple *> m_order;
};

pieces
names_used_by (gimple *stmt)
{
  pieces names;
  ssa_op_iter operands;
  tree name;
  FOR_EACH_SSA_TREE_OPERAND (name, stmt, operands, SSA_OP_USE)
    names.push_back (name);
  return names;
}

/* A vector that arrives whole is best taken apart at once, to free its
   registers.  */
bool
is_movable (gimple *stmt, const_bitmap movable)
{
  tree lhs = is_gimple_assign (stmt) ? gimple_assign_lhs (stmt) : NULL_TREE;
  return lhs && TREE_CODE (lhs) == SSA_NAME
         && bitmap_bit_p (movable, SSA_NAME_VERSION (lhs))
         && gimple_assign_rhs_code (stmt) != BIT_FIELD_REF
         && !stmt_could_throw_p (cfun, stmt);
}

block_order::block_order (basic_block block, const_bitmap movable)
    : m_block (block)
{
  std::unordered_map<gimple *, unsigned> index_of;
  for (gimple_stmt_iterator at = gsi_start_bb (block); !gsi_end_p (at);
       gsi_next (&at))
    {
      unsigned index = m_nodes.size ();
      gimple *stmt = gsi_stmt (at);
      m_nodes.push_back ({ stmt, is_movable (stmt, movable) });
      for (tree name : names_used_by (stmt))
        {
          if (!m_uses_left.count (name))
            m_uses_left[name] = num_imm_uses (name);
          auto input = index_of.find (SSA_NAME_DEF_STMT (name));
          if (input == index_of.end ())
            continue;
          m_nodes[index].inputs.push_back (input->second);
          m_nodes[input->second].users.push_back (index);
        }
      index_of[stmt] = index;
    }
}

/* Whether the block, as it stands, holds more values than there are registers.
 */
bool
block_order::is_crowded () const
{
  std::unordered_set<tree> live;
  std::array<long, 2> integers_and_floats = {};
  auto count_of = [&] (tree name) -> long & {
    return integers_and_floats[FLOAT_TYPE_P (TREE_TYPE (name))];
  };
  for (auto each = m_nodes.rbegin (); each != m_nodes.rend (); ++each)
    {
      if (is_gimple_debug (each->stmt))
        continue;
      if (tree lhs = gimple_get_lhs (each->stmt); live.erase (lhs))
        count_of (lhs)--;
      for (tree name : names_used_by (each->stmt))
        count_of (name) += live.insert (name).second;
      if (integers_and_floats[0] > registers.get ()
          || integers_and_floats[1] > 2 * registers.get ())
        return true;
    }
  return false;
}

bool
block_order::is_ready (unsigned index) const
{
  const std::vector<unsigned> &inputs = m_nodes[index].inputs;
  return std::all_of (inputs.begin (), inputs.end (),
                      [&] (unsigned input) { return m_nodes[input].placed; });
}

/* Whether statement INDEX is the last to read one of its operands.  */
bool
block_order::frees_a_register (unsigned index) const
{
  pieces names = names_used_by (m_nodes[index].stmt);
  return std::any_of (names.begin (), names.end (), [&] (tree name) {
    return m_uses_left.at (name)
           == std::count (names.begin (), names.end (), name);
  });
}

/* Also places what this makes ready, as far as that takes no more registers. */
void
block_order::place (unsigned index)
{
  std::vector<unsigned> work = { index };
  while (!work.empty ())
    {
      node &next = m_nodes[work.back ()];
      work.pop_back ();
      if (std::exchange (next.placed, true))
        continue;
      m_order.push_back (next.stmt);
      for (tree name : names_used_by (next.stmt))
        m_uses_left[name]--;
      for (unsigned user : next.users)
        if (user < m_reached && m_nodes[user].movable && is_ready (user)
            && frees_a_register (user))
          work.push_back (user);
    }
}

/* Places statement INDEX, after all that it needs.  A chain can be as long
   as the block, so this keeps its own stack.  */
void
block_order::demand (unsigned index)
{
  std::vector<unsigned> stack = { index };
  while (!stack.empty ())
    {
      const node &top = m_nodes[stack.back ()];
      auto missing = std::find_if (
          top.inputs.begin (), top.inputs.end (),
          [&] (unsigned input) { return !m_nodes[input].placed; });
      if (missing != top.inputs.end ())
        stack.push_back (*missing);
      else
        {
          place (stack.back ());
          stack.pop_back ();
        }
    }
}

void
block_order::demand_inputs (unsigned index)
{
  for (unsigned input : m_nodes[index].inputs)
    if (input < m_reached)
      demand (input);
}

/* Computes what is stored by the run of stores that starts at FIRST.  */
void
block_order::demand_inputs_of_stores (unsigned first)
{
  for (unsigned next = first; next < m_nodes.size (); next++)
    if (gimple_store_p (m_nodes[next].stmt))
      demand_inputs (next);
    else if (!is_gimple_debug (m_nodes[next].stmt))
      return;
}

/* The ends of the chains go first, and pull the rest with them.  */
void
block_order::place_all_waiting ()
{
  auto feeds_waiting = [&] (unsigned user) {
    return user < m_reached && m_nodes[user].movable;
  };
  for (unsigned index : std::exchange (m_waiting, {}))
    if (const node &each = m_nodes[index];
        std::none_of (each.users.begin (), each.users.end (), feeds_waiting))
      demand (index);
}

/* A waiting load must not sink below a STORE that may overwrite its memory.  */
void
block_order::place_clobbered_loads (unsigned store)
{
  auto is_placed = [&] (unsigned load) { return m_nodes[load].placed; };
  m_waiting_loads.erase (std::remove_if (m_waiting_loads.begin (),
                                         m_waiting_loads.end (), is_placed),
                         m_waiting_loads.end ());
  /* A store may give memory a new type, so types do not tell it from an earlier
   * load.  */
  constexpr bool by_types = false;
  bool is_first = true;
  for (unsigned load : m_waiting_loads)
    {
      if (is_placed (load)
          || (m_waiting_loads.size () <= max_alias_queries
              && !stmt_may_clobber_ref_p (
                  m_nodes[store].stmt, gimple_assign_rhs1 (m_nodes[load].stmt),
                  by_types)))
        continue;
      /* Better to hold the values of the stores that follow than all the loads
         that they are computed from.  */
      if (std::exchange (is_first, false))
        demand_inputs_of_stores (store);
      demand (load);
    }
}

/* Debug statements keep their order and demand nothing, so that -g does not
   change the code.  */
void
block_order::release_debug_statements ()
{
  for (; !m_waiting_debug.empty () && is_ready (m_waiting_debug.front ());
       m_waiting_debug.pop_front ())
    m_order.push_back (m_nodes[m_waiting_debug.front ()].stmt);
}

void
block_order::place_fixed (unsigned index)
{
  gimple *stmt = m_nodes[index].stmt;
  demand_inputs (index);
  /* A call may change the rounding mode, look at the exception flags, or not
     return, and it is better to keep one result across it than two inputs.  */
  if (!is_gimple_assign (stmt) || gimple_has_volatile_ops (stmt)
      || stmt_could_throw_p (cfun, stmt))
    place_all_waiting ();
  else if (gimple_vdef (stmt))
    place_clobbered_loads (index);
  release_debug_statements ();
  place (index);
}

void
block_order::apply ()
{
  auto can_move = [] (const node &each) { return each.movable; };
  if (std::none_of (m_nodes.begin (), m_nodes.end (), can_move)
      || !is_crowded ())
    return;
  for (; m_reached < m_nodes.size (); m_reached++)
    {
      const node &next = m_nodes[m_reached];
      if (is_gimple_debug (next.stmt))
        m_waiting_debug.push_back (m_reached);
      else if (!next.movable)
        place_fixed (m_reached);
      else
        {
          m_waiting.push_back (m_reached);
          if (gimple_assign_load_p (next.stmt))
            m_waiting_loads.push_back (m_reached);
        }
    }
  place_all_waiting ();
  release_debug_statements ();

  /* Moving a statement by an iterator would rewrite its debug uses.  */
  gimple_seq ordered = nullptr;
  for (gimple *stmt : m_order)
    {
      stmt->next = nullptr;
      stmt->prev = stmt;
      gimple_seq_add_stmt_without_update (&ordered, stmt);
    }
  set_bb_seq (m_block, ordered);
}

} // namespace

void
order_statements (function *fn, const_bitmap movable)
{
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    block_order (block, movable).apply ();
}

} // namespace peepx::scalarize
