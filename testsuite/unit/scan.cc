/* Makes loops for random statements, and checks that they visit each instance
   once, in order.  */

#include "support/check.h"
#include "support/scops.h"

#include "loops/schedule/ast/convex.h"

#include <numeric>
#include <random>

using namespace peepx;
using namespace peepx::loops;
using namespace peepx::unit;

namespace
{

using numbers = std::vector<std::int64_t>;

/* No counter is further from 0.  */
constexpr int reach = 4;
constexpr unsigned most_loops = 3;

std::mt19937 dice;

unsigned
below (unsigned end)
{
  return dice () % end;
}

/* The sum of FACTORS times 1, m, n and the coordinates is zero, or more.  */
struct limit
{
  numbers factors;
  bool is_equation;
};

/* A union of convex sets.  */
using domain = std::vector<std::vector<limit>>;

limit
random_limit (unsigned depth)
{
  limit one{ numbers (3 + depth), below (5) == 0 };
  one.factors[0] = int (below (5)) - 1;
  for (unsigned terms = 1 + below (3); terms > 0; terms--)
    one.factors[1 + below (2 + depth)]
        = (below (2) ? 1 : -1) * (below (8) ? 1 : 2);
  return one;
}

domain
random_domain (unsigned depth)
{
  domain all (below (5) ? 1 : 2);
  for (std::vector<limit> &piece : all)
    for (unsigned count = below (4); count > 0; count--)
      piece.push_back (random_limit (depth));
  return all;
}

std::string
text_of (const domain &all, unsigned depth)
{
  const std::string names[] = { "1", "m", "n", "i", "j", "k" };
  std::string tuple, box = "true", pieces = "false";
  for (unsigned d = 0; d < depth; d++)
    {
      tuple += (d ? ", " : "") + names[3 + d];
      box += " and -" + std::to_string (reach) + " <= " + names[3 + d]
             + " <= " + std::to_string (reach);
    }
  for (const std::vector<limit> &piece : all)
    {
      pieces += " or " + box;
      for (const auto &[factors, is_equation] : piece)
        {
          pieces += " and " + std::to_string (factors[0]);
          for (unsigned v = 1; v < factors.size (); v++)
            pieces += " + " + std::to_string (factors[v]) + names[v];
          pieces += is_equation ? " = 0" : " >= 0";
        }
    }
  return "[m, n] -> { [" + tuple + "] : " + pieces + " }";
}

bool
contains (const domain &all, const numbers &values)
{
  auto holds = [&] (const limit &one) {
    const std::int64_t sum = std::inner_product (
        values.begin (), values.end (), one.factors.begin (), std::int64_t (0));
    return one.is_equation ? sum == 0 : sum >= 0;
  };
  return std::any_of (all.begin (), all.end (), [&] (const auto &piece) {
    return std::all_of (piece.begin (), piece.end (), holds);
  });
}

/* A statement that comes after those of EARLIER, and may share their loops.  */
stmt_schedule
random_schedule (const std::vector<stmt_schedule> &earlier)
{
  stmt_schedule placed;
  if (!earlier.empty ())
    {
      placed.positions = earlier.back ().positions;
      placed.positions.resize (placed.positions.size ()
                               - below (placed.positions.size ()));
      placed.positions.back ()++;
    }
  const unsigned depth = std::max<int> (below (most_loops + 1),
                                        int (placed.positions.size ()) - 1);
  placed.positions.resize (depth + 1);
  placed.dimensions.resize (depth);
  std::iota (placed.dimensions.begin (), placed.dimensions.end (), 0);
  if (depth > 0)
    std::swap (placed.dimensions[0], placed.dimensions[below (depth)]);
  return placed;
}

/* When the instance at COORDINATES runs.  */
numbers
time_of (const stmt_schedule &placed, const numbers &coordinates)
{
  numbers time = { placed.positions[0] };
  for (unsigned level = 0; level < coordinates.size (); level++)
    time.insert (time.end (), { coordinates[placed.dimensions[level]],
                                placed.positions[level + 1] });
  return time;
}

struct program
{
  std::vector<domain> domains;
  std::vector<stmt_schedule> schedules;

