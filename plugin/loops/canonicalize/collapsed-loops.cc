/* `omp for collapse (2)' gives a thread one loop, in which the column wraps
   round and carries into the row.  Neither counter is affine.  A nest inside
   that loop runs ahead through as large a rectangle as the thread's share
   allows:

     do {                          do {
       body (i, j);                  for (r = 0; r < rows; r++)
       if (++done == end)              for (c = 0; c < columns; c++)
         break;                          body (i + r, j + c);
       if (++j == n)                 move done, i and j to the last of those;
         j = 0, i++;                 the same two tests
     } while (1);                  } while (1);

   The body sees the same values in the same order.  A share takes three
   rectangles at most: the end of a row, whole rows, and the start of a row.

   The old tests still decide what comes after each rectangle.  So a rectangle
   may always be smaller than it could be, and each count below errs that
   way.  */

#include "loops/canonicalize/collapsed-shape.h"
#include "loops/canonicalize/rewrites.h"
#include "loops/cfg-update.h"
#include "loops/query/loop-tree.h"
#include "loops/query/validity.h"

namespace peepx::loops
{
namespace
{

/* Counts are unsigned, and wide enough for any counter of SHAPE.  */
tree
count_type (const collapsed_loop &shape)
{
  unsigned bits = 0;
  for (const unit_counter &each : { shape.done, shape.column, shape.row })
    bits = std::max<unsigned> (bits, TYPE_PRECISION (TREE_TYPE (each.now ())));
  return build_nonstandard_integer_type (bits, true);
}

/* VALUE + STEPS, in arithmetic that wraps.  */
tree
stepped (tree value, tree steps)
{
  tree modular = unsigned_type_for (TREE_TYPE (value));
  return fold_convert (TREE_TYPE (value),
                       fold_build2 (PLUS_EXPR, modular,
                                    fold_convert (modular, value),
                                    fold_convert (modular, steps)));
}

/* What LIMIT tests when its counter is VALUE.  */
tree
tested_value (const counter_limit &limit, tree value)
{
  return limit.is_on_next ? stepped (value, integer_one_node) : value;
}

/* Whether LIMIT lets its counter go on from VALUE.  */
tree
is_within (const counter_limit &limit, tree value)
{
  return fold_build2 (limit.code, boolean_type_node,
                      tested_value (limit, value), limit.bound);
}

/* COUNT if CONDITION holds, and otherwise 0.  A product needs no new block.  */
tree
only_if (tree condition, tree count)
{
  tree type = TREE_TYPE (count);
  return fold_build2 (MULT_EXPR, type, fold_convert (type, condition), count);
}

/* A number of steps, of TYPE, that a counter is sure to take from VALUE before
   LIMIT stops it.  */
tree
steps_left (const counter_limit &limit, tree value, tree type)
{
  tree modular = unsigned_type_for (TREE_TYPE (value));
  tree gap
      = fold_build2 (MINUS_EXPR, modular, fold_convert (modular, limit.bound),
                     fold_convert (modular, tested_value (limit, value)));
  if (limit.code == LE_EXPR)
    gap = stepped (gap, integer_one_node);
  return only_if (is_within (limit, value), fold_convert (type, gap));
}

/* STEPS, or fewer, so that the type of COUNTER holds one more.  */
tree
countable (tree steps, const unit_counter &counter)
{
  tree type = TREE_TYPE (steps);
  const wide_int most = wi::max_value (TREE_TYPE (counter.now ())) - 1;
  return fold_build2 (MIN_EXPR, type, steps,
                      build_int_cstu (type, most.to_uhwi ()));
}

/* Rewrites one collapsed loop.  It leaves dominators and the loop tree
   stale.  */
class unfolder
{
public:
  explicit unfolder (const collapsed_loop &shape)
      : m_shape (shape), m_type (count_type (shape)),
        m_where (loop_location (shape.loop)), m_body (shape.loop->header)
  {
  }

