#include "loops/extract/statements/scalars.h"

#include "loops/query/statements.h"

namespace peepx::loops::modelling
{

namespace
{

/* Whether NAME has a use, other than for the debugger, after the region.  With
   AND_ON_ERROR, only one that an error exit leads to as well counts.  */
bool
escapes (const region_graph &graph, tree name, bool and_on_error = false)
{
  imm_use_iterator uses;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_FAST (use, uses, name)
    if (!is_gimple_debug (USE_STMT (use))
        && !graph.contains (gimple_bb (USE_STMT (use)))
        && graph.can_follow_exit (use)
        && (!and_on_error || graph.can_follow_error (use)))
      return true;
  return false;
}

/* The value that STMT merely passes on, or null.  */
tree
copied_value (gimple *stmt)
{
  if (auto *phi = dyn_cast<gphi *> (stmt))
    return gimple_phi_num_args (phi) == 1 ? gimple_phi_arg_def (phi, 0)
                                          : NULL_TREE;
  return gimple_assign_ssa_name_copy_p (stmt) ? gimple_assign_rhs1 (stmt)
                                              : NULL_TREE;
}

bool
is_header_phi (const gimple *phi)
{
  return gimple_bb (phi) == gimple_bb (phi)->loop_father->header;
}

/* Whether PHI starts at a constant and advances by a constant.  Evolving such a
   counter costs no parameter, so it is done even if no subscript asks.  */
bool
is_literal_counter (gphi *phi)
{
  loop_p loop = gimple_bb (phi)->loop_father;
  tree next = PHI_ARG_DEF_FROM_EDGE (phi, loop_latch_edge (loop));
  if (TREE_CODE (PHI_ARG_DEF_FROM_EDGE (phi, loop_preheader_edge (loop)))
          != INTEGER_CST
      || TREE_CODE (next) != SSA_NAME)
    return false;
  const auto *step = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (next));
  return step && gimple_assign_rhs_code (step) == PLUS_EXPR
         && TREE_CODE (gimple_assign_rhs2 (step)) == INTEGER_CST;
}

} // namespace

/* An expression has nodes for iterators and parameters, but none for a
   piecewise symbol or a choice.  */
const polynomial *
scalar_model::counter_value (gphi *phi) const
{
  tree name = gimple_phi_result (phi);
  const evolution *known = m_values.known_evolution (name);
  if (!known || !is_header_phi (phi)
      || TREE_CODE (TREE_TYPE (name)) != INTEGER_TYPE
      || known->value.mentions ([this] (symbol_id id) {
           return m_symbols[id].kind == symbol_kind::piecewise
                  || m_symbols[id].kind == symbol_kind::choice;
         }))
    return nullptr;
  return &known->value;
}

loop_p
scalar_model::loop_left (tree name, loop_p at) const
{
  loop_p home = gimple_bb (SSA_NAME_DEF_STMT (name))->loop_father;
  loop_p common = find_common_loop (home, at);
  return common == home ? nullptr
                        : superloop_at_depth (home, loop_depth (common) + 1);
}

bool
scalar_model::is_stored (const gimple *stmt) const
{
  return std::count (m_stored.begin (), m_stored.end (), stmt) != 0;
}

gphi *
scalar_model::final_holder (tree name, loop_p loop) const
{
  for (gphi *phi : m_stored)
    if (gimple_bb (phi) == loop->header
        && name
               == (m_domains.model_of (loop).is_tested_last
                       ? PHI_ARG_DEF_FROM_EDGE (phi, loop_latch_edge (loop))
                       : gimple_phi_result (phi)))
      return phi;
  return nullptr;
}

/* Notes that VALUE is used in the loop AT.  */
void
scalar_model::need (tree value, loop_p at)
{
  if (m_graph.is_defined_inside (value))
    m_worklist.emplace_back (value, at);
}

