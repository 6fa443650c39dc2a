#include "loops/schedule/cost/address.h"

#include <cmath>

namespace peepx::loops
{

double
linear::slope (symbol name) const
{
  const auto found = terms.find (name);
  return found == terms.end () ? 0 : found->second;
}

void
linear::add (const linear &more, double factor)
{
  constant += more.constant * factor;
  for (const auto &[name, own] : more.terms)
    if (std::abs (terms[name] += own * factor) < 1e-9)
      terms.erase (name);
}

linear
linear_form (const index_expr &expression, const substitution &known)
{
  using op = index_expr::op;
  if (expression.code == op::constant)
    return { {}, double (expression.value) };
  if (expression.code == op::variable)
    {
      const auto found = known.find (expression.value);
      return found == known.end ()
                 ? linear{ { { symbol (expression.value), 1 } } }
                 : found->second;
    }
  linear a = linear_form (expression.operands[0], known);
  const linear b = linear_form (expression.operands[1], known);
  linear result;
  switch (expression.code)
    {
    case op::add:
    case op::subtract:
      a.add (b, expression.code == op::add ? 1 : -1);
      return a;
    case op::multiply:
      result.add (a.terms.empty () ? b : a,
                  a.terms.empty () ? a.constant : b.constant);
      return result;
    case op::floor_divide:
    case op::truncate_divide:
      result.add (a, 1 / std::max (b.constant, 1.0));
      return result;
    case op::min:
    case op::max:
      /* Inner loops have the later symbols, and the tighter bounds.  */
      return a.terms.empty ()
                     || (!b.terms.empty ()
                         && b.terms.rbegin ()->first > a.terms.rbegin ()->first)
                 ? b
                 : a;
    case op::select:
      return b;
    default:
      return result;
    }
}

bool
address::moves_with (symbol counter) const
{
  return changes_row (counter) || offset ().slope (counter) != 0;
}

bool
address::changes_row (symbol counter) const
{
  return std::any_of (
      parts.begin (), parts.end () - 1,
      [&] (const linear &row) { return row.slope (counter) != 0; });
}

bool
address::keeps_pace_with (const address &other) const
{
  return array == other.array
         && std::equal (parts.begin (), parts.end (), other.parts.begin (),
                        other.parts.end (),
                        [] (const linear &a, const linear &b) {
                          return a.terms == b.terms;
                        });
}

bool
address::shares_row_with (const address &other) const
{
  return keeps_pace_with (other)
         && std::equal (parts.begin (), parts.end () - 1, other.parts.begin (),
                        [] (const linear &a, const linear &b) {
                          return a.constant == b.constant;
                        });
}

bool
address::operator== (const address &other) const
{
  return shares_row_with (other)
         && offset ().constant == other.offset ().constant;
}

address
address_of (const scop &model, const cell &place, const substitution &known)
{
  const array &whole = model.arrays[place.array];
  address result{
    place.array, place.where != cell::place::variable, whole.element->bytes, {}
  };
  linear offset;
  for (unsigned d = 0; d < place.subscripts.size (); d++)
    {
      const linear subscript = linear_form (place.subscripts[d], known);
      if (place.where == cell::place::scratch)
        offset.add (subscript, result.element_bytes);
      else if (whole.strides[d])
        offset.add (subscript,
                    double (*whole.strides[d]) * result.element_bytes);
      else
        result.parts.push_back (subscript);
    }
  result.parts.push_back (offset);
  return result;
}

} // namespace peepx::loops
