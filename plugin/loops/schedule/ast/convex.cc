#include "loops/schedule/ast/convex.h"

#include "loops/schedule/ast/polyhedra.h"

namespace peepx::loops
{
namespace
{

using op = index_expr::op;

/* Of one statement's domain.  Each gets a copy of the statement.  */
constexpr std::size_t most_pieces = 8;

/* A convex part of a statement's domain.  Variable L is the counter of the loop
   at level L.  */
struct piece
{
  unsigned stmt;
  inequalities domain;
  /* By level: the counter, or its one value if it has no loop.  */
  inequalities coordinates;
};

/* In the order of their positions.  */
using pieces = std::vector<piece>;

/* Pieces that lie wholly within some constraints, and wholly beyond them.  */
struct sides
{
  pieces inside, outside;
};

/* Sorts all of SOME into FOUND by LIMITS, or none of them.  */
bool
take_sides (const pieces &some, const inequalities &limits,
            const inequalities &known, sides &found)
{
  std::vector<bool> is_inside;
  for (const piece &one : some)
    {
      const inequalities all = one.domain + known;
      is_inside.push_back (std::all_of (
          limits.begin (), limits.end (),
          [&] (const inequality &limit) { return implies (all, limit); }));
      if (!is_inside.back () && !is_contradictory (all + limits))
        return false;
    }
  for (std::size_t at = 0; at < some.size (); at++)
    (is_inside[at] ? found.inside : found.outside).push_back (some[at]);
  return true;
}

bool
holds_for (const pieces &some, const inequality &claim,
           const inequalities &known)
{
  return std::all_of (some.begin (), some.end (), [&] (const piece &one) {
    return implies (one.domain + known, claim);
  });
}

/* Whether ONE has a variable from FIRST to before END.  */
bool
involves (const inequality &one, unsigned first, unsigned end)
{
  return std::any_of (one.factors.begin () + first, one.factors.begin () + end,
                      [] (std::int32_t factor) { return factor != 0; });
}

/* Takes VARIABLE out of ALL by EQUATION.  Returns whether it could.  */
bool
substitute_in (inequalities &all, const inequality &equation, unsigned variable)
{
  for (inequality &one : all)
    if (const auto result = substitute (one, equation, variable))
      one = *result;
    else
      return false;
  return true;
}

/* Leaves each counter that an equation of DOMAIN fixes in that equation alone,
   so that the other constraints can be tested further out.  Returns false for a
   stride, as in i = 2 * j.  */
bool
isolate_equations (inequalities &domain, unsigned levels)
{
  for (unsigned level = levels; level-- > 0;)
    for (const inequality &one : domain)
      if (one.factors[level] > 0 && !involves (one, level + 1, levels)
          && std::count (domain.begin (), domain.end (), one.mirrored ()))
        {
          const inequality equation = one;
          if (equation.factors[level] != 1
              || !substitute_in (domain, equation, level))
            return false;
          domain.insert (domain.begin (), { equation, equation.mirrored () });
          break;
        }
  return true;
}

bool
is_branch (const step &one)
{
  return std::holds_alternative<branch_step> (one.action);
}

/* Makes one test of two that are nested and have no other arms.  */
step
joined (branch_step outer)
{
  if (outer.otherwise.empty () && outer.then.size () == 1)
    if (const auto *inner = std::get_if<branch_step> (&outer.then[0].action);
        inner && inner->otherwise.empty ())
      return { branch_step{
          index_expr::binary (op::both, outer.condition, inner->condition),
          inner->then,
          {} } };
  return { std::move (outer) };
}

/* KNOWN is always what the code around LEVEL has made sure of.  */
class convex_scanner
{
public:
  convex_scanner (const std::vector<stmt_schedule> &schedules,
                  const std::vector<std::shared_ptr<const assignment>> &what,
                  const variable_table &variables, unsigned levels)
      : m_schedules (schedules), m_what (what), m_variables (variables),
        m_levels (levels)
  {
  }

  code scan (const pieces &all, unsigned level, const inequalities &known);
  bool has_given_up () const { return m_has_given_up; }

private:
  std::vector<pieces> by_position (const pieces &all, unsigned level) const;
  inequalities find_guard (const pieces &some, unsigned level,
                           const inequalities &known, sides &found) const;
  step branch (const inequalities &guard, const sides &arms, unsigned level,
               const inequalities &known);
  inequalities limits_of (const piece &one, unsigned level,
                          const inequalities &known) const;
  code scan_loops (const pieces &some, unsigned level,
                   const inequalities &known);
  code scan_once (pieces some, const inequality &equation, unsigned level,
                  const inequalities &known);
  code scan_loop (const pieces &some, const inequalities &limits,
                  unsigned level, const inequalities &known);
  step run (const piece &one) const;
  bool has_loop_at (const piece &one, unsigned level) const
  {
    return level < m_schedules[one.stmt].dimensions.size ();
  }
  code give_up ()
  {
    m_has_given_up = true;
    return {};
  }

