#include "loops/schedule/ast/scan.h"

#include "loops/schedule/analysis/dataflow.h"
#include "loops/schedule/ast/convex.h"

#include <numeric>

namespace peepx::loops
{
namespace
{

/* Statements with fewer than LEVELS loops are padded with zeros.  */
isl::map
schedule_map (const poly_stmt &stmt, const stmt_schedule &placed,
              unsigned levels)
{
  isl_map *times = isl_map_add_dims (isl_map_from_domain (stmt.domain.copy ()),
                                     isl_dim_out, 2 * levels + 1);
  for (unsigned level = 0; level <= levels; level++)
    {
      times = isl_map_fix_si (
          times, isl_dim_out, 2 * level,
          level < placed.positions.size () ? placed.positions[level] : 0);
      if (level < placed.dimensions.size ())
        times = isl_map_equate (times, isl_dim_in, placed.dimensions[level],
                                isl_dim_out, 2 * level + 1);
      else if (level < levels)
        times = isl_map_fix_si (times, isl_dim_out, 2 * level + 1, 0);
    }
  return times;
}

/* Finds the loops, if need be by converting an AST of isl's, and their kinds.
 */
class scanner
{
public:
  scanner (const group &stmts, std::vector<stmt_schedule> schedules,
           const ast_context &where, loop_kind kind)
      : m_stmts (stmts), m_schedules (std::move (schedules)), m_where (where),
        m_symbols (*where.symbols), m_kind (kind)
  {
  }

  code scan ();

private:
  code generate_with_isl (unsigned levels);
  void set_kinds (code &steps) const;
  code convert (const isl::ast_node &node);
  step convert_loop (const isl::ast_node &node);
  step convert_call (const isl::ast_node &node);
  unsigned stmt_of (const run_step &run) const;
  bool is_independent (const code &body, unsigned level) const;
  bool stores_in_order (const code &body, unsigned level) const;
  void list_stmts (const code &body, std::vector<unsigned> &found) const;
  bool meet_at_a_stride (unsigned writer, unsigned later, const loop_step &loop,
                         unsigned level) const;
  bool grouping_may_reorder (const loop_step &loop, unsigned level) const;

