// Rewrites that make a formula easier for Z3 to refute.  If the result of any
// of them cannot hold, neither can the formula.

#pragma once

#include <vector>
#include <z3++.h>

namespace peepx::prove
{

// Turns f (a, c) != f (b, c) into a != b.  Most rules only move an operation
// about.
z3::expr peel_differences (const z3::expr &formula);

// Turns a != b, if they shift by unknown counts, into "they differ in bit i",
// and follows that one bit through the shifts.  That leaves arithmetic on small
// positions instead of a circuit for each bit.  The result holds exactly when
// the formula can.
z3::expr probe_differences (const z3::expr &formula);

// Splits FAULT && GIVEN into conjunctions that share no variable, the smallest
// first.  Those that come from GIVEN alone are left out.
std::vector<z3::expr> independent_parts (const z3::expr &fault,
                                         const z3::expr &given);

// Names the variables in their order of appearance, so that many layouts give
// one formula.  With FORGET, also takes a pair of registers for one variable,
// and a product or quotient of two unknowns for an unknown function.
z3::expr generalize (const z3::expr &formula, bool forget);

} // namespace peepx::prove
