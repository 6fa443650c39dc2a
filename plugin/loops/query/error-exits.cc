#include "loops/query/error-exits.h"

namespace peepx::loops
{
namespace
{

/* Whether EXIT of LOOP is an error exit, provided that LOOP has another.  An
   exit to __builtin_unreachable is none: it needs no test.  */
bool
looks_like_error (edge exit, const class loop *loop)
{
  if (EDGE_COUNT (exit->dest->succs) == 0
      && gimple_seq_unreachable_p (bb_seq (exit->dest)))
    return false;
  return exit->src->loop_father != loop || exit->flags & EDGE_EH
         || !flow_bb_inside_loop_p (loop_outer (loop), exit->dest)
         || is_dead_end (exit->dest);
}

/* Whether VALUE comes from a definition in LOOP that satisfies WANTED, by at
   most STEPS assignments.  */
bool
comes_from (tree value, const class loop *loop, unsigned steps,
            const std::function<bool (gimple *)> &wanted)
{
  if (TREE_CODE (value) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF (value))
    return false;
  gimple *stmt = SSA_NAME_DEF_STMT (value);
  if (!flow_bb_inside_loop_p (loop, gimple_bb (stmt)))
    return false;
  if (wanted (stmt))
    return true;
  ssa_op_iter operands;
  tree operand = NULL_TREE;
  if (steps > 0 && is_gimple_assign (stmt))
    FOR_EACH_SSA_TREE_OPERAND (operand, stmt, operands, SSA_OP_USE)
      if (comes_from (operand, loop, steps - 1, wanted))
        return true;
  return false;
}

} // namespace

bool
is_dead_end (basic_block bb)
{
  constexpr size_t most_blocks = 16;
  std::vector<basic_block> reached = { bb };
  for (size_t i = 0; i < reached.size (); i++)
    {
      /* The header of the loop that stands for the function is the entry.  */
      if (i == most_blocks || reached[i]->index == EXIT_BLOCK
          || reached[i] == reached[i]->loop_father->header)
        return false;
      if (const gimple *last = last_stmt (reached[i]);
          last && gimple_code (last) == GIMPLE_RESX)
        continue;
      for (edge e : reached[i]->succs)
        if (!(e->flags & EDGE_EH)
            && std::count (reached.begin (), reached.end (), e->dest) == 0)
          reached.push_back (e->dest);
    }
  return true;
}

/* If the code after LOOP ends in exit () too, all its exits look like errors.
   The test in its header, or else the one before its latch, is then its own. */
std::vector<edge>
ordinary_exits (const class loop *loop)
{
  const auto_vec<edge> exits = get_loop_exit_edges (loop);
  std::vector<edge> ordinary;
  for (edge exit : exits)
    if (exits.length () == 1 || !looks_like_error (exit, loop))
      ordinary.push_back (exit);
  if (!ordinary.empty () || exits.is_empty ())
    return ordinary;
  for (edge exit : exits)
    if (exit->src == loop->header)
      return { exit };
  for (edge exit : exits)
    if (find_edge (exit->src, loop->latch))
      return { exit };
  return { exits.begin (), exits.end () };
}

std::vector<edge>
error_exits (const class loop *loop)
{
  const std::vector<edge> ordinary = ordinary_exits (loop);
  std::vector<edge> others;
  for (edge exit : get_loop_exit_edges (loop))
    if (std::count (ordinary.begin (), ordinary.end (), exit) == 0)
      others.push_back (exit);
  return others;
}

bool
tests_data (const gimple *test, const class loop *loop)
{
  constexpr unsigned most_steps = 6;
  auto is_data = [loop] (gimple *stmt) {
    return is_gimple_call (stmt)
           || (gimple_assign_load_p (stmt)
               && comes_from (
                   gimple_assign_lhs (stmt), loop, most_steps,
                   [] (gimple *each) { return is_a<gphi *> (each); }));
  };
  for (tree side : { gimple_cond_lhs (test), gimple_cond_rhs (test) })
    if (FLOAT_TYPE_P (TREE_TYPE (side))
        || comes_from (side, loop, most_steps, is_data))
      return true;
  return false;
}

} // namespace peepx::loops
