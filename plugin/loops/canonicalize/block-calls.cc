/* Shows calls of memset, memcpy and memmove, and assignments of whole arrays,
   to the model as loops.

     memset (c[i], 0, n * sizeof (float));     for (j = 0; j != n; j++)
                                                 c[i][j] = 0;

   The loops are placeholders that never run: afterwards the calls are put back,
   whether or not the nest around them was given a second version.  So they may
   rest on a guess at the type and the rows of the block.  The new code rests on
   it too, and extract/idioms/block-calls.cc has the check confirm it.  */

#include "loops/canonicalize/block-operation.h"
#include "loops/canonicalize/rewrites.h"
#include "loops/cfg-update.h"
#include "loops/query/error-exits.h"
#include "loops/query/validity.h"

namespace peepx::loops
{

namespace
{

/* A call that has been taken out, with all that is needed to put it back.  */
struct replaced_call
{
  gimple *call = nullptr;
  /* Copies of the arguments.  They stay in the function, and so follow any
     renaming, which the call itself would miss.  */
  std::vector<gassign *> arguments;
  /* The test of the outermost loop that took its place.  */
  gcond *test = nullptr;
};

/* The nest that a call in LOOP would be scheduled with.  */
loop_p
nest_around (loop_p loop)
{
  return loop->inner ? loop : loop_outer (loop);
}

/* Whether a call in LOOP stands beside a loop, in a nest whose inner loops are
   valid but for other block calls.  Most calls do not, and are not worth
   disturbing.  */
bool
is_promising (loop_p loop, loop_validator &validator)
{
  loop_p nest = nest_around (loop);
  /* Each call costs a pass over its nest, and no region is that large.  */
  constexpr unsigned most_blocks = 1000;
  if (loop_depth (nest) == 0 || nest->num_nodes > most_blocks
      || (nest != loop && !nest->inner->next))
    return false;
  for (loop_p inner = nest->inner; inner; inner = inner->next)
    if (const auto &reason = validator.refusal_of (inner);
        reason
        && !(reason->statement && as_block_operation (reason->statement)))
      return false;
  return ordinary_exits (nest).size () == 1;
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
add_placeholder_loop (edge &place, tree end, tree step, location_t where)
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

/* Fills BODY with the part of OPERATION that lies OFFSET bytes into its block.
   Like the call, the accesses may alias anything.  */
block_store
store_one_cell (basic_block body, const block_operation &operation, tree offset,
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
    return build2 (MEM_REF, operation.cell, address,
                   build_int_cst (ptr_type_node, 0));
  };
  block_store result;
  result.is_move = operation.is_move;
  tree value = operation.is_copy ()
                   ? make_ssa_name (operation.cell)
                   : fold_convert (operation.cell, operation.source);
  if (operation.is_copy ())
    result.load = append (
        body, gimple_build_assign (value, cell_from (operation.source)), where);
  result.store = append (
      body, gimple_build_assign (cell_from (operation.target), value), where);
  return result;
}

/* Puts a nest with the rows of SHAPE in the place of CALL, which does
   OPERATION, and appends its store to STORES.  Outer loops count rows, and the
   innermost counts bytes.  */
replaced_call
replace_call (gimple *call, const block_operation &operation,
              const block_shape &shape, std::vector<block_store> &stores)
{
  const location_t where = gimple_location (call);
  basic_block before = gimple_bb (call);
  edge place = split_block (before, call);
  replaced_call record;
  record.call = call;

  /* The sizes are computed ahead of the loops, where they count as
     invariant.  */
  std::vector<tree> ends;
  for (tree count : shape.row_counts)
    ends.push_back (computed (before, count));
  ends.push_back (computed (before, shape.row_bytes));
  tree is_whole = NULL_TREE;
  if (shape.is_whole)
    is_whole = computed (before, shape.is_whole);
  /* Each loop goes inside the one before, and OFFSET grows by Horner's
     rule.  */
  tree offset = size_zero_node;
  for (size_t d = 0; d < ends.size (); d++)
    {
      tree step = d + 1 < ends.size () ? size_one_node
                                       : TYPE_SIZE_UNIT (operation.cell);
      gcond *test = add_placeholder_loop (place, ends[d], step, where);
      offset = size_binop (PLUS_EXPR, size_binop (MULT_EXPR, offset, ends[d]),
                           gimple_cond_lhs (test));
      if (d == 0)
        record.test = test;
    }
  basic_block body = place->dest;
  stores.push_back (
      store_one_cell (body, operation, computed (body, offset), where));
  stores.back ().is_whole = is_whole;
  stores.back ().start = record.test;

  gimple_stmt_iterator position = gsi_for_stmt (record.test);
  for (unsigned i = 0; is_gimple_call (call) && i < gimple_call_num_args (call);
       i++)
    {
      tree argument = unshare_expr (gimple_call_arg (call, i));
      record.arguments.push_back (
          gimple_build_assign (make_ssa_name (TREE_TYPE (argument)), argument));
      gsi_insert_before (&position, record.arguments.back (), GSI_SAME_STMT);
    }

  /* The call keeps its other operands, and is given new ones for memory when it
     is put back.  */
  position = gsi_for_stmt (call);
  unlink_stmt_vdef (call);
  gsi_remove (&position, true);
  release_defs (call);
  gimple_set_vdef (call, NULL_TREE);
  gimple_set_vuse (call, NULL_TREE);
  return record;
}

/* Puts each of CALLS back before its placeholder, which is then never entered
   and is left for GCC's clean-up.  */
void
restore_calls (const std::vector<replaced_call> &calls)
{
  for (const auto &[call, arguments, test] : calls)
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
  update_virtual_operands ();
}

} // namespace

void
expand_block_calls (rewrite_log &log)
{
  /* All are found before any is replaced, as that changes the loop tree.  */
  std::vector<std::tuple<gimple *, block_operation, block_shape>> found;
  loop_validator validator;
  basic_block bb = nullptr;
  FOR_EACH_BB_FN (bb, cfun)
    if (loop_depth (bb->loop_father) > 0)
      for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
        if (const auto operation = as_block_operation (gsi_stmt (gsi));
            operation && is_promising (bb->loop_father, validator)
            && log.claim (gimple_location (gsi_stmt (gsi))))
          found.emplace_back (
              gsi_stmt (gsi), *operation,
              shape_of (*operation, bb, nest_around (bb->loop_father)));
  if (found.empty ())
    return;
  free_dominance_info (CDI_DOMINATORS);
  std::vector<replaced_call> calls;
  calls.reserve (found.size ());
  for (const auto &[call, operation, shape] : found)
    calls.push_back (
        replace_call (call, operation, shape, log.form.block_stores));
  update_loop_tree ();
  update_virtual_operands ();
  log.form.undo_steps.emplace_back ([calls] { restore_calls (calls); });
}

} // namespace peepx::loops
