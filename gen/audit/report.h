// `peepx-gen audit`: the verdict on each peephole of a back end, in words.

#pragma once

#include "audit/audit.h"

namespace peepx::audit
{

// A line, and indented ones for a counterexample.  The last has no newline.
std::string words_for (const verdict &found);

class tally
{
public:
  void add (const verdict &found) { ++m_counts[found.kind]; }
  unsigned total () const;

  // "20 of 30 proved, 4 with a counterexample, 6 not proved"
  std::string text () const;

private:
  unsigned count (outcome kind) const;

  std::map<outcome, unsigned> m_counts;
};

} // namespace peepx::audit
