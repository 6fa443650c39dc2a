// Writes the instances of a rule as few patterns, with iterators.
//
// Each instance is lowered by itself, so that its conditions are those that
// were proved for it.  Patterns are then merged only where GCC, by expanding
// the iterators, gets back the very same texts.

#pragma once

#include "upstream/md/vocabulary.h"

namespace peepx
{

struct folded_pattern
{
  peephole parts;
  std::size_t first = 0; // The first of the patterns that it stands for.
  std::string suffix;    // What tells its expansions apart: "_<code><mode>".
};

std::vector<folded_pattern> fold_patterns (std::vector<peephole> patterns,
                                           vocabulary &names);

} // namespace peepx
