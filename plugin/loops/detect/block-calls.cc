#include "loops/detect/block-calls.h"

#include "support/remarks.h"

namespace peepx::loops
{

namespace
{

loop_p
nest_around (loop_p loop)
{
  return loop->inner ? loop : loop_outer (loop);
}

/* Whether a call in LOOP stands beside a loop, in a nest whose inner loops have
   no other fault.  Most calls do not, and are not worth disturbing.  */
bool
is_promising (loop_p loop, detector &judge)
{
  loop_p nest = nest_around (loop);
  /* Each call costs a pass over its nest, and no region is that large.  */
  constexpr unsigned most_blocks = 1000;
  if (loop_depth (nest) == 0 || nest->num_nodes > most_blocks
      || (nest != loop && !nest->inner->next))
    return false;
  for (loop_p inner = nest->inner; inner; inner = inner->next)
    if (const auto &fault = judge.fault (inner);
        fault && !(fault->statement && work_of (fault->statement)))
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

/* Puts a loop that never runs on the edge PLACE, to count from 0 to END by
   STEP.  Returns its test, and leaves PLACE as the edge into its body.  */
gcond *
add_idle_loop (edge &place, tree end, tree step, location_t where)
{
  basic_block header = split_edge (place);
  basic_block latch = create_empty_bb (header);
  add_bb_to_loop (latch, header->loop_father);
  latch->count
      = header->count.apply_probability (profile_probability::never ());
  edge exit = single_succ_edge (header);
  exit->flags = (exit->flags & ~EDGE_FALLTHRU) | EDGE_FALSE_VALUE;
  place = make_edge (header, latch, EDGE_TRUE_VALUE);
  place->probability = profile_probability::never ();
  edge entry = single_pred_edge (header);
  edge again = make_single_succ_edge (latch, header, EDGE_FALLTHRU);

  tree now = make_ssa_name (sizetype), next = make_ssa_name (sizetype);
  gphi *counter = create_phi_node (now, header);
  add_phi_arg (counter, size_zero_node, entry, where);
  add_phi_arg (counter, next, again, where);
  append (latch, gimple_build_assign (next, PLUS_EXPR, now, step), where);
  return append (header,
                 gimple_build_cond (NE_EXPR, now, end, NULL_TREE, NULL_TREE),
                 where);
}

/* Computes EXPRESSION at the end of BB.  */
tree
computed (basic_block bb, tree expression)
{
  gimple_stmt_iterator end = gsi_last_bb (bb);
  return force_gimple_operand_gsi (&end, unshare_expr (expression), true,
                                   NULL_TREE, false, GSI_CONTINUE_LINKING);
}

/* Fills BODY with the part of WORK that lies at OFFSET.  */
block_store
store_one_cell (basic_block body, const block_work &work, tree offset,
                location_t where)
{
  auto cell_from = [&] (tree start) {
    if (TREE_CODE (start) == ADDR_EXPR)
      mark_addressable (TREE_OPERAND (start, 0));
    tree address = make_ssa_name (ptr_type_node);
    append (body,
            gimple_build_assign (address, POINTER_PLUS_EXPR,
                                 unshare_expr (start), offset),
            where);
    return build2 (MEM_REF, work.cell, address,
                   build_int_cst (ptr_type_node, 0));
  };
  block_store result;
  result.is_move = work.is_move;
  tree value = work.is_copy () ? make_ssa_name (work.cell)
                               : fold_convert (work.cell, work.source);
  if (work.is_copy ())
    result.load = append (
        body, gimple_build_assign (value, cell_from (work.source)), where);
  result.store = append (
      body, gimple_build_assign (cell_from (work.target), value), where);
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
  std::vector<std::tuple<gimple *, block_work, block_shape>> found;
  detector judge;
  basic_block bb = nullptr;
  FOR_EACH_BB_FN (bb, cfun)
    if (loop_depth (bb->loop_father) > 0)
      for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
        if (const auto work = work_of (gsi_stmt (gsi));
            work && is_promising (bb->loop_father, judge)
            && claim_change (pass_id::loops, cfun->decl,
                             gimple_location (gsi_stmt (gsi))))
          found.emplace_back (
              gsi_stmt (gsi), *work,
              shape_of (*work, bb, nest_around (bb->loop_father)));
  if (found.empty ())
    return;
  free_dominance_info (CDI_DOMINATORS);
  for (const auto &[call, work, shape] : found)
    replace (call, work, shape);
  calculate_dominance_info (CDI_DOMINATORS);
  loops_state_set (LOOPS_NEED_FIXUP);
  fix_loop_structure (nullptr);
  rename_memory ();
}

void
block_calls::replace (gimple *call, const block_work &work,
                      const block_shape &shape)
{
  const location_t where = gimple_location (call);
  basic_block before = gimple_bb (call);
  edge place = split_block (before, call);
  replaced_call &record = m_calls.emplace_back ();
  record.call = call;

  std::vector<tree> ends;
  for (tree count : shape.row_counts)
    ends.push_back (computed (before, count));
  ends.push_back (computed (before, shape.row_bytes));
  tree is_whole = NULL_TREE;
  if (shape.is_whole)
    is_whole = computed (before, shape.is_whole);
  tree offset = size_zero_node;
  for (size_t d = 0; d < ends.size (); d++)
    {
      tree step
          = d + 1 < ends.size () ? size_one_node : TYPE_SIZE_UNIT (work.cell);
      gcond *test = add_idle_loop (place, ends[d], step, where);
      offset = size_binop (PLUS_EXPR, size_binop (MULT_EXPR, offset, ends[d]),
                           gimple_cond_lhs (test));
      if (d == 0)
        record.test = test;
    }
  basic_block body = place->dest;
  m_stores.push_back (
      store_one_cell (body, work, computed (body, offset), where));
  m_stores.back ().is_whole = is_whole;
  m_stores.back ().start = record.test;

  gimple_stmt_iterator position = gsi_for_stmt (record.test);
  for (unsigned i = 0; is_gimple_call (call) && i < gimple_call_num_args (call);
       i++)
    {
      tree argument = unshare_expr (gimple_call_arg (call, i));
      record.arguments.push_back (
          gimple_build_assign (make_ssa_name (TREE_TYPE (argument)), argument));
      gsi_insert_before (&position, record.arguments.back (), GSI_SAME_STMT);
    }

  position = gsi_for_stmt (call);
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
