// Puts a counterexample into words.

#pragma once

#include "audit/model/machine.h"

namespace peepx::audit
{

// What holds in the counterexamples that are easiest to read and likeliest to
// occur, the most important first: no address with a side effect, and so on.
std::vector<term> ordinary_circumstances (scene &s);

std::vector<std::string>
describe_example (scene &s, const std::map<unsigned, rtx *> &operands,
                  const fault &found, const z3::model &example);

} // namespace peepx::audit
