#include "loops/detect/block-calls.h"

namespace peepx::loops
{

namespace
{

/* The kind of number that POINTER, or one that it was made from, is declared to
   point to; or null.  */
tree
pointed_cell (tree pointer)
{
  tree cell
      = TYPE_MAIN_VARIANT (strip_array_types (TREE_TYPE (TREE_TYPE (pointer))));
  if (SCALAR_FLOAT_TYPE_P (cell) || TREE_CODE (cell) == INTEGER_TYPE)
    return cell;
  if (TREE_CODE (pointer) != SSA_NAME)
    return NULL_TREE;
  auto *origin = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (pointer));
  if (!origin || gimple_assign_load_p (origin)
      || !POINTER_TYPE_P (TREE_TYPE (gimple_assign_rhs1 (origin))))
    return NULL_TREE;
  return pointed_cell (gimple_assign_rhs1 (origin));
}

/* Whether a load and a store of a CELL copy every bit; x87 registers do not. */
bool
moves_all_bits (tree cell)
{
  if (SCALAR_FLOAT_TYPE_P (cell)
      && targetm.c.excess_precision (EXCESS_PRECISION_TYPE_IMPLICIT)
             == FLT_EVAL_METHOD_PROMOTE_TO_LONG_DOUBLE)
    return false;
  return int_size_in_bytes (cell) <= 8 && type_has_mode_precision_p (cell)
         && !DECIMAL_FLOAT_TYPE_P (cell);
}

/* The type of cell in which a loop could do the work of STMT, or null.  */
tree
cell_of_call (gimple *stmt)
{
  if (!gimple_call_builtin_p (stmt, BUILT_IN_NORMAL) || gimple_call_lhs (stmt))
    return NULL_TREE;
  const combined_fn function = gimple_call_combined_fn (stmt);
  if ((function != CFN_BUILT_IN_MEMSET && function != CFN_BUILT_IN_MEMCPY
       && function != CFN_BUILT_IN_MEMMOVE)
      || stmt_references_abnormal_ssa_name (stmt) || stmt_ends_bb_p (stmt))
    return NULL_TREE;
  tree cell = pointed_cell (gimple_call_arg (stmt, 0));
  tree source = gimple_call_arg (stmt, 1);
  if (!cell || !moves_all_bits (cell))
    return NULL_TREE;
  if (function != CFN_BUILT_IN_MEMSET)
    return pointed_cell (source) == cell ? cell : NULL_TREE;
  return integer_zerop (source)
                 || (integer_minus_onep (source) && INTEGRAL_TYPE_P (cell))
             ? cell
             : NULL_TREE;
}

/* Whether a call in LOOP stands beside a loop, in a nest whose inner loops have
   no other fault.  Most calls do not, and are not worth disturbing.  */
bool
is_promising (loop_p loop, detector &judge)
{
  loop_p nest = loop->inner ? loop : loop_outer (loop);
  if (loop_depth (nest) == 0 || (nest != loop && !nest->inner->next))
    return false;
  for (loop_p inner = nest->inner; inner; inner = inner->next)
    if (const auto &fault = judge.fault (inner);
        fault && !(fault->statement && cell_of_call (fault->statement)))
      return false;
  return get_loop_exit_edges (nest).length () == 1;
}

template <typename Statement>
Statement *
append (basic_block bb, Statement *stmt, location_t where)
{
  gimple_set_location (stmt, where);
  gimple_stmt_iterator end = gsi_last_bb (bb);
  gsi_insert_after (&end, stmt, GSI_NEW_STMT);
  return stmt;
}

/* Fills BODY with the part of the work of CALL that lies at OFFSET.  */
block_store
store_one_cell (basic_block body, gcall *call, tree cell, tree offset)
{
  const location_t where = gimple_location (call);
  auto cell_of_argument = [&] (unsigned position) {
    tree address = make_ssa_name (ptr_type_node);
    append (body,
            gimple_build_assign (
                address, POINTER_PLUS_EXPR,
                unshare_expr (gimple_call_arg (call, position)), offset),
            where);
    return build2 (MEM_REF, cell, address, build_int_cst (ptr_type_node, 0));
  };
  block_store result;
  result.is_move = gimple_call_builtin_p (call, BUILT_IN_MEMMOVE);
  tree value;
  if (gimple_call_builtin_p (call, BUILT_IN_MEMSET))
    value = fold_convert (cell, gimple_call_arg (call, 1));
  else
    {
      value = make_ssa_name (cell);
      result.load = append (
          body, gimple_build_assign (value, cell_of_argument (1)), where);
    }
  result.store
      = append (body, gimple_build_assign (cell_of_argument (0), value), where);
  return result;
}

void
rename_memory ()
{
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa_only_virtuals);
}

} // namespace