/* Notes NAME, which may be null, if it is used after the region.  */
bool
scalar_model::add_live_out (tree name)
{
  if (!name || TREE_CODE (name) != SSA_NAME || virtual_operand_p (name)
      || !escapes (m_graph, name))
    return true;
  gimple *definition = SSA_NAME_DEF_STMT (name);
  if (is_simd_marker (definition) || SSA_NAME_OCCURS_IN_ABNORMAL_PHI (name)
      || escapes (m_graph, name, true))
    {
      refuse (is_simd_marker (definition) ? cause::simd_loop
                                          : cause::unusual_control,
              definition);
      return false;
    }
  m_live_outs.push_back (name);
  need (name, m_graph.parent ());
  return true;
}

/* Notes what BB does that can be seen from outside: stores, live-outs and
   errno; and the tests on data that decide them.  */
bool
scalar_model::add_roots (basic_block bb)
{
  for (auto gsi = gsi_start_phis (bb); !gsi_end_p (gsi); gsi_next (&gsi))
    {
      if (!add_live_out (gimple_phi_result (gsi.phi ())))
        return false;
      if (is_header_phi (gsi.phi ()) && is_literal_counter (gsi.phi ()))
        m_values.evolve (gimple_phi_result (gsi.phi ()), bb->loop_father);
    }

  for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
    {
      gimple *stmt = gsi_stmt (gsi);
      if (is_ignorable (stmt))
        continue;
      if (!add_live_out (gimple_get_lhs (stmt)))
        return false;
      if (is_simd_marker (stmt) && escapes (m_graph, gimple_call_arg (stmt, 0)))
        {
          refuse (cause::simd_loop, stmt);
          return false;
        }
      /* An affine test has gone into the domains.  Only one that adds to a
         guard is computed by the new code.  */
      if (auto *test = dyn_cast<gcond *> (stmt))
        {
          if (m_domains.runs (EDGE_SUCC (bb, 0)).guard
              != m_domains.runs (bb).guard)
            for (tree side : { gimple_cond_lhs (test), gimple_cond_rhs (test) })
              need (side, bb->loop_father);
        }
      else if (gimple_store_p (stmt))
        {
          if (!is_gimple_assign (stmt))
            refuse (cause::unsupported_operation, stmt);
          if (!is_gimple_assign (stmt)
              || !m_memory.add (as_a<gassign *> (stmt)))
            return false;
          need (gimple_assign_rhs1 (stmt), bb->loop_father);
        }
      else if (gimple_vdef (stmt) && !is_square (stmt))
        {
          m_errno_calls.push_back (as_a<gcall *> (stmt));
          need (gimple_call_lhs (stmt), bb->loop_father);
        }
      /* Which counters are plain must be settled before any is followed.  */
      else if (gimple_assign_load_p (stmt))
        m_values.addresses ().address_of (gimple_assign_rhs1 (stmt), stmt);
    }
  return true;
}

/* Notes what the value of NAME, as seen from AT, is made from.  */
bool
scalar_model::follow (tree name, loop_p at)
{
  gimple *stmt = SSA_NAME_DEF_STMT (name);
  loop_p home = gimple_bb (stmt)->loop_father;
  auto *phi = dyn_cast<gphi *> (stmt);
  if ((phi && counter_value (phi) && !loop_left (name, at))
      || !m_followed.insert (SSA_NAME_VERSION (name)).second
      || is_simd_marker (stmt))
    return true;
  if (!is_scalar_type (TREE_TYPE (name)))
    {
      refuse (cause::unsupported_operation, stmt);
      return false;
    }

  if (edge only = phi ? m_graph.only_live_edge (gimple_bb (phi)) : nullptr)
    {
      need (PHI_ARG_DEF_FROM_EDGE (phi, only),
            find_common_loop (home, only->src->loop_father));
      return true;
    }
  if (phi)
    {
      if (!copied_value (phi) && !m_domains.is_chosen_by_data (gimple_bb (phi)))
        m_stored.push_back (phi);
      for (edge e : gimple_bb (phi)->preds)
        need (PHI_ARG_DEF_FROM_EDGE (phi, e),
              find_common_loop (home, e->src->loop_father));
      return true;
    }
  if (gimple_assign_load_p (stmt))
    return m_memory.add (as_a<gassign *> (stmt));
  ssa_op_iter operands;
  tree operand = NULL_TREE;
  FOR_EACH_SSA_TREE_OPERAND (operand, stmt, operands, SSA_OP_USE)
    need (operand, home);
  return true;
}