  const group &m_stmts;
  std::vector<stmt_schedule> m_schedules;
  const ast_context &m_where;
  symbol_table &m_symbols;
  loop_kind m_kind;
  /* The counter of dimension D of the schedules is this plus D.  */
  symbol m_first_counter = 0;
  std::vector<std::shared_ptr<const assignment>> m_assignments;
};

code
scanner::scan ()
{
  if (!m_where.context)
    return {};
  const unsigned levels = depth_of (m_stmts);
  for (const poly_stmt &stmt : m_stmts)
    m_assignments.push_back (m_symbols.translate (stmt));
  m_first_counter = m_symbols.size ();
  for (unsigned i = 0; i <= 2 * levels; i++)
    m_symbols.fresh ();
  std::optional<code> steps = scan_convex (m_stmts, m_schedules, m_assignments,
                                           m_first_counter, m_where);
  if (!steps)
    steps = generate_with_isl (levels);
  if (!m_symbols.failed ())
    set_kinds (*steps);
  return std::move (*steps);
}

void
scanner::set_kinds (code &steps) const
{
  for (step &one : steps)
    if (auto *branch = std::get_if<branch_step> (&one.action))
      {
        set_kinds (branch->then);
        set_kinds (branch->otherwise);
      }
    else if (auto *loop = std::get_if<loop_step> (&one.action))
      {
        set_kinds (loop->body);
        /* Odd dimensions of a schedule are its loops; the even ones are
           positions.  */
        if (m_kind != loop_kind::plain)
          loop->kind = m_kind;
        else if (unsigned at = loop->counter - m_first_counter;
                 at % 2 && is_independent (loop->body, at / 2)
                 && !grouping_may_reorder (*loop, at / 2))
          {
            loop->kind = loop_kind::independent;
            loop->has_adjacent_stores
                = loop->stride == 1 && stores_in_order (loop->body, at / 2);
          }
      }
}

code
scanner::generate_with_isl (unsigned levels)
{
  isl_ctx *ctx = isl_set_get_ctx (m_where.context.get ());
  isl_union_map *times = isl_union_map_empty_ctx (ctx);
  for (unsigned t = 0; t < m_stmts.size (); t++)
    times = isl_union_map_add_map (
        times, isl_map_set_tuple_name (
                   schedule_map (m_stmts[t], m_schedules[t], levels).release (),
                   isl_dim_in, tuple_name (t).c_str ()));
  /* isl names its iterators by our symbols, so that its expressions
     translate like any others and a loop's level can be told from its
     counter.  */
  isl_id_list *counters = isl_id_list_alloc (ctx, 2 * levels + 1);
  for (unsigned i = 0; i <= 2 * levels; i++)
    counters = isl_id_list_add (counters,
                                m_symbols.id (m_first_counter + i).copy ());
  isl::ast_build build = isl_ast_build_set_iterators (
      isl_ast_build_from_context (m_where.context.copy ()), counters);
  return convert (isl_ast_build_node_from_schedule_map (build.get (), times));
}

code
scanner::convert (const isl::ast_node &node)
{
  isl_ast_node *n = node.get ();
  switch (isl_ast_node_get_type (n))
    {
    case isl_ast_node_for:
      return { convert_loop (node) };
    case isl_ast_node_user:
      return { convert_call (node) };
    case isl_ast_node_if:
      {
        branch_step branch;
        branch.condition = m_symbols.translate (
            isl::ast_expr (isl_ast_node_if_get_cond (n)));
        branch.then = convert (isl_ast_node_if_get_then_node (n));
        if (isl_ast_node_if_has_else_node (n) == isl_bool_true)
          branch.otherwise = convert (isl_ast_node_if_get_else_node (n));
        return { { std::move (branch) } };
      }
    case isl_ast_node_block:
      {
        code steps;
        isl_ast_node_list *children = isl_ast_node_block_get_children (n);
        for (int i = 0; i < isl_ast_node_list_size (children); i++)
          append (steps, convert (isl_ast_node_list_get_at (children, i)));
        isl_ast_node_list_free (children);
        return steps;
      }
    default:
      m_symbols.fail ();
      return {};
    }
}

step
scanner::convert_loop (const isl::ast_node &node)
{
  auto part = [&] (isl_ast_expr *(*get) (isl_ast_node *)) {
    return m_symbols.translate (isl::ast_expr (get (node.get ())));
  };
  loop_step loop;
  index_expr counter = part (isl_ast_node_for_get_iterator);
  loop.counter = counter.value;
  loop.low = part (isl_ast_node_for_get_init);
  loop.stride = part (isl_ast_node_for_get_inc).value;
  index_expr test = part (isl_ast_node_for_get_cond);
  /* With its default options isl writes each test as COUNTER <= BOUND, or
     with <, which is translated to that.  */
  if (m_symbols.failed () || test.code != index_expr::op::at_most
      || !(test.operands[0] == counter))
    {
      m_symbols.fail ();
      return {};
    }
  loop.high = test.operands[1];
  loop.body = convert (isl_ast_node_for_get_body (node.get ()));
  return { std::move (loop) };
}

step
scanner::convert_call (const isl::ast_node &node)
{
  isl::ast_expr call = isl_ast_node_user_get_expr (node.get ());
  isl::ast_expr callee = isl_ast_expr_op_get_arg (call.get (), 0);
  isl::id name = isl_ast_expr_get_id (callee.get ());
  if (!name)
    {
      m_symbols.fail ();
      return {};
    }
  run_step run;
  run.what = m_assignments[position_of (isl_id_get_name (name.get ()))];
  for (int i = 1; i < isl_ast_expr_op_get_n_arg (call.get ()); i++)
    run.coordinates.push_back (m_symbols.translate (
        isl::ast_expr (isl_ast_expr_op_get_arg (call.get (), i))));
  return { std::move (run) };
}

unsigned
scanner::stmt_of (const run_step &run) const
{
  return std::find (m_assignments.begin (), m_assignments.end (), run.what)
         - m_assignments.begin ();
}

/* Whether BODY is one assignment, whose cell moves on by one at LEVEL.  */
bool
scanner::stores_in_order (const code &body, unsigned level) const
{
  auto *run
      = body.size () == 1 ? std::get_if<run_step> (&body[0].action) : nullptr;
  if (!run)
    return false;
  unsigned t = stmt_of (*run);
  return !m_stmts[t].write ().is_unexpanded ()
         && m_stmts[t].write ().is_contiguous_along (
             m_schedules[t].dimensions[level]);
}

/* Whether BODY holds no loop, and only statements that are parallel at LEVEL.
 */
bool
scanner::is_independent (const code &body, unsigned level) const
{
  return std::all_of (body.begin (), body.end (), [&] (const step &one) {
    if (auto *branch = std::get_if<branch_step> (&one.action))
      return is_independent (branch->then, level)
             && is_independent (branch->otherwise, level);
    auto *run = std::get_if<run_step> (&one.action);
    if (!run || !run->what)
      return false;
    const stmt_schedule &placed = m_schedules[stmt_of (*run)];
    return level < placed.is_parallel.size () && placed.is_parallel[level];
  });
}

/* Adds the statements of BODY, which holds no loop, in the order of their code.
 */
void
scanner::list_stmts (const code &body, std::vector<unsigned> &found) const
{
  for (const step &one : body)
    if (auto *branch = std::get_if<branch_step> (&one.action))
      {
        list_stmts (branch->then, found);
        list_stmts (branch->otherwise, found);
      }
    else
      found.push_back (stmt_of (std::get<run_step> (one.action)));
}

/* Whether LATER may touch what WRITER wrote in the same turn of LOOP, with one
   of the two skipping cells from turn to turn.  */
bool
scanner::meet_at_a_stride (unsigned writer, unsigned later,
                           const loop_step &loop, unsigned level) const
{
  const poly_stmt &a = m_stmts[writer], &b = m_stmts[later];
  const std::vector<unsigned> &dimensions = m_schedules[writer].dimensions;
  auto is_dense = [&] (const reference &place) {
    const auto cells = place.step_along (dimensions[level]);
    return cells && std::abs (*cells * loop.stride) <= 1;
  };
  for (const reference *place : b.references ())
    if (place->target == a.write ().target
        && place->target->kind != storage::temporary
        && !(is_dense (a.write ()) && is_dense (*place)))
      {
        isl::map pairs = conflicts (a, a.write (), b, *place);
        for (unsigned outer = 0; outer <= level; outer++)
          pairs
              = isl_map_equate (pairs.release (), isl_dim_in, dimensions[outer],
                                isl_dim_out, dimensions[outer]);
        if (!isl::is_empty (pairs))
          return true;
      }
  return false;
}

/* Told that a loop is independent, GCC's vectorizer also disregards what it
   cannot analyse within one iteration.  It then gathers strided loads at the
   first of them, and strided stores at the last.  So in

     x = a[2 * i];  a[2 * i + k] = x;  y = a[2 * i + 1];

   it may load y before the store, which is wrong if k is 1.  */
bool
scanner::grouping_may_reorder (const loop_step &loop, unsigned level) const
{
  std::vector<unsigned> order;
  list_stmts (loop.body, order);
  for (std::size_t later = 0; later < order.size (); later++)
    for (std::size_t writer = 0; writer < later; writer++)
      if (meet_at_a_stride (order[writer], order[later], loop, level))
        return true;
  return false;
}

/* Fills in the schedules of PART, whose statements have the schedules
   SCHEDULES. SPLIT says which statements share the loop at a level, and ORDER
   what it scans. */
void
fill (const dependence_graph &part,
      const std::vector<stmt_schedule *> &schedules,
      const std::vector<unsigned> &order,
      partition (*split) (const dependence_graph &, unsigned level))
{
  unsigned level = schedules.front ()->positions.size (), position = 0;
  for (const std::vector<unsigned> &members : split (part, level))
    {
      dependence_graph inner = part.subgraph (members);
      std::vector<stmt_schedule *> inner_schedules;
      for (unsigned member : members)
        {
          inner_schedules.push_back (schedules[member]);
          schedules[member]->positions.push_back (position);
        }
      position++;
      if (level == inner.stmts.front ().depth ())
        continue;
      bool is_parallel = inner.is_parallel (order[level]);
      for (stmt_schedule *placed : inner_schedules)
        {
          placed->dimensions.push_back (order[level]);
          placed->is_parallel.push_back (is_parallel);
        }
      inner.enter (order[level]);
      fill (inner, inner_schedules, order, split);
    }
}

/* Statements share the loop at LEVEL if they did in the source.  */
partition
by_source_loop (const dependence_graph &part, unsigned level)
{
  partition result;
  for (unsigned t = 0; t < part.stmts.size (); t++)
    if (t > 0 && common_loops (part.stmts[t - 1], part.stmts[t]) > level)
      result.back ().push_back (t);
    else
      result.push_back ({ t });
  return result;
}

/* They share it only if they must: short loops vectorize more often.  */
partition
by_component (const dependence_graph &part, unsigned level)
{
  if (level < depth_of (part.stmts))
    return part.clusters ();
  /* Only a temporary can still tie statements, which then keep the source's
   * order.
   */
  partition singles;
  for (const std::vector<unsigned> &members : part.components ())
    for (unsigned member : members)
      singles.push_back ({ member });
  return singles;
}

code
scan (const dependence_graph &whole, const std::vector<unsigned> &order,
      partition (*split) (const dependence_graph &, unsigned),
      const ast_context &where, loop_kind kind)
{
  std::vector<stmt_schedule> schedules (whole.stmts.size ());
  std::vector<stmt_schedule *> all;
  for (stmt_schedule &placed : schedules)
    all.push_back (&placed);
  fill (whole, all, order, split);
  return scanner (whole.stmts, std::move (schedules), where, kind).scan ();
}

} // namespace

code
scan_in_source_order (const dependence_graph &source, const ast_context &where,
                      loop_kind kind)
{
  std::vector<unsigned> order (depth_of (source.stmts));
  std::iota (order.begin (), order.end (), 0);
  return scan (source, order, by_source_loop, where, kind);
}

code
scan_band (const dependence_graph &band, const std::vector<unsigned> &order,
           const ast_context &where, loop_kind kind)
{
  return scan (band, order, by_component, where, kind);
}

} // namespace peepx::loops
