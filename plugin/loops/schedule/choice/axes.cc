#include "loops/schedule/choice/axes.h"

#include <cmath>
#include <numeric>

namespace peepx::loops
{
namespace
{

using form = axes::form;

/* Beyond any axis, and within any parameter's range.  */
constexpr std::int64_t far_away = 1 << 23;

/* A constraint as numbers.  */
struct row
{
  form parameters, dimensions;
  std::int64_t constant = 0;
  bool is_equality = false;
};

std::vector<row>
rows_of (const scop &model, const isl::basic_set &piece)
{
  auto number = [] (isl_val *value) {
    return isl_val_get_num_si (isl::val (value).get ());
  };
  std::vector<row> all;
  for (const auto &[function, is_equality] : constraints_of (piece))
    {
      /* isl's budget is spent.  */
      if (!function)
        break;
      isl_aff *f = function.get ();
      row &next = all.emplace_back ();
      for (const isl::id &name : model.parameters)
        {
          const int at = isl_space_find_dim_by_id (
              isl::space (isl_aff_get_domain_space (f)).get (), isl_dim_param,
              name.get ());
          next.parameters.push_back (at < 0
                                         ? 0
                                         : number (isl_aff_get_coefficient_val (
                                             f, isl_dim_param, at)));
        }
      for (int d = 0; d < isl_aff_dim (f, isl_dim_in); d++)
        next.dimensions.push_back (
            number (isl_aff_get_coefficient_val (f, isl_dim_in, d)));
      next.constant = number (isl_aff_get_constant_val (f));
      next.is_equality = is_equality;
    }
  return all;
}

void
add_multiple (form &to, const form &more, std::int64_t factor)
{
  for (unsigned p = 0; p < to.size (); p++)
    to[p] += more[p] * factor;
}

bool
is_zero (const form &factors)
{
  return std::all_of (factors.begin (), factors.end (),
                      [] (std::int64_t factor) { return factor == 0; });
}

/* Whether STMT slides a window along D, as in a[x + d].  */
bool
slides_along (const poly_stmt &stmt, unsigned d)
{
  for (const reference &read : stmt.reads)
    for (unsigned s = 0; s < read.target->rank; s++)
      if (const isl::aff subscript
          = isl_multi_aff_get_at (read.subscripts.get (), s);
          isl_aff_involves_dims (subscript.get (), isl_dim_in, d, 1) > 0
          && isl_aff_involves_dims (subscript.get (), isl_dim_in, 0, d) > 0)
        return !stmt.write ().moves_with (d);
  return false;
}

/* Of the constraints in ROWS that bound D from below if SIGN is 1, or else from
   above, those with the fewest outer counters: the others are tests.  Outer
   counters are given the values in STARTS.  */
std::vector<form>
loop_bounds (const std::vector<row> &rows, unsigned d, int sign,
             const std::vector<form> &starts)
{
  std::vector<form> found;
  long fewest = d;
  for (const row &one : rows)
    {
      const auto own = one.dimensions.begin () + d;
      const long outer = d - std::count (one.dimensions.begin (), own, 0);
      if (one.is_equality || *own * sign <= 0 || outer > fewest
          || !is_zero ({ own + 1, one.dimensions.end () }))
        continue;
      if (outer < std::exchange (fewest, outer))
        found.clear ();
      found.push_back (one.parameters);
      for (unsigned e = 0; e < d; e++)
        add_multiple (found.back (), starts[e], one.dimensions[e]);
    }
  return found;
}

/* Adds to ALL the length of each loop of STMT, in the piece that ROWS bound. */
void
add_lengths (std::vector<axes::axis> &all, const poly_stmt &stmt,
             const std::vector<row> &rows, unsigned parameters)
{
  std::vector<form> starts;
  for (unsigned d = 0; d < stmt.depth (); d++)
    {
      const std::vector<form> lower = loop_bounds (rows, d, 1, starts);
      form start (parameters);
      if (!lower.empty ())
        add_multiple (start, lower.front (), -1);
      for (form length : loop_bounds (rows, d, -1, starts))
        {
          add_multiple (length, start, -1);
          if (is_zero (length))
            continue;
          const std::int64_t common = std::accumulate (
              length.begin (), length.end (), std::int64_t (0),
              [] (std::int64_t a, std::int64_t b) { return std::gcd (a, b); });
          for (std::int64_t &factor : length)
            factor /= common;
          if (std::none_of (all.begin (), all.end (), [&] (const auto &old) {
                return old.factors == length;
              }))
            all.push_back ({ length, slides_along (stmt, d) });
        }
      starts.push_back (start);
    }
}

/* The domain of STMT, or the hull of all its pieces if tests of counters have
   cut it into several of STMTS.  That has the bounds of the loops alone.  */
isl::set
uncut_domain (const poly_stmt &stmt, const group &stmts)
{
  isl::set all = stmt.domain;
  bool is_cut = false;
  for (const poly_stmt &other : stmts)
    if (&other != &stmt && other.loops == stmt.loops
        && other.write ().is_same_cell (stmt.write ())
        && isl_set_is_disjoint (other.domain.get (), stmt.domain.get ())
               == isl_bool_true)
      {
        all = isl_set_union (all.release (), other.domain.copy ());
        is_cut = true;
      }
  if (!is_cut)
    return all;
  const isl::set hull = isl_set_from_basic_set (
      isl_set_unshifted_simple_hull (isl_set_remove_divs (all.release ())));
  return isl_set_is_bounded (hull.get ()) == isl_bool_true ? hull : stmt.domain;
}

/* Those of LENGTHS that the ones before do not determine, each with a pivot
   that those do not mention.  */
std::vector<axes::axis>
independent (const std::vector<axes::axis> &lengths)
{
  std::vector<axes::axis> chosen;
  for (axes::axis next : lengths)
    for (const std::int64_t wanted : { 1, -1 })
      for (unsigned p = 0; p < next.factors.size (); p++)
        if (next.factors[p] == wanted
            && std::none_of (
                chosen.begin (), chosen.end (),
                [&] (const axes::axis &old) { return old.factors[p] != 0; }))
          {
            next.pivot = p;
            chosen.push_back (next);
          }
  return chosen;
}

std::int64_t
value_of (const form &factors, const std::vector<std::int64_t> &parameters)
{
  return std::inner_product (factors.begin (), factors.end (),
                             parameters.begin (), std::int64_t (0));
}

/* The value of parameter P that lets the most instances pass ROWS.  */
std::int64_t
most_lenient (const std::vector<row> &rows, unsigned p)
{
  bool wants_more = false, wants_less = false;
  for (const row &one : rows)
    {
      const std::int64_t factor = one.parameters[p];
      if (factor != 0 && one.is_equality && is_zero (one.dimensions))
        return -one.constant / factor;
      wants_more |= factor > 0;
      wants_less |= factor < 0;
    }
  return (wants_more - wants_less) * far_away;
}

} // namespace

bool
box::contains (const point &at) const
{
  for (unsigned a = 0; a < at.size (); a++)
    if (at[a] < low[a] || at[a] > high[a])
      return false;
  return true;
}

axes::axes (const scop &model, const group &stmts) : m_model (model)
{
  const unsigned count = model.parameters.size ();
  std::vector<const poly_stmt *> order = { &dominant (stmts) };
  for (const poly_stmt &stmt : stmts)
    if (&stmt != order.front ())
      order.push_back (&stmt);
  std::vector<axis> lengths;
  m_defaults.resize (count);
  std::vector<bool> is_settled (count);
  for (const poly_stmt *stmt : order)
    {
      for (const isl::basic_set &piece : pieces_of (
               isl_set_remove_divs (uncut_domain (*stmt, stmts).release ())))
        add_lengths (lengths, *stmt, rows_of (model, piece), count);
      for (const isl::basic_set &piece :
           pieces_of (isl_set_remove_divs (stmt->domain.copy ())))
        {
          const std::vector<row> rows = rows_of (model, piece);
          for (unsigned p = 0; p < count; p++)
            if (!is_settled[p]
                && std::any_of (
                    rows.begin (), rows.end (),
                    [p] (const row &one) { return one.parameters[p] != 0; }))
              {
                m_defaults[p] = most_lenient (rows, p);
                is_settled[p] = true;
              }
        }
    }
  for (const axis &one : lengths)
    for (unsigned p = 0; p < count; p++)
      if (one.factors[p] != 0)
        m_defaults[p] = 0;

  /* Of n, k and n - k, the first two as axes would leave the third loop empty
     wherever they are equal.  */
  std::vector<axis> best;
  long most = -1;
  for (std::size_t turn = 0; turn < lengths.size (); turn++)
    {
      m_axes = independent (lengths);
      const auto values = parameters_at (point (size (), 64));
      const long filled = std::count_if (
          lengths.begin (), lengths.end (),
          [&] (const axis &one) { return value_of (one.factors, values) > 0; });
      if (filled > most)
        best = m_axes, most = filled;
      std::rotate (lengths.begin (), lengths.begin () + 1, lengths.end ());
    }
  m_axes = std::move (best);
}

std::vector<unsigned>
axes::often_one () const
{
  std::vector<unsigned> found;
  for (unsigned a = 0; a < size (); a++)
    if (is_window (a) || (a == 0 && size () > 3))
      found.push_back (a);
  return found;
}

std::string
axes::name (unsigned axis) const
{
  std::string text;
  for (const int sign : { 1, -1 })
    for (unsigned p = 0; p < m_model.parameters.size (); p++)
      if (const std::int64_t factor = m_axes[axis].factors[p] * sign;
          factor > 0)
        text += (sign < 0        ? "-"
                 : text.empty () ? ""
                                 : "+")
                + (factor > 1 ? std::to_string (factor) + "*" : "")
                + isl_id_get_name (m_model.parameters[p].get ());
  return text;
}

std::vector<std::int64_t>
axes::parameters_at (const point &at) const
{
  std::vector<std::int64_t> values = m_defaults;
  for (unsigned a = 0; a < size (); a++)
    {
      const axis &one = m_axes[a];
      values[one.pivot]
          += (at[a] - value_of (one.factors, values)) * one.factors[one.pivot];
    }
  return values;
}

isl::set
axes::as_set (const std::vector<box> &boxes) const
{
  const isl::space space = isl_set_get_space (m_model.assumed.context.get ());
  isl::set all = isl_set_empty (space.copy ());
  /* The check tests the pieces in isl's order, which is the reverse of that in
     which they are united.  The first box is the usual one.  */
  for (auto one = boxes.rbegin (); one != boxes.rend (); ++one)
    {
      isl::set inside = isl_set_universe (space.copy ());
      auto require = [&] (const axis &along, int sign, std::int64_t bound) {
        isl_aff *reach = isl_aff_set_constant_si (
            isl_aff_zero_on_domain_space (space.copy ()), -sign * bound);
        for (unsigned p = 0; p < along.factors.size (); p++)
          reach = isl_aff_set_coefficient_si (reach, isl_dim_param, p,
                                              sign * along.factors[p]);
        inside = isl_set_intersect (
            inside.release (),
            isl_pw_aff_nonneg_set (isl_pw_aff_from_aff (reach)));
      };
      for (unsigned a = 0; a < size (); a++)
        {
          if (one->low[a] > 1)
            require (m_axes[a], 1, one->low[a]);
          if (one->high[a] != box::unbounded)
            require (m_axes[a], -1, one->high[a]);
        }
      all = isl_set_union (inside.release (), all.release ());
    }
  return all;
}

index_expr
axes::expression (const axis &one) const
{
  index_expr sum;
  for (unsigned p = 0; p < one.factors.size (); p++)
    if (one.factors[p] != 0)
      sum = sum
            + index_expr::variable (coordinate_symbols + p) * one.factors[p];
  return sum;
}

index_expr
axes::as_condition (const std::vector<box> &boxes) const
{
  using op = index_expr::op;
  index_expr any;
  for (const box &one : boxes)
    {
      index_expr all = index_expr::constant (1);
      auto require = [&] (const index_expr &less, const index_expr &more) {
        all = index_expr::binary (op::both, all,
                                  index_expr::binary (op::at_most, less, more));
      };
      for (unsigned a = 0; a < size (); a++)
        {
          if (one.low[a] > 1)
            require (index_expr::constant (one.low[a]), expression (m_axes[a]));
          if (one.high[a] != box::unbounded)
            require (expression (m_axes[a]),
                     index_expr::constant (one.high[a]));
        }
      any = index_expr::binary (op::either, any, all);
    }
  return any;
}

} // namespace peepx::loops
