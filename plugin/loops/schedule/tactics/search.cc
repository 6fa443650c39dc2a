/* Loop distribution, which gives each cluster of a group to the tactics.

     for (i...)                            for (i...) for (j...)
       for (j...) {                          c[i][j] = 0;
         c[i][j] = 0;                      (the best candidate for)
         for (k...)                          c[i][j] += a[i][k] * b[k][j];
           c[i][j] += a[i][k] * b[k][j];
       }

   Clusters that gain nothing keep the loops of the source.  */

#include "loops/schedule/ast/scan.h"
#include "loops/schedule/tactics/tactic.h"

namespace peepx::loops
{
namespace
{

/* Clusters that run together: those of one candidate, or neighbours that gain
   nothing and so stay as they were written.  */
struct run_of_clusters
{
  std::optional<candidate> chosen;
  /* The positions of the statements, if there is no candidate.  */
  std::vector<unsigned> members = {};
};

} // namespace

std::optional<candidate>
schedule_group (const dependence_graph &source, const ast_context &where,
                bool may_join)
{
  std::vector<run_of_clusters> runs;
  bool has_gain = false;
  const partition clusters = source.clusters ();
  for (std::size_t next = 0; next < clusters.size ();)
    {
      const std::vector<unsigned> &members = clusters[next];
      if (auto chosen
          = choose (may_join ? problem (source, clusters, next, where)
                             : problem (source, { members }, 0, where)))
        {
          has_gain = true;
          next += chosen->clusters;
          runs.push_back ({ std::move (chosen) });
          continue;
        }
      if (runs.empty () || runs.back ().chosen)
        runs.emplace_back ();
      std::vector<unsigned> &run = runs.back ().members;
      run.insert (run.end (), members.begin (), members.end ());
      next++;
    }
  if (!has_gain)
    return std::nullopt;

  candidate all;
  for (auto &[chosen, members] : runs)
    if (chosen)
      all.add (std::move (*chosen));
    else
      {
        std::sort (members.begin (), members.end ());
        const dependence_graph rest = source.subgraph (members);
        if (has_simd_sum (rest.stmts))
          return std::nullopt;
        append (all.steps, scan_in_source_order (rest, where));
      }
  return all;
}

candidates
schedule_inside (const dependence_graph &source, const ast_context &where,
                 unsigned kept)
{
  nest outer (source, where);
  const isl::aff counter = where.symbols->value (outer.add_loop (kept));
  group stmts = source.stmts;
  for (poly_stmt &stmt : stmts)
    stmt.fix (kept, counter);
  auto inside = schedule_group (find_dependences (stmts), outer.where);
  if (!inside)
    return {};
  return { outer.around (std::move (*inside)) };
}

} // namespace peepx::loops
