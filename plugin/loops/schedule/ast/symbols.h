/* Ties isl's parameters to the symbols of scheduled code, and translates
   isl's expressions.  Counters of enclosing loops and edges of tiles are
   parameters to isl: that keeps integer division out of its sets, and lets the
   size of a tile be chosen at run time.

     { [i] : 0 <= i < n }    in a strip    { [i] : %33 <= i <= %34 }

   where the loop over strips binds the symbols 33 and 34.  */

#pragma once

#include "loops/schedule/code.h"
#include "loops/schedule/analysis/statement.h"

namespace peepx::loops
{

class symbol_table
{
public:
  explicit symbol_table (const scop &scop);

  const scop &model () const { return m_scop; }
  /* A symbol that no code uses yet.  */
  symbol fresh ();
  /* One more than the greatest symbol.  */
  unsigned size () const { return coordinate_symbols + m_ids.size (); }
  const isl::id &id (symbol name) const;
  /* NAME as a function of the parameters.  */
  isl::aff value (symbol name) const;
  /* NAME as a function on the space of DOMAIN.  */
  isl::aff value_on (const isl::set &domain, symbol name) const;

  /* The symbol whose id has that NAME.  */
  index_expr variable (const char *name);
  /* The floor of FUNCTION.  */
  index_expr translate (const isl::aff &function);
  index_expr translate (const isl::ast_expr &expression);
  /* The constraints that SET, of one dimension, puts on parameters alone.  */
  index_expr translate (const isl::basic_set &set);
  /* What each instance of STMT does, with its coordinates as the first
     symbols.  */
  std::shared_ptr<const assignment> translate (const poly_stmt &stmt);

  /* Something had no translation, so no result may be used.  */
  bool failed () const { return m_failed; }
  void fail () { m_failed = true; }
  /* The code that failed has been thrown away.  */
  void forget_failure () { m_failed = false; }

private:
  index_expr number (const isl::val &value);
  cell translate (const reference &place);

  const scop &m_scop;
  std::vector<isl::id> m_ids;
  bool m_failed = false;
};

/* An affine function that is zero, or at least zero.  */
struct constraint
{
  isl::aff function;
  bool is_equality;

  bool involves_dimension () const
  {
    return isl_aff_involves_dims (function.get (), isl_dim_in, 0, 1)
           != isl_bool_false;
  }
};

std::vector<constraint> constraints_of (const isl::basic_set &set);
/* The convex sets of which SET is the union.  */
std::vector<isl::basic_set> pieces_of (const isl::set &set);

} // namespace peepx::loops
