/* Systems of linear inequalities in machine integers.

   The loops over a tile have a few dozen constraints, nearly all of the form
   a <= b.  Fourier and Motzkin's elimination answers questions about those many
   times faster than isl's exact simplex.  It may miss a fact that holds only
   for integers, and gives up on large numbers, but what it shows is true.  */

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace peepx::loops
{

/* An affine function of numbered variables.  As a constraint, it says that the
   function is not negative.  */
struct inequality
{
  static constexpr unsigned most_variables = 48;
  /* Within these, a sum of two products cannot overflow.  */
  static constexpr std::int64_t largest_factor = 1 << 14;
  static constexpr std::int64_t largest_constant = std::int64_t (1) << 46;

  std::array<std::int32_t, most_variables> factors = {};
  std::int64_t constant = 0;

  /* The function with the other sign.  Together they make an equation.  */
  inequality mirrored () const;
  /* The constraint that holds just where this one does not.  */
  inequality negated () const;
  bool operator== (const inequality &other) const
  {
    return constant == other.constant && factors == other.factors;
  }
};

/* All of them hold.  */
using inequalities = std::vector<inequality>;

inequalities operator+ (inequalities a, const inequalities &b);

/* TARGET where EQUATION is zero, without VARIABLE, whose factor in EQUATION is
   1 or -1.  Nothing if the numbers grow too large.  */
std::optional<inequality> substitute (const inequality &target,
                                      const inequality &equation,
                                      unsigned variable);

/* What ALL imply of the variables other than VARIABLE, or a part of that.  */
inequalities eliminate (inequalities all, unsigned variable);

/* These are false when in doubt.  */
bool is_contradictory (inequalities all);
bool implies (const inequalities &known, const inequality &claim);

/* ALL, less those that follow from the rest and from KNOWN.  Of two that follow
   from each other, the earlier stays.  */
inequalities without_redundant (inequalities all, const inequalities &known);

} // namespace peepx::loops
