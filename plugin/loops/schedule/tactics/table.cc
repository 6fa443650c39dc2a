/* The table of tactics, and the choice among their candidates.  */

#include "loops/schedule/analysis/band.h"
#include "loops/schedule/tactics/tactic.h"

namespace peepx::loops
{
namespace
{

struct tactic
{
  /* For the dump.  */
  const char *name;
  scope takes;
  candidates (*propose) (problem &);
};

/* Those that gain the most come first.  Fusion leads because it only adds an
   outer loop, inside which the others still get their turn.  */
constexpr tactic tactics[] = {
  { "fusion", scope::clusters, fuse_streams },
  { "register tiles", scope::nest, tile_for_registers },
  { "splitting", scope::nest, split_at_pivot },
  { "cache tiles", scope::nest, tile_for_caches },
  { "expansion", scope::nest, expand_temporaries },
  { "nested sums", scope::nest, tile_nested_sums },
  { "outer loop", scope::nest, keep_outer_loop },
  { "threads", scope::nest, share_among_threads },
  { "columns", scope::nest, sink_columns },
  { "unrolled", scope::unrolled_scop, vectorize_unrolled },
};

void
dump_choice (const problem &given, const tactic &chosen)
{
  std::FILE *dump = given.where.env->dump;
  if (!dump)
    return;
  std::fprintf (dump, "tactic: %s for", chosen.name);
  for (const poly_stmt &stmt : given.source.stmts)
    std::fprintf (dump, " S%u", stmt.origin);
  std::fputc ('\n', dump);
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

problem::problem (const dependence_graph &whole, const ast_context &where)
    : source (whole), where (where), whole (whole)
{
}

bool
problem::is_in (scope wanted) const
{
  if (where.symbols->model ().isl->failed ())
    return false;
  if (clusters.empty ())
    return wanted == scope::unrolled_scop;
  return wanted == scope::clusters
         || (wanted == scope::nest && depth_of (source.stmts) >= 2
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

/* Candidates carry no price that holds across tactics, so the table's order
   ranks them.  The tactics after the first that has any could not win, and are
   not asked: each would spend isl's budget.  */
std::optional<candidate>
choose (problem given)
{
  for (const tactic &each : tactics)
    if (given.is_in (each.takes))
      if (candidates found = each.propose (given); !found.empty ())
        {
          dump_choice (given, each);
          return std::move (found.front ());
        }
  return std::nullopt;
}

} // namespace peepx::loops