  /* Returns the header of the loop over rectangles.  */
  basic_block run ();

private:
  void add_blocks ();
  void carry (gphi *phi);
  void measure ();
  tree add_counter (const unit_counter &counter, edge again, tree steps);
  void place (const unit_counter &counter,
              const std::function<tree (tree)> &inside, tree steps);
  void use_after_body (tree name, tree replacement) const;
  tree compute (basic_block bb, tree expression) const;
  edge repeat (basic_block from, basic_block header);

  const collapsed_loop &m_shape;
  tree m_type;
  location_t m_where;
  /* The three headers, from the outside in, and the block after the nest.  */
  basic_block m_rectangle = nullptr, m_row = nullptr, m_body, m_after = nullptr;
  edge m_entry = nullptr, m_next_rectangle = nullptr, m_next_row = nullptr,
       m_next_column = nullptr;
  std::set<basic_block> m_nest;
  /* For each PHI of the old header: its value as a rectangle begins.  */
  std::map<const gphi *, tree> m_starts;
  /* One less than the sides of the rectangle.  */
  tree m_row_steps = NULL_TREE, m_column_steps = NULL_TREE;
};

/* Computes EXPRESSION in BB, after what has been computed there before.  */
tree
unfolder::compute (basic_block bb, tree expression) const
{
  gimple_seq statements = nullptr;
  tree value = force_gimple_operand (unshare_expr (expression), &statements,
                                     true, NULL_TREE);
  gimple_seq_set_location (statements, m_where);
  gimple_stmt_iterator end = gsi_last_bb (bb);
  gsi_insert_seq_after (&end, statements, GSI_CONTINUE_LINKING);
  return value;
}

/* Lets FROM go back to HEADER through a new latch, and returns its edge.  */
edge
unfolder::repeat (basic_block from, basic_block header)
{
  edge out = single_succ_edge (from);
  out->flags = (out->flags & ~EDGE_FALLTHRU) | EDGE_FALSE_VALUE;
  out->probability = profile_probability::unlikely ();
  basic_block latch = create_empty_bb (from);
  add_bb_to_loop (latch, from->loop_father);
  edge on = make_edge (from, latch, EDGE_TRUE_VALUE);
  on->probability = out->probability.invert ();
  latch->count = on->count ();
  m_nest.insert ({ from, latch, header });
  return make_single_succ_edge (latch, header, EDGE_FALLTHRU);
}

/* Adds the blocks and edges, but leaves the old latch leading to the body.  */
void
unfolder::add_blocks ()
{
  loop_p loop = m_shape.loop;
  for (basic_block bb : blocks_of (loop))
    m_nest.insert (bb);
  for (basic_block bb : m_shape.tail)
    m_nest.erase (bb);

  /* The two new headers go before the body.  */
  m_next_rectangle = loop_latch_edge (loop);
  m_rectangle = split_edge (loop_preheader_edge (loop));
  m_entry = single_pred_edge (m_rectangle);
  m_row = split_edge (single_succ_edge (m_rectangle));

  /* The two new latches go between the body and the old exit test.  */
  gimple_stmt_iterator last = gsi_for_stmt (m_shape.exit_test);
  basic_block body_end = gsi_bb (last);
  gsi_prev (&last);
  edge out = gsi_end_p (last) ? split_block_after_labels (body_end)
                              : split_block (body_end, gsi_stmt (last));
  basic_block row_end = split_edge (out);
  m_after = split_edge (single_succ_edge (row_end));
  m_next_column = repeat (body_end, m_body);
  m_next_row = repeat (row_end, m_row);

  /* Only a guess is possible, but the counts must not be left unknown.  */
  const profile_count rows
      = single_succ_edge (m_row)->count ().apply_scale (2, 1);
  m_row->count = row_end->count = rows;
  m_after->count = single_succ (m_after)->count = m_rectangle->count;
}

/* Gives PHI, of the old header, a counterpart in the header of the rectangles
   and, unless it is a counter, in that of the rows.  */
void
unfolder::carry (gphi *phi)
{
  edge into_body = single_succ_edge (m_row);
  tree name = gimple_phi_result (phi);
  tree next = PHI_ARG_DEF_FROM_EDGE (phi, m_next_rectangle);
  tree start = m_starts[phi] = copy_ssa_name (name);
  add_phi_arg (create_phi_node (start, m_rectangle),
               PHI_ARG_DEF_FROM_EDGE (phi, into_body), m_entry,
               UNKNOWN_LOCATION);
  if (phi == m_shape.done.phi || phi == m_shape.column.phi
      || phi == m_shape.row.phi)
    return;

  gphi *by_row = create_phi_node (copy_ssa_name (name), m_row);
  add_phi_arg (by_row, start, single_succ_edge (m_rectangle), UNKNOWN_LOCATION);
  add_phi_arg (by_row, next, m_next_row, UNKNOWN_LOCATION);
  SET_PHI_ARG_DEF (phi, into_body->dest_idx, gimple_phi_result (by_row));
  add_phi_arg (phi, next, m_next_column, UNKNOWN_LOCATION);
}

/* Finds the sides of a rectangle.  It has several rows only if the first is
   whole, and so like the others.  */
void
unfolder::measure ()
{
  auto count = [this] (tree_code code, tree a, tree b) {
    return compute (m_rectangle, fold_build2 (code, m_type, a, b));
  };
  tree column = m_starts[m_shape.column.phi];
  tree left
      = compute (m_rectangle, steps_left (m_shape.done_limit,
                                          m_starts[m_shape.done.phi], m_type));
  m_column_steps
      = count (MIN_EXPR, left,
               countable (steps_left (m_shape.column_limit, column, m_type),
                          m_shape.column));

  /* A row is whole if it starts at the first column, and the column's own limit
     ends it rather than the end of the share.  */
  tree is_whole = fold_build2 (
      BIT_AND_EXPR, boolean_type_node,
      fold_build2 (EQ_EXPR, boolean_type_node, column, m_shape.first_column),
      invert_truthvalue (
          is_within (m_shape.column_limit, stepped (column, m_column_steps))));
  tree more_rows
      = count (TRUNC_DIV_EXPR, count (MINUS_EXPR, left, m_column_steps),
               stepped (m_column_steps, integer_one_node));
  m_row_steps = compute (
      m_rectangle, only_if (is_whole, countable (more_rows, m_shape.row)));
}

/* Makes the loop with the latch edge AGAIN count from 0 to STEPS, in the type
   of COUNTER.  Returns the count.  */
tree
unfolder::add_counter (const unit_counter &counter, edge again, tree steps)
{
  tree type = TREE_TYPE (counter.now ());
  tree end = compute (m_rectangle,
                      fold_convert (type, stepped (steps, integer_one_node)));
  basic_block last = single_pred (again->src);
  tree now = make_ssa_name (type);
  gphi *phi = create_phi_node (now, again->dest);
  tree next
      = compute (last, build2 (PLUS_EXPR, type, now, build_one_cst (type)));
  for (edge e : again->dest->preds)
    add_phi_arg (phi, e == again ? next : build_zero_cst (type), e,
                 UNKNOWN_LOCATION);
  gcond *test = gimple_build_cond (LT_EXPR, next, end, NULL_TREE, NULL_TREE);
  gimple_set_location (test, m_where);
  gimple_stmt_iterator position = gsi_last_bb (last);
  gsi_insert_after (&position, test, GSI_NEW_STMT);
  return now;
}

/* Makes the uses of NAME outside the new nest see REPLACEMENT.  */
void
unfolder::use_after_body (tree name, tree replacement) const
{
  imm_use_iterator users;
  gimple *user = nullptr;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_STMT (user, users, name)
    if (m_nest.count (gimple_bb (user)) == 0)
      {
        FOR_EACH_IMM_USE_ON_STMT (use, users)
          SET_USE (use, replacement);
        update_stmt (user);
      }
}

/* Replaces the PHI of COUNTER by what INSIDE makes of its start.  After the
   nest it is STEPS past that start, so the nest need not hand it on.  */
void
unfolder::place (const unit_counter &counter,
                 const std::function<tree (tree)> &inside, tree steps)
{
  tree start = m_starts[counter.phi], now = counter.now ();
  tree type = TREE_TYPE (now);
  gimple_seq statements = nullptr;
  tree value
      = force_gimple_operand (inside (start), &statements, false, NULL_TREE);
  gphi_iterator old = gsi_for_phi (counter.phi);
  remove_phi_node (&old, false);
  gimple_seq_add_stmt (&statements, gimple_build_assign (now, value));
  gimple_seq_set_location (statements, m_where);
  gimple_stmt_iterator first = gsi_after_labels (m_body);
  gsi_insert_seq_before (&first, statements, GSI_SAME_STMT);

  tree last = compute (m_after, stepped (start, steps));
  use_after_body (now, last);
  if (m_nest.count (gimple_bb (counter.step)) != 0)
    use_after_body (counter.next (),
                    compute (m_after, build2 (PLUS_EXPR, type, last,
                                              build_one_cst (type))));
}

basic_block
unfolder::run ()
{
  /* First the values that the old loop carries are threaded through all
     three.  */
  const int again = loop_latch_edge (m_shape.loop)->dest_idx;
  for (auto gsi = gsi_start_phis (m_body); !gsi_end_p (gsi); gsi_next (&gsi))
    SET_PHI_ARG_DEF (gsi.phi (), again, value_on_next_trip (gsi.phi ()));
  add_blocks ();
  std::vector<std::pair<gphi *, tree>> nexts;
  for (auto gsi = gsi_start_phis (m_body); !gsi_end_p (gsi); gsi_next (&gsi))
    {
      carry (gsi.phi ());
      nexts.emplace_back (
          as_a<gphi *> (SSA_NAME_DEF_STMT (m_starts[gsi.phi ()])),
          PHI_ARG_DEF_FROM_EDGE (gsi.phi (), m_next_rectangle));
    }
  redirect_edge_succ (m_next_rectangle, m_rectangle);
  for (const auto &[phi, next] : nexts)
    add_phi_arg (phi, next, m_next_rectangle, UNKNOWN_LOCATION);

  measure ();
  tree row = add_counter (m_shape.row, m_next_row, m_row_steps);
  tree column = add_counter (m_shape.column, m_next_column, m_column_steps);
  auto trips = [this] (tree rows, tree columns) {
    return stepped (fold_build2 (MULT_EXPR, m_type, fold_convert (m_type, rows),
                                 stepped (m_column_steps, integer_one_node)),
                    columns);
  };
  auto plus = [] (tree offset) {
    return [offset] (tree start) {
      return build2 (PLUS_EXPR, TREE_TYPE (start), start, offset);
    };
  };
  place (m_shape.row, plus (row), m_row_steps);
  place (m_shape.column, plus (column), m_column_steps);
  place (
      m_shape.done,
      [&] (tree start) { return stepped (start, trips (row, column)); },
      trips (m_row_steps, m_column_steps));
  return m_rectangle;
}

/* Unfolds one valid loop whose header is not in SEEN, and returns the header of
   its loop over rectangles; or null if there is none left.  The search starts
   afresh each time, as unfolding changes the loop tree.  */
basic_block
unfold_one (rewrite_log &log, std::set<basic_block> &seen)
{
  loop_validator validator;
  for (loop_p loop : loops_list (cfun, 0))
    if (const auto shape = as_collapsed_loop (loop);
        shape && seen.insert (loop->header).second
        && !validator.refusal_of (loop)
        && log.claim (gimple_location (shape->exit_test)))
      {
        free_numbers_of_iterations_estimates (loop);
        basic_block header = unfolder (*shape).run ();
        update_loop_tree ();
        seen.insert (header);
        return header;
      }
  return nullptr;
}

} // namespace

void
unfold_collapsed_loops (rewrite_log &log)
{
  std::set<basic_block> seen, &headers = log.form.rectangle_loops;
  /* Each costs a pass over the function.  */
  constexpr size_t most_loops = 128;
  while (flag_openmp && headers.size () < most_loops)
    if (basic_block header = unfold_one (log, seen))
      headers.insert (header);
    else
      break;
}

} // namespace peepx::loops
