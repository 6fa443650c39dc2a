/* Copies of a region laid over one another, an entry at a time.  Values that
   agree fold into the body, and those that differ become its parameters:

       log (a, "open", 3);     a->count = 0;          body (p, s):
       log (b, "read", 3);     b->count = 0;    =>      log (p, s, 3);
                                                        p->count = 0;  */

#pragma once

#include "outline/gimple/plan.h"

namespace peepx::outline
{

/* Whether the entries at OFFSET from A and from B do the same with the same
   parts of their regions.  */
bool wired_alike (const listing &code, position a, position b, position offset);

/* Equal for entries that are wired alike.  */
hashval_t wiring_hash (const listing &code, position start, position offset);

/* How constants that differ reach the body.  */
enum class passing
{
  by_argument,
  by_table
};

class overlay
{
public:
  overlay (const listing &code, const std::vector<position> &starts,
           passing style);

  position length () const { return m_plan.length; }

  /* Whether the copy number COPY could take in its next entry.  */
  bool can_grow (unsigned copy) const;

  /* Takes in the next entry of each copy; they must be wired alike.  Returns
     false if that needs parameters which no body can have.  */
  bool grow ();

  /* Works out the exits, outputs and savings of the copies as they now stand.
     Returns null if a region cannot end here.  A copy that leaves its region
     unlike the first one does is marked as unfit.  */
  const plan *close ();

  /* The forecasts of the plan that `close' gave.  */
  std::vector<cost> forecasts () const;

private:
  /* What is known of one copy.  */
  struct copy_state
  {
    cost size = 0, arguments = 0;
    std::optional<handler> on_throw;
  };

  /* A result that later entries, or code elsewhere, may use.  */
  struct open_result
  {
    position offset, last_use;
  };

  bool add_value (unsigned index);
  bool add_offsets (source &from, unsigned index);
  unsigned parameter_limit () const;
  bool suits_table (tree type) const;
  void add_field (tree type);
  void add_argument (unsigned index);
  void read_column (unsigned index);
  std::optional<source> as_parameter (tree type, unsigned index);
  void charge_use (const value &use, const source &from);
  void add_links ();
  void add_result ();
  bool find_outputs ();
  bool find_exits ();
  bool keeps_chains_flat ();
  bool can_defer (position offset) const;
  bool can_be_jumped_to () const;
  bool leaves_alike (position start) const;
  void price ();
  cost frame_cost (const result_layout &results) const;
  cost body_cost (const result_layout &results) const;
  cost call_cost (const result_layout &results) const;
  cost site_cost (unsigned copy, cost call, cost frame) const;
  cost table_cost (unsigned copy) const;
  cost loop_cost () const;
  cost own_size (unsigned copy) const;
  cost size_without_body (unsigned copy) const;
  bool shares_its_end (unsigned copy) const;
  bool ends_in_tail_call () const;
  cost site_penalty (position start) const;
  cost weight (item what) const { return m_costs.weights[unsigned (what)]; }

  const listing &m_code;
  const target_costs &m_costs;
  const position m_leader;
  const passing m_style;
  plan m_plan;
  std::vector<copy_state> m_copies;
  std::vector<argument> m_column;
  std::vector<open_result> m_open_results;
  std::vector<departure> m_open_links;
  /* A loop, once entered, must be taken whole.  */
  position m_min_length = 0;
  /* The last call whose exceptions are caught in its function.  */
  std::optional<position> m_last_caught;
  std::optional<position> m_last_call;
  unsigned m_calls = 0;
  bool m_has_branch = false, m_has_loop = false, m_has_effect = false;
  bool m_is_in_long_block = false;
  /* The offsets at which some copy has a chained call.  */
  std::set<position> m_chained_calls;
  cost m_body_size = 0;
  /* The size of what follows the last constant that differs.  */
  cost m_common_end = 0;
  unsigned m_passed_count = 0, m_row_bytes = 0, m_narrow_indices = 0;
  std::set<std::pair<unsigned, HOST_WIDE_INT>> m_listed_addresses;
  /* The parameters and results that the body must keep over a call.  */
  std::vector<bool> m_saved_parameters, m_saved_results;
  unsigned m_saved_parameter_count = 0, m_saved_result_count = 0;
};

} // namespace peepx::outline