/* Marks what is live, as dead code elimination does.  What is never reached,
   such as the arithmetic of addresses, is not part of any statement.  */
bool
scalar_model::find_needs ()
{
  for (basic_block bb : m_graph.blocks ())
    if (!add_roots (bb))
      return false;
  for (size_t i = 0; i < m_worklist.size (); i++)
    if (!follow (m_worklist[i].first, m_worklist[i].second))
      return false;
  return true;
}

/* The stored PHI whose cell has held VALUE, which is used in AT.  */
gphi *
scalar_model::holder (tree value, loop_p at) const
{
  if (!m_graph.is_defined_inside (value))
    return nullptr;
  gimple *stmt = SSA_NAME_DEF_STMT (value);
  if (loop_p left = loop_left (value, at))
    return final_holder (value, left);
  if (tree source = copied_value (stmt))
    return holder (source, at);
  return is_stored (stmt) ? as_a<gphi *> (stmt) : nullptr;
}

/* Lets the families of A and B share a cell, unless they meet in a block.  */
void
scalar_model::unite (gphi *a, gphi *b)
{
  auto family_of = [this] (const gphi *phi) {
    return m_families[std::find (m_stored.begin (), m_stored.end (), phi)
                      - m_stored.begin ()];
  };
  const unsigned kept = std::min (family_of (a), family_of (b));
  const unsigned lost = std::max (family_of (a), family_of (b));
  std::set<int> blocks;
  for (size_t i = 0; i < m_stored.size (); i++)
    if ((m_families[i] == kept || m_families[i] == lost)
        && !blocks.insert (gimple_bb (m_stored[i])->index).second)
      return;
  std::replace (m_families.begin (), m_families.end (), lost, kept);
}

/* How many loops there are whose iterations PHI carries nothing across.  */
unsigned
scalar_model::private_depth (const gphi *phi) const
{
  return m_graph.depth (gimple_bb (phi)->loop_father)
         - (is_header_phi (phi) ? 1 : 0);
}

/* Unites each PHI with those that feed it.  A family's temporary has a
   dimension for each loop across which none of its members carries a value, so
   those loops are free of dependences on it.  */
void
scalar_model::form_temporaries ()
{
  m_families.resize (m_stored.size ());
  std::iota (m_families.begin (), m_families.end (), 0);
  for (gphi *phi : m_stored)
    for (edge e : gimple_bb (phi)->preds)
      {
        const site place = m_domains.site_of (phi, e);
        gphi *source = holder (PHI_ARG_DEF_FROM_EDGE (phi, e), place.loop);
        /* What starts from a value of an outer loop need not flow back.  */
        const bool is_start
            = is_header_phi (phi) && place.loop != gimple_bb (phi)->loop_father;
        if (source
            && (!is_start || private_depth (source) == private_depth (phi)))
          unite (phi, source);
      }

  for (unsigned first = 0; first < m_stored.size (); first++)
    if (m_families[first] == first)
      {
        unsigned rank = UINT_MAX;
        for (size_t i = first; i < m_stored.size (); i++)
          if (m_families[i] == first)
            rank = std::min (rank, private_depth (m_stored[i]));
        tree name = gimple_phi_result (m_stored[first]);
        for (unsigned part = 0; part < part_count (TREE_TYPE (name)); part++)
          m_cells[{ first, part }]
              = m_model.add_temporary (m_context, part_type (TREE_TYPE (name)),
                                       rank, source_name (name));
      }
}

const cell &
scalar_model::cell_of (const gphi *phi, unsigned part) const
{
  const auto found = std::find (m_stored.begin (), m_stored.end (), phi);
  return m_cells.at ({ m_families.at (found - m_stored.begin ()), part });
}

} // namespace peepx::loops::modelling