  /* Adds the times of the instances of STMT that start with VALUES.  */
  void list (unsigned stmt, numbers values, std::vector<numbers> &times) const
  {
    if (values.size () < 3 + schedules[stmt].dimensions.size ())
      for (values.push_back (-reach); values.back () <= reach; values.back ()++)
        list (stmt, values, times);
    else if (contains (domains[stmt], values))
      times.push_back (
          time_of (schedules[stmt], { values.begin () + 3, values.end () }));
  }

  void run (const code &steps, numbers &symbols,
            std::vector<numbers> &times) const
  {
    for (const step &one : steps)
      if (const auto *branch = std::get_if<branch_step> (&one.action))
        run (branch->condition.evaluate (symbols) ? branch->then
                                                  : branch->otherwise,
             symbols, times);
      else if (const auto *loop = std::get_if<loop_step> (&one.action))
        for (std::int64_t &at = symbols[loop->counter]
             = loop->low.evaluate (symbols);
             at <= loop->high.evaluate (symbols); at++)
          run (loop->body, symbols, times);
      else
        {
          const auto &[what, coordinates] = std::get<run_step> (one.action);
          numbers at;
          for (const index_expr &each : coordinates)
            at.push_back (each.evaluate (symbols));
          times.push_back (time_of (schedules[what->origin], at));
        }
  }
};

/* Whether the loops of a random program are right; nothing if it is left to
   isl.  */
std::optional<bool>
try_one (const scop &model)
{
  program all;
  group stmts (1 + below (3));
  std::vector<std::shared_ptr<const assignment>> assignments;
  for (poly_stmt &stmt : stmts)
    {
      auto what = std::make_shared<assignment> ();
      what->origin = assignments.size ();
      assignments.push_back (what);
      all.schedules.push_back (random_schedule (all.schedules));
      const unsigned depth = all.schedules.back ().dimensions.size ();
      all.domains.push_back (random_domain (depth));
      stmt.loops.resize (depth);
      stmt.domain = isl_set_read_from_str (
          model.isl->get (), text_of (all.domains.back (), depth).c_str ());
    }
  symbol_table symbols (model);
  ast_context where;
  where.symbols = &symbols;
  where.context
      = isl_set_read_from_str (model.isl->get (), "[m, n] -> { : m <= n }");
  const std::optional<code> steps
      = scan_convex (stmts, all.schedules, assignments, symbols.size (), where);
  if (!steps)
    return std::nullopt;
  for (std::int64_t m = -2; m <= 2; m++)
    for (std::int64_t n = m; n <= 3; n++)
      {
        std::vector<numbers> wanted, got;
        for (unsigned t = 0; t < stmts.size (); t++)
          all.list (t, { 1, m, n }, wanted);
        std::sort (wanted.begin (), wanted.end ());
        numbers values (symbols.size () + 2 * most_loops);
        values[coordinate_symbols] = m;
        values[coordinate_symbols + 1] = n;
        all.run (*steps, values, got);
        if (got != wanted)
          return false;
      }
  return !model.isl->failed () && !symbols.failed ();
}

} // namespace

int
main ()
{
  const isl::context isl;
  const scop model
      = parsed ("SCoP at line 1\ncontext: [m, n] -> { : }\nend of SCoP\n", isl);
  constexpr unsigned count = 2000;
  unsigned right = 0, wrong = 0;
  for (unsigned number = 0; number < count; number++)
    if (const std::optional<bool> is_right = try_one (model))
      ++(*is_right ? right : wrong);
  check (wrong == 0, "loops visit each instance once, in order");
  check (right > count * 3 / 4, "most domains need no help from isl");
  return failures != 0;
}
