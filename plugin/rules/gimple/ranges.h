// Intervals answer `no_wrap' and `range_max' for an expression that need not
// exist in the function, such as the count of a shift that a rule is about to
// emit.  They are computed without bounds, and then compared with the type.

#pragma once

#include "support/gcc.h"

namespace peepx::rules
{

// The values that an expression can take, and whether a step of it may wrap.
struct interval
{
  widest_int least, greatest;
  bool may_wrap = false;
};

// Every value of TYPE.
interval whole_of (const_tree type);

// The result in TYPE of an operation on one or two intervals.
interval combine (tree_code, tree type, const interval &a,
                  const interval &b = { 0, 0 });

// Value ranges for one function, worked out only if a rule asks.
class range_source
{
public:
  explicit range_source (function *fn) : m_function (fn) {}
  range_source (const range_source &) = delete;
  ~range_source () { release (); }

  // Statements may be removed only after this.
  void release ();

  // The range of VALUE where STATEMENT runs, which the branches that lead there
  // may have narrowed.
  interval at (tree value, gimple *statement);

private:
  function *const m_function;
  bool m_is_enabled = false;
};

} // namespace peepx::rules
