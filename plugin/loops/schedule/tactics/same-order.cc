/* Runs a SCoP in the order of the source.  The new loops can still be faster:

     for (y...) for (x...)                 for (y...) for (x...) in vectors
       for (u < 5) for (v < 5)               out[y][x] += 25 terms;
         out[y][x] += w[u][v] * ...;

   prepare/ has unrolled windows, so that the loop over x is innermost.  Tests
   of counters have become the bounds of loops.  A call that is the same in each
   iteration leaves the loop, though it may set errno.  And one check before the
   nest shows that its arrays are apart, where GCC gives up on a loop with
   many.  */

#include "loops/schedule/ast/scan.h"
#include "loops/schedule/tactics/tactic.h"

namespace peepx::loops
{
namespace
{

/* Whether GCC may have kept the inner loops of MODEL scalar, for a reason that
   the new loops do not have.  */
bool
may_vectorize_better (const scop &model, const machine &target)
{
  std::size_t reads = 0;
  for (const statement &one : model.statements)
    {
      if (std::any_of (one.nodes.begin (), one.nodes.end (),
                       [] (const node &call) { return call.sets_errno; }))
        return true;
      reads += one.reads.size ();
    }
  return (!model.assumed.disjoint.empty ()
          && model.statements.size () * reads > target.most_alias_checks)
         || std::any_of (
             model.loops.begin (), model.loops.end (),
             [] (const source_loop &one) { return one.tests_counter; });
}

} // namespace

std::optional<candidate>
keep_order (const dependence_graph &whole, const ast_context &where,
            bool is_prepared)
{
  const environment &env = *where.env;
  const poly_stmt &main = dominant (whole.stmts);
  if (main.depth () == 0 || has_simd_sum (whole.stmts)
      || !(is_prepared
           || may_vectorize_better (where.symbols->model (), env.target))
      || !whole.subgraph ({ unsigned (&main - whole.stmts.data ()) })
              .is_parallel_innermost (main.depth () - 1))
    return std::nullopt;
  candidate result;
  if (!is_prepared)
    result.note ("vectors");
  auto is_frame = [] (const poly_stmt &one) {
    return one.is_border || isl_set_n_basic_set (one.domain.get ()) > 1;
  };
  if (std::none_of (whole.stmts.begin (), whole.stmts.end (), is_frame))
    result.steps = scan_in_source_order (whole, where);
  /* In one loop with the borders, the inside would have their tests again.  */
  else
    for (const std::vector<unsigned> &members : whole.clusters ())
      append (result.steps,
              scan_in_source_order (whole.subgraph (members), where));
  return result;
}

} // namespace peepx::loops
