// Multiplies a rule out.  Iterators, `one of`, either, optional and commuted
// each stand for several rules; define and let are replaced by their bodies.

#pragma once

#include "check/choice_path.h"
#include "check/iterators.h"

namespace peepx
{

// What to leave in, for a .md file to expand.
struct folding
{
  bool iterators = false; // The back end's.
  bool operators = false; // `one of`.
};

struct expansion
{
  syntax::rule_body rule;
  std::string label;
  std::size_t size = 0; // In nodes.
};

// RULE with the choices of PATH made.  Throws input_error.
expansion expand (const syntax::rule &rule, const file_scope &scope,
                  choice_path &path, folding keep);

} // namespace peepx
