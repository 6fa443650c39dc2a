/* Selects take as many instructions for each lane of the result as there are
   lanes to choose from, so all but the smallest shuffles store their inputs to
   a table and load from that.  So does GCC, where the target has no instruction
   for the shuffle.  The table is on the stack even if it is constant: code that
   runs from RAM, or before relocation, may not be able to reach read-only
   data.  */

#include "scalarize/operations/variable-shuffle.h"

#include "scalarize/operations/memory.h"
#include "support/options.h"

/* From optabs-query.h, which needs a header that GCC does not install.  */
bool can_vec_perm_var_p (machine_mode);

namespace peepx::scalarize
{

namespace
{

/* The most lanes to choose from by selects.  */
unsigned
select_limit ()
{
  std::optional<bool> asked = options ().scalarize_variable_insert_extract;
  return !asked ? 2 : *asked ? 8 : 1;
}

/* The last block before the outermost loop round STMT in which INPUT does
   not change, or null.  A table of such an input is filled there, once:

     for (...)                          table = key;
       r = shuffle (key, x);     =>     for (...)
                                          r0 = table[x0 & 15]; ...  */
basic_block
invariant_block (gimple *stmt, tree input)
{
  gimple *definition
      = TREE_CODE (input) == SSA_NAME ? SSA_NAME_DEF_STMT (input) : nullptr;
  basic_block defined = definition ? gimple_bb (definition) : nullptr;
  if (cfun->calls_setjmp || (defined && stmt_ends_bb_p (definition)))
    return nullptr;
  basic_block found = nullptr;
  for (class loop *loop = gimple_bb (stmt)->loop_father; loop_outer (loop);
       loop = loop_outer (loop))
    {
      if (defined && flow_bb_inside_loop_p (loop, defined))
        break;
      basic_block before
          = get_immediate_dominator (CDI_DOMINATORS, loop->header);
      if (before->index != ENTRY_BLOCK
          && before->loop_father == loop_outer (loop))
        found = before;
    }
  return found;
}

/* Puts STATEMENTS as late in BLOCK as they can go.  */
void
append_to_block (basic_block block, gimple_seq statements)
{
  gimple_stmt_iterator last = gsi_last_bb (block);
  if (!gsi_end_p (last) && stmt_ends_bb_p (gsi_stmt (last)))
    gsi_insert_seq_before (&last, statements, GSI_SAME_STMT);
  else
    gsi_insert_seq_after (&last, statements, GSI_NEW_STMT);
}

/* An array that holds the lanes of INPUTS by the time OP runs.  */
tree
make_table (lane_builder &out, value_table &values, const operation &op,
            const pieces &inputs)
{
  layout shape = layout_of_value (inputs[0]);
  /* -fstack-protector would guard an array of bytes.  */
  tree table = create_tmp_var (
      build_array_type_nelts (shape.piece, inputs.size () * shape.piece_count),
      "lanes");
  SET_DECL_ALIGN (table, std::max (TYPE_ALIGN (shape.lane),
                                   std::min<unsigned> (TYPE_ALIGN (shape.piece),
                                                       STACK_BOUNDARY)));
  for (unsigned i = 0; i < inputs.size (); i++)
    {
      gimple_stmt_iterator here = gsi_for_stmt (op.stmt);
      gsi_insert_seq_before (&here, out.take (), GSI_SAME_STMT);
      pieces parts = values.get (inputs[i], values.home_of (inputs[i]));
      for (unsigned j = 0; j < parts.size (); j++)
        out.store (piece_reference (table,
                                    TYPE_MAIN_VARIANT (TREE_TYPE (parts[j])),
                                    i * parts.size () + j),
                   parts[j]);
      if (basic_block block = invariant_block (op.stmt, inputs[i]))
        append_to_block (block, out.take ());
    }
  return table;
}

} // namespace

/* Each bit of the index halves the candidates, so N lanes take N - 1
   selects but only log N tests.  */
tree
select_lane (lane_builder &out, pieces lanes, tree index)
{
  index = out.convert (unsigned_type_node, index);
  for (HOST_WIDE_INT bit = 1; lanes.size () > 1; bit *= 2)
    {
      tree is_odd = out.compare (NE_EXPR, out.binary (BIT_AND_EXPR, index, bit),
                                 HOST_WIDE_INT (0));
      for (unsigned i = 0; i < lanes.size () / 2; i++)
        lanes[i] = out.select (is_odd, lanes[2 * i + 1], lanes[2 * i]);
      lanes.resize (lanes.size () / 2);
    }
  return lanes[0];
}

pieces
shuffle_by_variable (lane_builder &out, value_table &values,
                     const operation &op)
{
  pieces inputs = { op.operands[0] };
  if (op.operands[0] != op.operands[1])
    inputs.push_back (op.operands[1]);
  layout shape = layout_of_value (inputs[0]);
  unsigned choices = inputs.size () * shape.lane_count;
  pieces indices = values.get (op.operands[2], form::lanes);

  pieces result;
  /* A shuffle instruction does not give its indices away to the cache.  */
  bool has_instruction = can_vec_perm_var_p (TYPE_MODE (shape.vector));
  if (choices <= select_limit () || shape.is_mask () || has_instruction)
    {
      pieces lanes;
      for (tree input : inputs)
        for (tree lane : values.get (input, form::lanes))
          lanes.push_back (lane);
      for (tree index : indices)
        result.push_back (select_lane (out, lanes, out.as_unsigned (index)));
      return result;
    }

  tree table = make_table (out, values, op, inputs);
  tree table_type = build_array_type_nelts (shape.lane, choices);
  for (tree index : indices)
    {
      tree place = out.binary (BIT_AND_EXPR,
                               out.convert (sizetype, out.as_unsigned (index)),
                               choices - 1);
      result.push_back (out.assign (build4 (
          ARRAY_REF, shape.lane, build1 (VIEW_CONVERT_EXPR, table_type, table),
          place, NULL_TREE, NULL_TREE)));
    }
  return result;
}

} // namespace peepx::scalarize
