/* Decides where a body gets each value of its region.

   The values that the copies have in one place make a column.  A column whose
   values agree is a constant of the body.  Any other needs a parameter, but one
   parameter serves all columns that differ from it by a fixed amount:

       p->a = 1;  p->b = 2;          body (x, k):
       q->a = 7;  q->b = 8;    =>      x->a = k;  x->b = k + 1;

   Fewer parameters mean shorter calls, and calls are what copies turn into.  */

#pragma once

#include "outline/gimple/search/measures.h"
#include "outline/gimple/search/plan.h"

namespace peepx::outline
{

/* How constants that differ reach the body.  */
enum class passing
{
  by_argument,
  by_table
};

/* Where in the region at START the value WHAT is defined, or `nowhere'.  */
position internal_offset (const value &what, position start);

class parameter_finder
{
public:
  /* Fills in the parameters and sources of GROWING, whose starts are set, and
     adds what they cost to SIZES.  */
  parameter_finder (const listing &code, passing style, plan &growing,
                    measures &sizes)
      : m_code (code), m_costs (code.owner (growing.starts[0]).costs),
        m_first (growing.starts[0]), m_style (style), m_plan (growing),
        m_sizes (sizes)
  {
  }

  /* Finds a source for each value of the entry just past the end of the plan.
     Returns false, and is of no further use, if one cannot be passed.  */
  bool add_entry ();

private:
  position length () const { return m_plan.length; }
  cost weight (item what) const { return m_costs.weights[unsigned (what)]; }
  void read_column (unsigned index);
  bool add_value (unsigned index);
  bool add_offsets (source &from, unsigned index);
  std::optional<source> as_parameter (tree type, unsigned index);
  unsigned parameter_limit () const;
  bool suits_table (tree type) const;
  void add_field (tree type);
  void add_argument (unsigned index);
  void charge_use (const value &use, const source &from);

  const listing &m_code;
  const target_costs &m_costs;
  /* The start of the first copy, which stands for all in what they share.  */
  const position m_first;
  const passing m_style;
  plan &m_plan;
  measures &m_sizes;
  /* The column in hand.  */
  std::vector<argument> m_column;
  bool m_is_in_long_block = false;
  /* The addresses in the table, and how many fields index them by one byte.  */
  std::set<std::pair<unsigned, HOST_WIDE_INT>> m_listed_addresses;
  unsigned m_narrow_indices = 0;
  /* By index and by offset: whether the body keeps the value over a call.  */
  std::vector<bool> m_saved_parameters, m_saved_results;
};

} // namespace peepx::outline
