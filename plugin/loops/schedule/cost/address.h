/* Where an access lies, as a linear function of how far each loop has come.

     for (J in strips of 48)          b[k][j]:  row     k
       for (k...)                               offset  4 * J + 4 * j bytes
         for (j = J.first...)

   These functions only serve to estimate, so a bound that is a maximum stands
   for one of its operands, and a / 2 is half of a.  */

#pragma once

#include "loops/schedule/code.h"

#include <map>

namespace peepx::loops
{

struct linear
{
  /* No factor is 0.  */
  std::map<symbol, double> terms;
  double constant = 0;

  double slope (symbol name) const;
  void add (const linear &more, double factor = 1);
};

/* What the symbols in scope stand for.  One that has no entry is itself.  */
using substitution = std::map<symbol, linear>;

linear linear_form (const index_expr &expression, const substitution &known);

struct address
{
  unsigned array = 0;
  /* Unset for a temporary in a register.  */
  bool is_in_memory = true;
  unsigned element_bytes = 0;
  /* The subscripts whose stride is known only at run time, and then all the
     others together, in bytes.  */
  std::vector<linear> parts;

  const linear &offset () const { return parts.back (); }
  bool moves_with (symbol counter) const;
  /* Whether each step of COUNTER leads to another row.  */
  bool changes_row (symbol counter) const;
  /* Whether OTHER is always the same number of rows and bytes away.  */
  bool keeps_pace_with (const address &other) const;
  /* Whether it is also in the same row.  */
  bool shares_row_with (const address &other) const;
  bool operator== (const address &other) const;
};

/* KNOWN includes the coordinates of the assignment that PLACE belongs to.  */
address address_of (const scop &model, const cell &place,
                    const substitution &known);

} // namespace peepx::loops
