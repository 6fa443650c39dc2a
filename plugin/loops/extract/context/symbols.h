/* The symbols of which polynomials are made, and their passage into isl.

   isl holds only what is affine, and i * n + j is not.  So values stay
   polynomials for as long as possible, and become isl functions once they have
   been cut into affine parts: a bound, a condition, one subscript.  */

#pragma once

#include "loops/extract/context/graph.h"
#include "loops/extract/context/preconditions.h"

namespace peepx::loops::modelling
{

/* Remembers why the latest attempt was given up.  Many attempts are only
   trials, as when a condition proves not to be affine and becomes a guard, so
   the reason counts only once the whole region is refused.  */
class refusal_log
{
public:
  /* Returns nothing, so that a caller can `return refuse (...)'.  */
  std::nullopt_t refuse (cause why, gimple *stmt)
  {
    latest = { why, stmt };
    return std::nullopt;
  }
  /* Blames STMT, unless the reason already names a statement.  */
  void blame (gimple *stmt)
  {
    if (!latest.statement)
      latest.statement = stmt;
  }

  refusal latest{ cause::not_affine };
};

/* DIFFERENCE CODE 0.  */
struct comparison
{
  polynomial difference;
  tree_code code;
};

/* The check confirms that no parameter or iterator is larger than this.  It
   leaves room to multiply two, or one by a modest constant.  */
int64_t magnitude ();

/* The least and greatest values of TYPE, cut to what 63 bits hold.  */
std::pair<int64_t, int64_t> range_of (tree type);

/* The values of FUNCTION over DOMAIN, as a set of one dimension.  */
isl::set image (const isl::pw_aff &function, const isl::set &domain);

/* Keeps preconditions::symbols, with their ranges.  */
class symbol_table
{
public:
  symbol_table (const region_graph &graph, isl_ctx *ctx, preconditions &facts,
                refusal_log &refusals);

  /* The reference lasts only until a symbol is added.  */
  const symbol &operator[] (symbol_id id) const { return m_facts.symbols[id]; }
  size_t size () const { return m_facts.symbols.size (); }
  bool is_pointer (symbol_id id) const
  {
    return (*this)[id].kind == symbol_kind::pointer;
  }
  /* Whether it changes while the region runs.  */
  bool varies (symbol_id id) const { return (*this)[id].loop != nullptr; }
  bool varies (const polynomial &value) const;
  /* The innermost loop in which VALUE varies, or null.  */
  loop_p innermost_loop (const polynomial &value) const;
  /* Whether VALUE is known only once the check has walked a table of rows.  */
  bool involves_row_table (const polynomial &value) const;
  /* Whether it depends on branches on data.  */
  bool involves_choice (const polynomial &value) const;

  /* Adds FRESH.  A parameter is given its name in isl.  */
  symbol_id add_symbol (symbol fresh);
  /* The symbol for VALUE, an invariant SSA name or the address of an object.
     Equal values get the same symbol.  */
  polynomial symbol_for (tree value);
  /* A parameter that stands for DEFINITION / DIVISOR, such as n * m or the
     distance between two pointers.  The check confirms that nothing is left
     over.  */
  polynomial derived_parameter (const polynomial &definition, int64_t divisor);
  /* A parameter for how many times STEP must be added to reach DISTANCE.  The
     caller assumes that STEP is positive.  */
  polynomial trip_count (const polynomial &distance, const polynomial &step);
  /* A new symbol for FUNCTION, whose dimensions are the iterators of LOOP and
     the loops around it.  */
  polynomial piecewise_symbol (const isl::pw_aff &function, loop_p loop);

  /* VALUE as a function of the outermost DIMENSIONS iterators.  Refuses in the
     name of USER if it is not affine.  */
  std::optional<isl::pw_aff> affine (const polynomial &value,
                                     unsigned dimensions, gimple *user);
  /* The points in the loops around USER at which TEST holds.  */
  std::optional<isl::set> where (const comparison &test, gimple *user);
  isl::set universe (unsigned dimensions) const;
  isl_ctx *ctx () const { return m_ctx; }

private:
  polynomial computed_parameter (symbol fresh);

  const region_graph &m_graph;
  isl_ctx *m_ctx;
  preconditions &m_facts;
  refusal_log &m_refusals;
};

} // namespace peepx::loops::modelling