block_calls::block_calls ()
{
  std::vector<std::pair<gcall *, tree>> found;
  detector judge;
  basic_block bb = nullptr;
  FOR_EACH_BB_FN (bb, cfun)
    if (loop_depth (bb->loop_father) > 0)
      for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
        if (tree cell = cell_of_call (gsi_stmt (gsi));
            cell && is_promising (bb->loop_father, judge))
          found.emplace_back (as_a<gcall *> (gsi_stmt (gsi)), cell);
  if (found.empty ())
    return;
  free_dominance_info (CDI_DOMINATORS);
  for (const auto &[call, cell] : found)
    replace (call, cell);
  calculate_dominance_info (CDI_DOMINATORS);
  loops_state_set (LOOPS_NEED_FIXUP);
  fix_loop_structure (nullptr);
  rename_memory ();
}

void
block_calls::replace (gcall *call, tree cell)
{
  const location_t where = gimple_location (call);
  basic_block before = gimple_bb (call);
  basic_block header = split_edge (split_block (before, call));
  basic_block body = create_empty_bb (header);
  add_bb_to_loop (body, header->loop_father);
  body->count = header->count.apply_probability (profile_probability::never ());
  edge exit = single_succ_edge (header);
  exit->flags = (exit->flags & ~EDGE_FALLTHRU) | EDGE_FALSE_VALUE;
  make_edge (header, body, EDGE_TRUE_VALUE)->probability
      = profile_probability::never ();
  edge entry = single_pred_edge (header);
  edge again = make_single_succ_edge (body, header, EDGE_FALLTHRU);

  tree offset = make_ssa_name (sizetype), next = make_ssa_name (sizetype);
  gphi *counter = create_phi_node (offset, header);
  add_phi_arg (counter, size_zero_node, entry, where);
  add_phi_arg (counter, next, again, where);
  m_stores.push_back (store_one_cell (body, call, cell, offset));
  append (body,
          gimple_build_assign (next, PLUS_EXPR, offset, TYPE_SIZE_UNIT (cell)),
          where);

  replaced_call &record = m_calls.emplace_back ();
  record.call = call;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    {
      tree argument = unshare_expr (gimple_call_arg (call, i));
      record.arguments.push_back (append (
          header,
          gimple_build_assign (make_ssa_name (TREE_TYPE (argument)), argument),
          where));
    }
  record.test
      = append (header,
                gimple_build_cond (NE_EXPR, offset, gimple_call_arg (call, 2),
                                   NULL_TREE, NULL_TREE),
                where);

  gimple_stmt_iterator position = gsi_for_stmt (call);
  unlink_stmt_vdef (call);
  gsi_remove (&position, true);
  release_defs (call);
  gimple_set_vdef (call, NULL_TREE);
  gimple_set_vuse (call, NULL_TREE);
}

block_calls::~block_calls ()
{
  for (const auto &[call, arguments, test] : m_calls)
    {
      for (unsigned i = 0; i < arguments.size (); i++)
        {
          gimple_call_set_arg (call, i, gimple_assign_rhs1 (arguments[i]));
          gimple_stmt_iterator copy = gsi_for_stmt (arguments[i]);
          gsi_remove (&copy, true);
          release_defs (arguments[i]);
        }
      gimple_stmt_iterator position = gsi_for_stmt (test);
      gimple_set_modified (call, true);
      gsi_insert_before (&position, call, GSI_SAME_STMT);
      gimple_cond_make_false (test);
      update_stmt (test);
    }
  if (!m_calls.empty ())
    rename_memory ();
}

} // namespace peepx::loops
