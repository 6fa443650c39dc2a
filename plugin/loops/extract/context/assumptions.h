/* What the model takes for granted about its parameters.

     for (unsigned i = 0; i <= n; i++)      assumed: n < 2^32 - 1
       a[i + k] = 0;                        assumed: n + k < 2^32

   Without the first the loop might not end, and without the second the
   subscript might wrap.  Modelling either exactly would cost much and serve no
   real program, so the check sends such calls to the original nest.  */

#pragma once

#include "loops/extract/context/symbols.h"

namespace peepx::loops::modelling
{

/* Keeps preconditions::assumptions, in the order in which they are made.  */
class assumption_list
{
public:
  assumption_list (symbol_table &symbols, preconditions &facts)
      : m_symbols (symbols), m_facts (facts)
  {
  }

  /* Assumes that there is no point in POINTS.  Costs the check nothing if the
     ranges of the parameters already say so.  */
  void exclude (const isl::set &points);
  /* Assumes that VALUE, an affine function of parameters alone, is 0.  */
  void assume_zero (const polynomial &value);
  void assume_not_null (const polynomial &address);
  /* Assumes that VALUE is in the range of TYPE throughout DOMAIN; false if that
     cannot be tested.  While the exit test of a loop is being modelled the loop
     has no domain: then DOMAIN is null, and the assumption is deferred.  */
  bool assume_fits (const polynomial &value, tree type, const isl::set &domain,
                    gimple *user);
  /* Makes the deferred assumptions, now that their DOMAIN is known.  */
  bool resolve_deferred (const isl::set &domain);

  /* Marks the assumptions so far as those on which the known domains rest.  A
     load that is hoisted from a known domain is safe only once they have been
     tested; later ones may need its value, and so must wait for it.  */
  void settle () { m_settled = m_facts.assumptions.size (); }
  size_t settled () const { return m_settled; }

  /* Whether one assumption alone rules out every value of the parameters.  */
  bool is_contradictory () const;

private:
  struct deferred_fit
  {
    polynomial value;
    tree type;
    gimple *user;
  };

  bool assume_product_fits (const polynomial &value, tree type,
                            const isl::set &domain, gimple *user);

  symbol_table &m_symbols;
  preconditions &m_facts;
  std::vector<deferred_fit> m_deferred;
  size_t m_settled = 0;
};

} // namespace peepx::loops::modelling