  const std::vector<stmt_schedule> &m_schedules;
  const std::vector<std::shared_ptr<const assignment>> &m_what;
  const variable_table &m_variables;
  const unsigned m_levels;
  bool m_has_given_up = false;
};

step
convex_scanner::run (const piece &one) const
{
  const std::vector<unsigned> &dimensions = m_schedules[one.stmt].dimensions;
  run_step result{ m_what[one.stmt],
                   std::vector<index_expr> (dimensions.size ()) };
  for (unsigned level = 0; level < dimensions.size (); level++)
    result.coordinates[dimensions[level]]
        = m_variables.value (one.coordinates[level]);
  return { std::move (result) };
}

/* Those that share a loop at LEVEL, and each of the others alone.  */
std::vector<pieces>
convex_scanner::by_position (const pieces &all, unsigned level) const
{
  auto position = [&] (const piece &one) {
    return m_schedules[one.stmt].positions[level];
  };
  std::vector<pieces> groups;
  for (const piece &one : all)
    if (!groups.empty () && has_loop_at (one, level)
        && position (groups.back ().front ()) == position (one))
      groups.back ().push_back (one);
    else
      groups.push_back ({ one });
  return groups;
}

/* An inequality, or both halves of an equation, that is still to be tested, can
   be tested before LEVEL, and sorts SOME into FOUND.  Empty if there is none.
 */
inequalities
convex_scanner::find_guard (const pieces &some, unsigned level,
                            const inequalities &known, sides &found) const
{
  for (const piece &one : some)
    {
      inequalities open;
      for (const inequality &each : one.domain)
        if (!involves (each, level, m_levels))
          open.push_back (each);
      for (const inequality &each : without_redundant (open, known))
        {
          const inequalities equation = { each, each.mirrored () };
          if (implies (one.domain + known, equation[1])
              && take_sides (some, equation, known, found))
            return equation;
          if (take_sides (some, { each }, known, found))
            return { each };
        }
    }
  return {};
}

step
convex_scanner::branch (const inequalities &guard, const sides &arms,
                        unsigned level, const inequalities &known)
{
  inequalities otherwise = known;
  if (guard.size () == 1 || implies (known, guard[1]))
    otherwise.push_back (guard[0].negated ());
  return joined ({ m_variables.test (guard[0], guard.size () == 2),
                   scan (arms.inside, level, known + guard),
                   scan (arms.outside, level, otherwise) });
}

/* The bounds that ONE puts on the counter of LEVEL, with those beyond which its
   inner loops would be empty.  */
inequalities
convex_scanner::limits_of (const piece &one, unsigned level,
                           const inequalities &known) const
{
  inequalities shadow = one.domain, limits;
  for (unsigned inner = m_levels; --inner > level;)
    shadow = eliminate (std::move (shadow), inner);
  for (const inequality &each : shadow)
    if (each.factors[level] != 0)
      limits.push_back (each);
  return without_redundant (limits, known);
}

/* SOME, where EQUATION gives the only value of the counter of LEVEL.  */
code
convex_scanner::scan_once (pieces some, const inequality &equation,
                           unsigned level, const inequalities &known)
{
  for (piece &one : some)
    if (!substitute_in (one.domain, equation, level)
        || !substitute_in (one.coordinates, equation, level))
      return give_up ();
  return scan (some, level + 1, known);
}

/* One loop for SOME, which all keep to LIMITS.  */
code
convex_scanner::scan_loop (const pieces &some, const inequalities &limits,
                           unsigned level, const inequalities &known)
{
  std::optional<index_expr> low, high;
  for (const inequality &each : limits)
    {
      if (std::abs (each.factors[level]) == 1
          && holds_for (some, each.mirrored (), known))
        return scan_once (some, each, level, known);
      const bool is_low = each.factors[level] > 0;
      std::optional<index_expr> &end = is_low ? low : high;
      const index_expr own = m_variables.bound (each, level);
      end = end ? index_expr::binary (is_low ? op::max : op::min, *end, own)
                : own;
    }
  if (!low || !high)
    return give_up ();
  loop_step loop;
  loop.counter = m_variables.name (level);
  loop.low = *low;
  loop.high = *high;
  loop.body = scan (some, level + 1, known + limits);
  if (some.size () > 1
      && std::all_of (loop.body.begin (), loop.body.end (), is_branch))
    return give_up ();
  return { { std::move (loop) } };
}

/* SOME share the loop at LEVEL, unless a bound of one shows that a few of them
   come wholly before the others.  */
code
convex_scanner::scan_loops (const pieces &some, unsigned level,
                            const inequalities &known)
{
  inequalities tried, common;
  for (const piece &one : some)
    for (const inequality &limit : limits_of (one, level, known))
      {
        if (std::count (tried.begin (), tried.end (), limit))
          continue;
        tried.push_back (limit);
        if (some.size () == 1 || holds_for (some, limit, known))
          common.push_back (limit);
        else if (sides parts; take_sides (some, { limit }, known, parts)
                              && !parts.inside.empty ())
          {
            if (limit.factors[level] > 0)
              std::swap (parts.inside, parts.outside);
            code steps = scan (parts.inside, level, known);
            append (steps, scan (parts.outside, level, known));
            return steps;
          }
      }
  if (some.size () > 1)
    common = without_redundant (common, known);
  return scan_loop (some, common, level, known);
}

code
convex_scanner::scan (const pieces &all, unsigned level,
                      const inequalities &known)
{
  const std::vector<pieces> groups = by_position (all, level);
  code steps;
  for (auto next = groups.begin (); next != groups.end () && !m_has_given_up;)
    {
      const pieces &some = *next++;
      sides arms;
      const inequalities guard = find_guard (some, level, known, arms);
      if (!guard.empty ())
        {
          while (next != groups.end ()
                 && take_sides (*next, guard, known, arms))
            ++next;
          steps.push_back (branch (guard, arms, level, known));
        }
      else if (has_loop_at (some.front (), level))
        append (steps, scan_loops (some, level, known));
      else if (without_redundant (some.front ().domain, known).empty ())
        steps.push_back (run (some.front ()));
      else
        return give_up ();
    }
  return steps;
}

/* As few convex sets as may be, which do not overlap, and are DOMAIN wherever
   CONTEXT holds.  */
std::vector<isl::basic_set>
disjoint_parts (const isl::set &domain, const isl::set &context)
{
  if (isl_set_n_basic_set (domain.get ()) <= 1)
    return pieces_of (domain);
  return pieces_of (isl_set_make_disjoint (isl_set_coalesce (
      isl_set_intersect_params (domain.copy (), context.copy ()))));
}

/* Adds PARTS, which are those of statement STMT, to ALL.  Returns whether it
   could.  */
bool
add_pieces (pieces &all, unsigned stmt,
            const std::vector<isl::basic_set> &parts,
            const std::vector<unsigned> &order, variable_table &variables,
            const inequalities &known)
{
  if (parts.size () > most_pieces)
    return false;
  inequalities counters (order.size ());
  for (unsigned level = 0; level < order.size (); level++)
    counters[level].factors[level] = 1;
  for (const isl::basic_set &part : parts)
    {
      std::optional<inequalities> own = variables.read (part, order);
      if (!own || !isolate_equations (*own, order.size ()))
        return false;
      if (!is_contradictory (*own + known))
        all.push_back ({ stmt, std::move (*own), counters });
    }
  return true;
}

} // namespace

std::optional<code>
scan_convex (const group &stmts, const std::vector<stmt_schedule> &schedules,
             const std::vector<std::shared_ptr<const assignment>> &assignments,
             symbol first_counter, const ast_context &where)
{
  std::vector<symbol> counters (depth_of (stmts));
  for (unsigned level = 0; level < counters.size (); level++)
    counters[level] = first_counter + 2 * level + 1;
  variable_table variables (*where.symbols, counters);
  const std::vector<isl::basic_set> context = pieces_of (where.context);
  const std::optional<inequalities> known
      = context.size () == 1 ? variables.read (context[0], {}) : std::nullopt;
  if (!known)
    return std::nullopt;
  pieces all;
  for (unsigned t = 0; t < stmts.size (); t++)
    if (!add_pieces (all, t, disjoint_parts (stmts[t].domain, where.context),
                     schedules[t].dimensions, variables, *known))
      return std::nullopt;
  std::stable_sort (
      all.begin (), all.end (), [&] (const piece &a, const piece &b) {
        return schedules[a.stmt].positions < schedules[b.stmt].positions;
      });
  convex_scanner scanner (schedules, assignments, variables, counters.size ());
  code steps = scanner.scan (all, 0, *known);
  if (scanner.has_given_up ())
    return std::nullopt;
  return steps;
}

} // namespace peepx::loops
