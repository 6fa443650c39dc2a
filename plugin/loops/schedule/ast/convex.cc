#include "loops/schedule/ast/convex.h"

#include <map>

namespace peepx::loops
{
namespace
{

/* The domain of a statement inside some of its loops.  Their counters have
   become parameters, and the other dimensions are in the order of their loops.
 */
struct remainder
{
  unsigned stmt;
  isl::set domain;
};

class convex_scanner
{
public:
  convex_scanner (const std::vector<stmt_schedule> &schedules,
                  const std::vector<std::shared_ptr<const assignment>> &what,
                  symbol first_counter, symbol_table &symbols)
      : m_schedules (schedules), m_what (what), m_first (first_counter),
        m_symbols (symbols)
  {
  }

  /* CONTEXT is what the loops outside LEVEL have made sure of.  */
  std::optional<code> scan (const std::vector<remainder> &stmts, unsigned level,
                            const isl::set &context);

private:
  std::optional<code> scan_loop (std::vector<remainder> stmts, unsigned level,
                                 const isl::set &context);
  step run (unsigned stmt) const;
  symbol counter (unsigned level) const { return m_first + 2 * level + 1; }
  isl::set entered (isl::set domain, unsigned level) const;

  const std::vector<stmt_schedule> &m_schedules;
  const std::vector<std::shared_ptr<const assignment>> &m_what;
  const symbol m_first;
  symbol_table &m_symbols;
};

/* DOMAIN with its first dimension as the counter of LEVEL.  */
isl::set
convex_scanner::entered (isl::set domain, unsigned level) const
{
  const int last = isl_set_dim (domain.get (), isl_dim_param);
  return isl_set_set_dim_id (
      isl_set_move_dims (domain.release (), isl_dim_param, last, isl_dim_set, 0,
                         1),
      isl_dim_param, last, m_symbols.id (counter (level)).copy ());
}

step
convex_scanner::run (unsigned stmt) const
{
  const std::vector<unsigned> &dimensions = m_schedules[stmt].dimensions;
  run_step result{ m_what[stmt], std::vector<index_expr> (dimensions.size ()) };
  for (unsigned level = 0; level < dimensions.size (); level++)
    result.coordinates[dimensions[level]]
        = index_expr::variable (counter (level));
  return { std::move (result) };
}

std::optional<code>
convex_scanner::scan_loop (std::vector<remainder> stmts, unsigned level,
                           const isl::set &context)
{
  isl::set widest;
  for (const remainder &one : stmts)
    {
      const int inner = isl_set_dim (one.domain.get (), isl_dim_set) - 1;
      const isl::set own = isl_set_intersect_params (
          isl_set_remove_dims (one.domain.copy (), isl_dim_set, 1, inner),
          context.copy ());
      if (!widest
          || (!isl::is_subset (own, widest) && isl::is_subset (widest, own)))
        widest = own;
      else if (!isl::is_subset (own, widest))
        return std::nullopt;
    }
  const std::vector<isl::basic_set> pieces = pieces_of (isl_set_gist_params (
      isl_set_remove_redundancies (widest.release ()), context.copy ()));
  if (pieces.size () != 1)
    return std::nullopt;
  const std::optional<bounds> ends = bounds_of (m_symbols, pieces.front ());
  /* The loop tests only the constraints on its counter.  */
  const isl::set tested = isl_set_from_basic_set (
      isl_basic_set_drop_constraints_not_involving_dims (
          pieces.front ().copy (), isl_dim_set, 0, 1));
  /* isl leaves out a loop of one iteration.  */
  if (!ends || !tested || ends->low == ends->high)
    return std::nullopt;
  for (remainder &one : stmts)
    one.domain = entered (one.domain, level);
  std::optional<code> body = scan (
      stmts, level + 1,
      isl_set_intersect (context.copy (),
                         isl_set_params (entered (tested, level).release ())));
  if (!body)
    return std::nullopt;
  loop_step loop;
  loop.counter = counter (level);
  loop.low = ends->low;
  loop.high = ends->high;
  loop.body = std::move (*body);
  return code{ { std::move (loop) } };
}

std::optional<code>
convex_scanner::scan (const std::vector<remainder> &stmts, unsigned level,
                      const isl::set &context)
{
  std::map<unsigned, std::vector<remainder>> by_position;
  for (const remainder &one : stmts)
    by_position[m_schedules[one.stmt].positions[level]].push_back (one);
  code steps;
  for (const auto &[position, members] : by_position)
    if (const remainder &first = members.front ();
        level < m_schedules[first.stmt].dimensions.size ())
      {
        std::optional<code> loop = scan_loop (members, level, context);
        if (!loop)
          return std::nullopt;
        append (steps, std::move (*loop));
      }
    else if (members.size () == 1
             && isl::is_subset (context, isl_set_params (first.domain.copy ())))
      steps.push_back (run (first.stmt));
    else
      return std::nullopt;
  return steps;
}

} // namespace

std::optional<code>
scan_convex (const group &stmts, const std::vector<stmt_schedule> &schedules,
             const std::vector<std::shared_ptr<const assignment>> &assignments,
             symbol first_counter, const ast_context &where)
{
  std::vector<remainder> all;
  for (unsigned t = 0; t < stmts.size (); t++)
    {
      const poly_stmt &stmt = stmts[t];
      const std::vector<unsigned> &order = schedules[t].dimensions;
      if (isl_set_n_basic_set (stmt.domain.get ()) != 1
          || isl_set_involves_locals (stmt.domain.get ()) != isl_bool_false)
        return std::nullopt;
      isl_multi_aff *old = isl_multi_aff_identity_on_domain_space (
          isl_set_get_space (stmt.domain.get ()));
      for (unsigned level = 0; level < order.size (); level++)
        old = isl_multi_aff_set_at (old, order[level],
                                    stmt.coordinate (level).release ());
      all.push_back (
          { t, isl_set_preimage_multi_aff (stmt.domain.copy (), old) });
    }
  return convex_scanner (schedules, assignments, first_counter, *where.symbols)
      .scan (all, 0, where.context);
}

} // namespace peepx::loops
