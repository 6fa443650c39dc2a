/* Stage 4, search: what copies have in common.

   spelling.h turns the listing into a text whose repeats are candidates.  The
   unifier then generalizes the copies of a candidate to one region, an entry at
   a time; in the literature this is anti-unification.  Values that agree fold
   into the body, and those that differ become its parameters:

       log (a, "open", 3);     a->count = 0;          body (p, s):
       log (b, "read", 3);     b->count = 0;    =>      log (p, s, 3);
                                                        p->count = 0;

   The best length is not known beforehand: one more entry may need two more
   parameters, or close a branch and so save an exit.  Hence a unifier can be
   closed at each length and then grown further.  The result is a plan, a plain
   value; nothing here changes the code.  */

#pragma once

#include "outline/gimple/search/parameters.h"

namespace peepx::outline
{

/* Whether the entries at OFFSET from A and from B do the same with the same
   parts of their regions: they have one shape, use the results of the same
   entries, and are reached by the same branches.  */
bool wired_alike (const listing &code, position a, position b, position offset);

/* Equal for entries that are wired alike.  */
hashval_t wiring_hash (const listing &code, position start, position offset);

class unifier
{
public:
  /* Begins with empty copies at STARTS, which ascend.  */
  unifier (const listing &code, const std::vector<position> &starts,
           passing style);
  unifier (const unifier &) = delete;

  position length () const { return m_plan.length; }
  const measures &sizes () const { return m_sizes; }

  /* Whether the copy number COPY could take in its next entry.  */
  bool can_grow (unsigned copy) const;

  /* Takes in the next entry of each copy; they must be wired alike.  Returns
     false, and is of no further use, if that needs parameters which no body can
     have.  */
  bool grow ();

  /* Works out the exits, outputs and runs of the copies as they now stand, and
     which of them fit.  Returns null if a region cannot end here.  The plan is
     yet to be priced, and holds until the next call of `grow'.  */
  plan *close ();

private:
  /* A result that later entries, or code elsewhere, may use.  */
  struct open_result
  {
    position offset, last_use;
  };

  void add_links ();
  void add_result ();
  bool find_outputs ();
  bool find_exits ();
  bool keeps_chains_flat ();
  bool can_defer (position offset) const;
  bool can_be_jumped_to () const;
  bool leaves_alike (position start) const;

  const listing &m_code;
  const target_costs &m_costs;
  /* The start of the first copy, which stands for all in what they share.  */
  const position m_first;
  plan m_plan;
  measures m_sizes;
  parameter_finder m_parameters;
  /* For each copy, where its exceptions go, once it has a call that throws.  */
  std::vector<std::optional<handler>> m_handlers;
  std::vector<open_result> m_open_results;
  /* The edges whose destinations are not in the region, or not yet.  */
  std::vector<exit_edge> m_open_links;
  /* A loop, once entered, must be taken whole.  */
  position m_min_length = 0;
  /* The last call whose exceptions are caught in its function.  */
  std::optional<position> m_last_caught;
  bool m_has_loop = false, m_has_effect = false;
  /* The offsets at which some copy has a chained call.  */
  std::set<position> m_chained_calls;
};

} // namespace peepx::outline
