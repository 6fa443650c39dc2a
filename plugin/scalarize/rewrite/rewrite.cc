/* Replaces each operation by its pieces, in the order of the plan.

   The name of a vector that has been split is defined anew, as its pieces
   put together.  That serves whatever still wants it whole, debug
   statements included, and is swept away with the dead lanes if nothing
   does:

     v = a + b;               v0 = a0 + b0;  v1 = a1 + b1;
                              v = {v0, v1};
     f (v);          =>       f (v);
     x = v[0];                x = v0;

   So no statement that stays has to be touched.  */

#include "scalarize/rewrite/rewrite.h"

#include "scalarize/rewrite/lower.h"
#include "scalarize/rewrite/order.h"

namespace peepx::scalarize
{

namespace
{

class rewriter
{
public:
  explicit rewriter (function *fn) : m_function (fn) {}
  void run (const plan &steps);

private:
  void split_parameters (const plan &steps);
  void split_after_whole (const step &each);
  void start_phi (const step &each);
  void finish_phi (gphi *whole, form f, const std::vector<gphi *> &parts);
  void replace (const step &each);
  void redefine (const step &each, pieces parts);
  void sweep ();

  /* A PHI whose pieces exist, but have no arguments yet.  */
  struct open_phi
  {
    gphi *whole;
    form split_into;
    std::vector<gphi *> parts;
  };

