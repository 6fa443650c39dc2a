// What must be shown about one instance of a rule, in one case, as Z3 terms.

#pragma once

#include "check/rules.h"
#include "prove/term.h"

#include <functional>

namespace peepx::prove
{

// A line of a counterexample: TEXT, then VALUE if there is one.  It is shown if
// WHEN holds.
struct detail
{
  std::string text;
  std::optional<term> value;
  std::optional<term> when;
};

// One way in which the rule could be wrong.
struct fault
{
  term occurs;
  std::string message;
  std::vector<detail> details;
};

struct claim
{
  // The rule fires.  It is right if no fault can occur then.
  term applies;
  std::vector<fault> faults;

  // The inputs, for a counterexample.
  std::vector<detail> givens;
  // A counterexample is easier to read without these: something volatile, two
  // operands in one register, and so on.
  std::vector<term> oddities;

  // An operation that the claim takes for an unknown function.  If there is
  // one, a fault may be due to that.
  std::string unknown_operation{};
};

// Takes the claims of an instance one at a time, and returns whether it wants
// more.
using claim_sink = std::function<bool (const claim &)>;

// Thrown on meeting something that has no model.
struct cannot_model
{
  std::string what;
};

void claim_gimple (z3::context &z3, const instance &rule,
                   const claim_sink &sink);

// How to cover the ways for registers to overlap, where there are many.
enum class arrangements
{
  together, // In one claim.
  one_by_one
};

// Makes a claim for each width of a word, each form of the operands, each way
// for the registers to overlap and each value of the facts that matter.
// Returns whether some claim covered several ways.
bool claim_rtl (z3::context &z3, const instance &rule,
                const target_facts &target, arrangements how,
                const claim_sink &sink);

} // namespace peepx::prove
