/* std::min and std::max return references, so once inlined they choose between
   addresses, which no subscript can express.  Choosing between the values means
   the same:

     p = a < b ? &a : &b;          x = a < b ? a : b;
     x = *p;

   Each new load is on the edge that chose its pointer, so nothing is read that
   the source does not read.  GCC's phiprop does much the same, but after this
   pass.  */

#include "loops/canonicalize/rewrites.h"
#include "loops/query/loop-tree.h"
#include "loops/query/statements.h"
#include "loops/query/validity.h"

namespace peepx::loops
{

namespace
{

/* The PHI, at a join, through whose result STMT loads a number.  */
gphi *
pointer_phi (gimple *stmt)
{
  if (!gimple_assign_load_p (stmt) || gimple_store_p (stmt)
      || !gimple_vuse (stmt))
    return nullptr;
  tree reference = gimple_assign_rhs1 (stmt);
  if (TREE_CODE (reference) != MEM_REF
      || TREE_CODE (TREE_OPERAND (reference, 0)) != SSA_NAME)
    return nullptr;
  auto *phi
      = dyn_cast<gphi *> (SSA_NAME_DEF_STMT (TREE_OPERAND (reference, 0)));
  if (!phi || gimple_phi_num_args (phi) < 2
      || bb_loop_header_p (gimple_bb (phi)))
    return nullptr;
  for (unsigned i = 0; i < gimple_phi_num_args (phi); i++)
    if (CONSTANT_CLASS_P (gimple_phi_arg_def (phi, i)))
      return nullptr;
  return phi;
}

/* The loads of NEST in the block where their pointer is chosen, earlier ones
   first.  A block with a PHI for memory is passed over: its edges see different
   states.  */
std::vector<gassign *>
phi_loads (loop_p nest)
{
  std::vector<gassign *> result;
  for (basic_block bb : blocks_of (nest, get_loop_body_in_dom_order))
    if (!get_virtual_phi (bb) && !single_pred_p (bb))
      for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
        if (const gphi *phi = pointer_phi (gsi_stmt (gsi));
            phi && gimple_bb (phi) == bb)
          result.push_back (as_a<gassign *> (gsi_stmt (gsi)));
  return result;
}

/* The state of memory as the block of LOAD begins, or null if what LOAD reads
   may have changed since.  */
tree
memory_on_entry (gassign *load)
{
  tree state = gimple_vuse (load);
  while (gimple_bb (SSA_NAME_DEF_STMT (state)) == gimple_bb (load))
    {
      gimple *store = SSA_NAME_DEF_STMT (state);
      if (stmt_may_clobber_ref_p (store, gimple_assign_rhs1 (load)))
        return NULL_TREE;
      state = gimple_vuse (store);
    }
  return state;
}

/* A load that has been split.  */
struct split_load
{
  tree reference;
  tree memory;
  tree value;
};

/* The value of REFERENCE in the state MEMORY, if one of EARLIER has it, as the
   inner call of std::min (std::min (a, b), c) does.  */
tree
known_value (tree reference, tree memory,
             const std::vector<split_load> &earlier)
{
  for (const split_load &each : earlier)
    if (operand_equal_p (each.reference, reference)
        && types_compatible_p (TREE_TYPE (each.value), TREE_TYPE (reference)))
      {
        tree state = memory;
        while (
            state != each.memory && is_gimple_assign (SSA_NAME_DEF_STMT (state))
            && !stmt_may_clobber_ref_p (SSA_NAME_DEF_STMT (state), reference))
          state = gimple_vuse (SSA_NAME_DEF_STMT (state));
        if (state == each.memory)
          return each.value;
      }
  return NULL_TREE;
}

/* What LOAD reads when its block is entered by E, in the state MEMORY.  */
tree
value_on_edge (gassign *load, edge e, tree memory,
               const std::vector<split_load> &earlier)
{
  tree original = gimple_assign_rhs1 (load);
  tree pointer = PHI_ARG_DEF_FROM_EDGE (pointer_phi (load), e);
  tree reference
      = fold_build2 (MEM_REF, TREE_TYPE (original), unshare_expr (pointer),
                     TREE_OPERAND (original, 1));
  if (tree known = known_value (reference, memory, earlier))
    return known;
  tree value = make_ssa_name (TREE_TYPE (gimple_assign_lhs (load)));
  gassign *copy = gimple_build_assign (value, reference);
  gimple_set_vuse (copy, memory);
  gimple_set_location (copy, gimple_location (load));
  gsi_insert_on_edge (e, copy);
  return value;
}

/* Splits the PHI loads of NEST, but leaves the new ones pending on their
   edges.  Appends the pointers that were chosen to POINTERS.  */
void
split_loads_of (loop_p nest, std::vector<tree> &pointers)
{
  std::vector<split_load> done;
  for (gassign *load : phi_loads (nest))
    {
      tree memory = memory_on_entry (load);
      if (!memory)
        continue;
      /* The load becomes a copy of a new PHI, so its users need no change.  */
      tree result = gimple_assign_lhs (load);
      gphi *value = create_phi_node (copy_ssa_name (result), gimple_bb (load));
      for (edge e : gimple_bb (load)->preds)
        add_phi_arg (value, value_on_edge (load, e, memory, done), e,
                     gimple_location (load));
      done.push_back (
          { gimple_assign_rhs1 (load), memory, gimple_phi_result (value) });
      gimple_stmt_iterator position = gsi_for_stmt (load);
      gimple_assign_set_rhs_from_tree (&position, gimple_phi_result (value));
      update_stmt (gsi_stmt (position));
    }
  for (const split_load &each : done)
    pointers.push_back (TREE_OPERAND (each.reference, 0));
}

/* Appends the outermost valid nests inside LOOP that load through PHIs.  */
void
find_nests (loop_p loop, loop_validator &validator, rewrite_log &log,
            std::vector<loop_p> &found)
{
  for (loop_p each : inner_loops (loop))
    if (each->inner && validator.refusal_of (each))
      find_nests (each, validator, log, found);
    else if (each->inner && !phi_loads (each).empty ()
             && log.claim (loop_location (each)))
      found.push_back (each);
}

} // namespace

void
split_phi_loads (rewrite_log &log)
{
  loop_validator validator;
  std::vector<loop_p> nests;
  find_nests (current_loops->tree_root, validator, log, nests);
  if (nests.empty ())
    return;

  /* Inlining leaves pointers that seem to point anywhere.  */
  compute_may_aliases ();
  std::vector<tree> pointers;
  for (loop_p nest : nests)
    split_loads_of (nest, pointers);
  gsi_commit_edge_inserts ();
  /* Later PHIs go first, as each may hold the last use of an earlier one.  */
  std::reverse (pointers.begin (), pointers.end ());
  for (tree pointer : pointers)
    if (!SSA_NAME_IN_FREE_LIST (pointer) && has_zero_uses (pointer))
      {
        gphi_iterator position
            = gsi_for_phi (as_a<gphi *> (SSA_NAME_DEF_STMT (pointer)));
        remove_phi_node (&position, true);
      }
  /* The temporaries that were pointed to can now live in registers.  */
  execute_update_addresses_taken ();
  calculate_dominance_info (CDI_DOMINATORS);
}

} // namespace peepx::loops