  function *m_function;
  lane_builder m_out;
  value_table m_values{ m_out };
  std::vector<open_phi> m_open_phis;
};

/* After a PHI means after all PHIs and labels of its block.  */
void
insert_after (gimple *stmt, gimple_seq statements)
{
  bool is_phi = is_a<gphi *> (stmt);
  gimple_stmt_iterator at
      = is_phi ? gsi_after_labels (gimple_bb (stmt)) : gsi_for_stmt (stmt);
  if (is_phi)
    gsi_insert_seq_before (&at, statements, GSI_SAME_STMT);
  else
    gsi_insert_seq_after (&at, statements, GSI_SAME_STMT);
}

/* The location of STMT.  A PHI has none as a rule, and borrows that of the code
   that follows it.  */
location_t
location_for (gimple *stmt)
{
  if (LOCATION_LOCUS (gimple_location (stmt)) != UNKNOWN_LOCATION)
    return gimple_location (stmt);
  for (gimple_stmt_iterator at = is_a<gphi *> (stmt)
                                     ? gsi_after_labels (gimple_bb (stmt))
                                     : gsi_for_stmt (stmt);
       !gsi_end_p (at); gsi_next (&at))
    if (gimple *next = gsi_stmt (at);
        !is_gimple_debug (next) && gimple_has_location (next))
      return gimple_location (next);
  return DECL_SOURCE_LOCATION (cfun->decl);
}

/* Parameters arrive whole, and are taken apart on the way into the
   function.  */
void
rewriter::split_parameters (const plan &steps)
{
  m_out.set_location (DECL_SOURCE_LOCATION (m_function->decl));
  for (const auto &[name, f] : steps.parameters_needed)
    m_values.prepare (name, f);
  if (gimple_seq statements = m_out.take ())
    gsi_insert_seq_on_edge_immediate (
        single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (m_function)), statements);
}

/* Takes apart the result of a statement that stays.  Where nothing may follow
   that, each use does.  */
void
rewriter::split_after_whole (const step &each)
{
  gimple *stmt = each.op.stmt;
  if (is_a<gphi *> (stmt) ? bb_has_abnormal_pred (gimple_bb (stmt))
                          : stmt_ends_bb_p (stmt))
    return;
  for (form f : each.result_needed_in)
    m_values.prepare (each.op.result, f);
  insert_after (stmt, m_out.take ());
}

/* Emits the forms that the uses of the result need, and last the new definition
   of its name.  */
void
rewriter::redefine (const step &each, pieces parts)
{
  tree name = each.op.result;
  tree value = parts[0];
  if (is_vector (name))
    {
      m_values.define (name, *each.split_into, std::move (parts));
      for (form f : each.result_needed_in)
        m_values.prepare (name, f);
      value = m_values.gather (name);
    }
  m_out.add (gimple_build_assign (name, value));
}

/* The arguments come later, since some are defined further on in the loop.
   Until then each PHI refers to itself, which tells the simplifier nothing.  */
void
rewriter::start_phi (const step &each)
{
  auto *whole = as_a<gphi *> (each.op.stmt);
  layout shape = layout_of_value (each.op.result);
  open_phi open{ whole, *each.split_into, {} };
  pieces parts;
  for (unsigned i = 0; i < shape.count_in (open.split_into); i++)
    {
      parts.push_back (make_ssa_name (shape.type_in (open.split_into)));
      gphi *part = create_phi_node (parts.back (), gimple_bb (whole));
      for (edge incoming : gimple_bb (whole)->preds)
        add_phi_arg (part, parts.back (), incoming, UNKNOWN_LOCATION);
      open.parts.push_back (part);
      bitmap_set_bit (m_out.defined_names (), SSA_NAME_VERSION (parts.back ()));
    }
  gimple_phi_set_result (whole, make_ssa_name (shape.vector));
  redefine (each, parts);
  insert_after (whole, m_out.take ());
  m_open_phis.push_back (std::move (open));
}

/* An argument that is not yet in form F is converted on its edge.  */
void
rewriter::finish_phi (gphi *whole, form f, const std::vector<gphi *> &parts)
{
  for (unsigned i = 0; i < gimple_phi_num_args (whole); i++)
    {
      edge incoming = gimple_phi_arg_edge (whole, i);
      location_t location = gimple_phi_arg_location (whole, i);
      m_out.set_location (LOCATION_LOCUS (location) != UNKNOWN_LOCATION
                              ? location
                              : location_for (whole));
      pieces arguments = m_values.get (gimple_phi_arg_def (whole, i), f);
      for (unsigned j = 0; j < parts.size (); j++)
        add_phi_arg (parts[j], arguments[j], incoming, location);
      if (gimple_seq statements = m_out.take ())
        gsi_insert_seq_on_edge (incoming, statements);
    }
  gphi_iterator at = gsi_for_phi (whole);
  remove_phi_node (&at, true);
}

/* A condition stays, since it ends its block; only what it tests is new.  */
void
rewriter::replace (const step &each)
{
  gimple *stmt = each.op.stmt;
  pieces parts = lower (m_out, m_values, each.op, *each.split_into);
  gimple_stmt_iterator at = gsi_for_stmt (stmt);
  if (auto *condition = dyn_cast<gcond *> (stmt))
    {
      gsi_insert_seq_before (&at, m_out.take (), GSI_SAME_STMT);
      gimple_cond_set_condition (condition, NE_EXPR, parts[0],
                                 boolean_false_node);
      update_stmt (condition);
      return;
    }

  if (each.op.result)
    {
      /* The old statement gives up its name, so that removing it leaves the
         uses alone.  */
      gimple_set_lhs (stmt, make_ssa_name (TREE_TYPE (each.op.result)));
      redefine (each, std::move (parts));
    }
  gsi_insert_seq_before (&at, m_out.take (), GSI_SAME_STMT);
  unlink_stmt_vdef (stmt);
  gsi_remove (&at, true);
  release_defs (stmt);
}

/* Removes what was emitted but leads to nothing, including lanes that only go
   round a loop.  */
void
rewriter::sweep ()
{
  auto_bitmap dead;
  bitmap_copy (dead, m_out.defined_names ());
  auto is_needed = [&] (tree name) {
    gimple *definition = SSA_NAME_DEF_STMT (name);
    if (gimple_has_side_effects (definition)
        || stmt_unremovable_because_of_non_call_eh_p (m_function, definition))
      return true;
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST (use, uses, name)
      {
        gimple *user = USE_STMT (use);
        tree result = is_a<gphi *> (user) ? gimple_phi_result (user)
                                          : gimple_get_lhs (user);
        bool is_emitted = result && TREE_CODE (result) == SSA_NAME
                          && bitmap_bit_p (dead, SSA_NAME_VERSION (result));
        if (!is_emitted && !is_gimple_debug (user))
          return true;
      }
    return false;
  };

  /* Marks from what the rest of the function reads.  Counting uses would
     keep a lane that feeds only itself round a loop.  */
  pieces live;
  unsigned version;
  bitmap_iterator versions;
  EXECUTE_IF_SET_IN_BITMAP (dead, 0, version, versions)
    if (is_needed (ssa_name (version)))
      live.push_back (ssa_name (version));
  while (!live.empty ())
    {
      tree name = live.back ();
      live.pop_back ();
      if (TREE_CODE (name) != SSA_NAME
          || !bitmap_clear_bit (dead, SSA_NAME_VERSION (name)))
        continue;
      ssa_op_iter operands;
      use_operand_p use;
      FOR_EACH_PHI_OR_STMT_USE (use, SSA_NAME_DEF_STMT (name), operands,
                                SSA_OP_USE)
        live.push_back (USE_FROM_PTR (use));
    }
  bitmap_and_compl_into (m_out.defined_names (), dead);
  release_defs_bitset (dead);
}

void
rewriter::run (const plan &steps)
{
  split_parameters (steps);
  for (const step &each : steps.steps)
    {
      m_out.set_location (location_for (each.op.stmt));
      if (!each.split_into)
        split_after_whole (each);
      else if (each.op.kind == operation_kind::phi)
        start_phi (each);
      else
        replace (each);
    }
  for (const open_phi &open : m_open_phis)
    finish_phi (open.whole, open.split_into, open.parts);
  gsi_commit_edge_inserts ();
  sweep ();

  order_statements (m_function, m_out.defined_names ());
}

} // namespace

void
rewrite (function *fn, const plan &steps)
{
  calculate_dominance_info (CDI_DOMINATORS);
  rewriter (fn).run (steps);
  mark_virtual_operands_for_renaming (fn);
}

} // namespace peepx::scalarize
