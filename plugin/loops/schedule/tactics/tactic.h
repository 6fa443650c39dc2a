/* Tactics: the ways to run a group of statements faster.

   A tactic is a function from a problem to candidates.  It returns none where
   it does not apply, and leaves their prices to choice/.  It changes nothing
   but the symbol table, in which unused symbols are harmless, and it does not
   ask what other tactics would do: table.cc lists them all, and makes the one
   choice.

   Each candidate must run every instance once, and keep every dependence.  A
   tactic that places only the outer loops hands what is inside them back to
   schedule_group.  */

#pragma once

#include "loops/schedule/ast/nest.h"

namespace peepx::loops
{

/* The part of a SCoP that a tactic takes.  */
enum class scope
{
  /* A cluster, and as many of those after it as the tactic likes.  */
  clusters,
  /* One cluster, at least two loops deep, that is not a border.  */
  nest
};

/* In no order.  */
using candidates = std::vector<candidate>;

/* Statements in the coordinates of the source, and the place where they run. */
class problem
{
public:
  /* The cluster at FIRST among the CLUSTERS of WHOLE.  */
  problem (const dependence_graph &whole, const partition &clusters,
           std::size_t first, const ast_context &where);

  bool is_in (scope wanted) const;

  /* SOURCE as a permutable band, or null if there is none.  isl's scheduler is
     costly, so it runs at most once, and only if some tactic asks.  */
  const dependence_graph *band ();

  /* Returns no candidate, and keeps WHY for the remark.  It is for a tactic
     that the author of such a nest could have hoped for.  */
  candidates decline (const char *why);
  /* What the latest tactic to decline has said, once; or null.  */
  const char *take_reason () { return std::exchange (m_reason, nullptr); }

  /* The statements to schedule.  */
  const dependence_graph source;
  const ast_context &where;
  /* For scope::clusters: the group that SOURCE is a part of, and the clusters
     of that group from SOURCE on.  */
  const dependence_graph &whole;
  const partition clusters;

private:
  const char *m_reason = nullptr;
  bool m_has_sought_band = false;
  std::optional<dependence_graph> m_band;
};

/* The tactics, each in the file named beside it.  */

candidates fuse_streams (problem &);        /* fusion.cc */
candidates tile_for_registers (problem &);  /* register-tiles.cc */
candidates split_at_pivot (problem &);      /* splitting.cc */
candidates tile_for_caches (problem &);     /* cache-tiles.cc */
candidates expand_temporaries (problem &);  /* expansion.cc */
candidates tile_contractions (problem &);   /* contractions.cc */
candidates run_in_lanes (problem &);        /* lanes.cc */
candidates keep_outer_loop (problem &);     /* outer-loop.cc */
candidates share_among_threads (problem &); /* threads.cc */
candidates sink_columns (problem &);        /* columns.cc */

/* The candidate to use for GIVEN, if any beats the loops of the source.  */
std::optional<candidate> choose (problem given);

/* Code for all of SOURCE, which has the coordinates of the source; nothing if
   no part of it gains.  Unless it MAY_JOIN them, tactics get one cluster at a
   time.  */
std::optional<candidate> schedule_group (const dependence_graph &source,
                                         const ast_context &where,
                                         bool may_join = true);

/* WHOLE, which is all of a SCoP, in the order of the source, if it could gain
   even so.  It IS_PREPARED if prepare/ has changed it.  See same-order.cc.  */
std::optional<candidate> keep_order (const dependence_graph &whole,
                                     const ast_context &where,
                                     bool is_prepared);

/* The loop of SOURCE to give to schedule_inside.  It must have a common one. */
unsigned loop_to_keep (const environment &env, const dependence_graph &source);

/* Leaves loop KEPT outermost, and schedules the others.  All statements of
   SOURCE must share it, and it must be forward.  */
candidates schedule_inside (const dependence_graph &source,
                            const ast_context &where, unsigned kept);

} // namespace peepx::loops
