#include "loops/schedule/ast/inequalities.h"

#include <algorithm>
#include <numeric>

namespace peepx::loops
{
namespace
{

constexpr unsigned most_variables = inequality::most_variables;

/* Each elimination could square the number of constraints.  */
constexpr std::size_t most_constraints = 200;

/* A times X plus B times Y, unless that is too large.  */
std::optional<inequality>
weighted_sum (std::int32_t a, const inequality &x, std::int32_t b,
              const inequality &y)
{
  inequality sum;
  std::int32_t largest = 0;
  for (unsigned v = 0; v < most_variables; v++)
    {
      sum.factors[v] = a * x.factors[v] + b * y.factors[v];
      largest = std::max (largest, std::abs (sum.factors[v]));
    }
  sum.constant = a * x.constant + b * y.constant;
  if (largest > inequality::largest_factor
      || std::abs (sum.constant) > inequality::largest_constant)
    return std::nullopt;
  return sum;
}

/* For integers, 2x - 1 >= 0 is x - 1 >= 0.  */
void
reduce (inequality &one)
{
  std::int32_t divisor = 0;
  for (unsigned v = 0; v < most_variables && divisor != 1; v++)
    if (one.factors[v] != 0)
      divisor = std::gcd (divisor, one.factors[v]);
  if (divisor <= 1)
    return;
  for (std::int32_t &factor : one.factors)
    factor /= divisor;
  one.constant = one.constant / divisor - (one.constant % divisor < 0);
}

/* Of constraints that differ only in their constants, the tightest will do.  */
void
add (inequalities &all, const inequality &one)
{
  for (inequality &other : all)
    if (other.factors == one.factors)
      {
        other.constant = std::min (other.constant, one.constant);
        return;
      }
  if (all.size () < most_constraints)
    all.push_back (one);
}

bool
is_false (const inequality &one)
{
  return one.constant < 0 && one.factors == inequality ().factors;
}

/* The variable of ALL whose elimination leaves the fewest constraints.  */
std::optional<unsigned>
cheapest_variable (const inequalities &all)
{
  std::array<int, most_variables> lower = {}, upper = {};
  for (const inequality &one : all)
    for (unsigned v = 0; v < most_variables; v++)
      {
        lower[v] += one.factors[v] > 0;
        upper[v] += one.factors[v] < 0;
      }
  auto growth
      = [&] (unsigned v) { return lower[v] * upper[v] - lower[v] - upper[v]; };
  std::optional<unsigned> best;
  for (unsigned v = 0; v < most_variables; v++)
    if (lower[v] + upper[v] > 0 && (!best || growth (v) < growth (*best)))
      best = v;
  return best;
}

} // namespace

inequality
inequality::mirrored () const
{
  inequality other;
  for (unsigned v = 0; v < most_variables; v++)
    other.factors[v] = -factors[v];
  other.constant = -constant;
  return other;
}

inequality
inequality::negated () const
{
  inequality other = mirrored ();
  other.constant--;
  return other;
}

inequalities
operator+ (inequalities a, const inequalities &b)
{
  a.insert (a.end (), b.begin (), b.end ());
  return a;
}

std::optional<inequality>
substitute (const inequality &target, const inequality &equation,
            unsigned variable)
{
  return weighted_sum (1, target,
                       -target.factors[variable] * equation.factors[variable],
                       equation);
}

inequalities
eliminate (inequalities all, unsigned variable)
{
  inequalities lower, upper;
  std::size_t kept = 0;
  for (const inequality &one : all)
    if (one.factors[variable] == 0)
      all[kept++] = one;
    else
      (one.factors[variable] > 0 ? lower : upper).push_back (one);
  all.resize (kept);
  for (const inequality &low : lower)
    for (const inequality &high : upper)
      if (auto sum = weighted_sum (-high.factors[variable], low,
                                   low.factors[variable], high))
        {
          reduce (*sum);
          add (all, *sum);
        }
  return all;
}

bool
is_contradictory (inequalities all)
{
  while (std::none_of (all.begin (), all.end (), is_false))
    {
      const std::optional<unsigned> variable = cheapest_variable (all);
      if (!variable)
        return false;
      all = eliminate (std::move (all), *variable);
    }
  return true;
}

bool
implies (const inequalities &known, const inequality &claim)
{
  auto is_as_tight = [&] (const inequality &one) {
    return one.constant <= claim.constant && one.factors == claim.factors;
  };
  return std::any_of (known.begin (), known.end (), is_as_tight)
         || is_contradictory (known + inequalities{ claim.negated () });
}

inequalities
without_redundant (inequalities all, const inequalities &known)
{
  for (std::size_t at = all.size (); at-- > 0;)
    {
      const inequality one = all[at];
      all.erase (all.begin () + at);
      if (!implies (known + all, one))
        all.insert (all.begin () + at, one);
    }
  return all;
}

} // namespace peepx::loops
