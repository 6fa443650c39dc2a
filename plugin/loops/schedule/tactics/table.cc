/* The table of tactics, and the choice among their candidates.  */

#include "loops/schedule/analysis/band.h"
#include "loops/schedule/choice/contest.h"
#include "loops/schedule/tactics/tactic.h"

#include <cmath>

namespace peepx::loops
{
namespace
{

struct tactic
{
  /* For the dump, and for a remark on what blocked it.  */
  const char *name;
  scope takes;
  candidates (*propose) (problem &);
  /* It is not asked once a candidate gains this much: it would spend much time
     in isl, and seldom do better.  */
  double enough = HUGE_VAL;
};

/* What tactics that schedule the inside of a loop anew take to be enough.  */
constexpr double ample_gain = 3;

/* The order only settles ties, so those that gain the most come first.  */
constexpr tactic tactics[] = {
  { "fusion", scope::clusters, fuse_streams },
  { "contractions", scope::clusters, tile_contractions },
  { "register tiles", scope::nest, tile_for_registers },
  { "splitting", scope::nest, split_at_pivot },
  { "interchange or cache tiles", scope::nest, tile_for_caches },
  { "scalar expansion", scope::nest, expand_temporaries, ample_gain },
  { "inner nests", scope::nest, keep_outer_loop, ample_gain },
  { "threads", scope::nest, share_among_threads, 1.5 },
  { "columns", scope::nest, sink_columns, ample_gain },
  /* On triangles and small sizes, lanes beat even tiles that gain much.  */
  { "lanes", scope::clusters, run_in_lanes, 5 * ample_gain },
};

/* Whether PART is as deep as any of the group that GIVEN is in.  */
bool
is_main (const problem &given, const dependence_graph &part)
{
  return depth_of (part.stmts) == depth_of (given.whole.stmts);
}

/* The best of JOINT, which run the same clusters of GIVEN, and of those
   clusters one by one.  */
std::optional<candidate>
choose_joint (const problem &given, const char *name, candidates joint)
{
  const unsigned count = joint.front ().clusters;
  std::vector<unsigned> members;
  for (unsigned at = 0; at < count; at++)
    members.insert (members.end (), given.clusters[at].begin (),
                    given.clusters[at].end ());
  std::sort (members.begin (), members.end ());
  const dependence_graph part = given.whole.subgraph (members);
  contest all (part, given.where, is_main (given, part));
  for (candidate &one : joint)
    all.enter (name, std::move (one));
  /* A fusion owes most of its gain to the code inside it.  */
  if (!given.where.env->ignores_sizes && all.usual_gain () < 2 * ample_gain)
    if (auto apart = schedule_group (part, given.where, false))
      all.enter ("distribution", std::move (*apart));
  std::optional<candidate> result = all.winner ();
  if (result)
    result->clusters = count;
  return result;
}

/* Whether isl or the symbol table has failed in a tactic whose candidates can
   be done without.  If so, they may be used again.  */
bool
recovers (const ast_context &where, const contest &so_far)
{
  const isl::context &isl = *where.symbols->model ().isl;
  if (!(isl.failed () || where.symbols->failed ()) || so_far.is_empty ()
      || !where.layers.empty ())
    return false;
  isl.set_budget (where.env->max_operations / 2);
  where.symbols->forget_failure ();
  return true;
}

/* Whether every unexpanded temporary lives within one iteration of the
   innermost loop, so that one variable serves it in any order of the loops.  */
bool
has_only_private_temporaries (const group &stmts)
{
  return std::all_of (stmts.begin (), stmts.end (), [] (const poly_stmt &stmt) {
    return !stmt.write ().is_unexpanded ()
           || stmt.write ().moves_with (stmt.depth () - 1);
  });
}

} // namespace

problem::problem (const dependence_graph &whole, const partition &clusters,
                  std::size_t first, const ast_context &where)
    : source (whole.subgraph (clusters[first])), where (where), whole (whole),
      clusters (clusters.begin () + first, clusters.end ())
{
}

candidates
problem::decline (const char *why)
{
  m_reason = why;
  return {};
}

bool
problem::is_in (scope wanted) const
{
  if (where.symbols->model ().isl->failed () || where.symbols->failed ())
    return false;
  return wanted == scope::clusters
         || (depth_of (source.stmts) >= 2
             && !dominant (source.stmts).is_border);
}

const dependence_graph *
problem::band ()
{
  if (!std::exchange (m_has_sought_band, true))
    {
      if (!has_unexpanded_temporary (source.stmts))
        m_band = find_band (source, where.env->dump);
      /* A skew would part the users of one scalar.  */
      else if (has_only_private_temporaries (source.stmts)
               && is_band_already (source))
        m_band = source;
    }
  return m_band ? &*m_band : nullptr;
}

std::optional<candidate>
choose (problem given)
{
  const ast_context &where = given.where;
  contest all (given.source, where, is_main (given, given.source));
  std::string obstacles;
  auto blame = [&] (const std::string &clause) {
    obstacles += (obstacles.empty () ? "" : "; ") + clause;
  };
  for (const tactic &each : tactics)
    {
      if (!given.is_in (each.takes) || all.usual_gain () >= each.enough
          || (where.env->ignores_sizes && !all.is_empty ()))
        continue;
      candidates found = each.propose (given);
      if (recovers (where, all))
        break;
      if (const char *reason = given.take_reason ())
        blame (each.name + std::string (": ") + reason);
      /* Those that take the most clusters come first.  */
      std::map<unsigned, candidates, std::greater<>> by_clusters;
      for (candidate &one : found)
        if (one.clusters == 1)
          all.enter (each.name, std::move (one));
        else
          by_clusters[one.clusters].push_back (std::move (one));
      for (auto &[count, same] : by_clusters)
        if (auto joint = choose_joint (given, each.name, std::move (same)))
          return joint;
    }
  std::optional<candidate> result = all.winner ();
  if (!result && !all.is_empty ())
    blame (all.shortfall ());
  if (where.layers.empty () && is_main (given, given.source)
      && where.obstacles->empty ())
    *where.obstacles = obstacles;
  return result;
}

} // namespace peepx::loops
