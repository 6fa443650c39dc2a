// Rewrites that make a formula easier for Z3 to refute.  If the result of any
// of them cannot hold, neither can the formula.

#pragma once

#include "prove/term.h"

#include <vector>

namespace peepx::prove
{

// Turns f (a, c) != f (b, c) into a != b.  Most rules only move an operation
// about.
term peel_differences (const term &formula);

// Turns a != b, if they shift by unknown counts, into "they differ in bit i",
// and follows that one bit through the shifts.  That leaves arithmetic on small
// positions instead of a circuit for each bit.  The result holds exactly when
// the formula can.
term probe_differences (const term &formula);

// Splits FAULT && GIVEN into conjunctions that share no variable, the smallest
// first.  Those that come from GIVEN alone are left out.
std::vector<term> independent_parts (const term &fault, const term &given);

struct bounded_variable
{
  term variable, bounds;
};

// The variables in products and quotients of two unknowns on which FORMULA puts
// conditions of their own, such as that one is a power of 2.
std::vector<bounded_variable> bounded_factors (const term &formula);

// Names the variables in their order of appearance, so that many layouts give
// one formula.  With FORGET, also takes a pair of registers for one variable,
// and a quotient, or a product of two unknowns, for an unknown function that
// obeys a few laws.
term generalize (const term &formula, bool forget);

} // namespace peepx::prove
