// The statement that a GIMPLE rule is shown, and the means to replace it.
// This is all that generated GIMPLE matchers include.

#pragma once

#include "rules/rule.h"

namespace peepx::rules
{

// The integer type of that width and sign.
inline tree
integer_type (unsigned bits, signop sign)
{
  return build_nonstandard_integer_type (bits, sign == UNSIGNED);
}

// A number for the width and sign of an integer, so that one switch tests both.
constexpr int
type_key (unsigned bits, signop sign)
{
  return sign == SIGNED ? -int (bits) : int (bits);
}

// The type_key of VALUE, or 0 if it is not a plain integer.
int type_key_of (tree value);

// The operation that defines VALUE, with every conversion as NOP_EXPR;
// INTEGER_CST for a constant; ERROR_MARK if rules may not look further.
tree_code code_of (tree value);

// Operand N of that operation.
tree operand_of (tree value, unsigned n);

// A constant of TYPE, from its hexadecimal DIGITS.
tree literal (tree type, const char *digits);

// CONSTANT with its bytes reversed.
tree swap_bytes (tree constant);

// Whether VALUE is loaded from memory.
bool is_loaded (tree value);

// Whether the target reads two bytes at any address with one quick load.
bool has_unaligned_loads ();

// How many statements read VALUE.
unsigned count_uses (tree value);

// CONSTANT, brought into the range of a cost.
std::uint64_t as_cost (tree constant);

// The values that an expression can take, and whether a step of it may wrap.
struct interval
{
  widest_int least, greatest;
  bool may_wrap = false;
};

// The result in TYPE of an operation on one or two intervals.
interval combine (tree_code, tree type, const interval &a,
                  const interval &b = { 0, 0 });

// Value ranges for one function, worked out only if a rule asks.
class range_source
{
public:
  explicit range_source (function *fn) : m_function (fn) {}
  range_source (const range_source &) = delete;
  ~range_source ();

  // The range of VALUE where STATEMENT runs, which the branches that lead there
  // may have narrowed.
  interval at (tree value, gimple *statement);

private:
  function *const m_function;
  bool m_is_enabled = false;
};

// One assignment as the root of a match.  A matcher walks down from `root' with
// code_of and operand_of, asks for facts, builds the replacement and commits:
//
//     if (code_of (site.root ()) == RSHIFT_EXPR && ...)
//       return site.commit (site.build (RSHIFT_EXPR, type, k, e), firing);
//
// Only the root is replaced.  The rest of the match stays for its other uses,
// or is removed afterwards if it has none.
class gimple_site
{
public:
  // PERHAPS_UNUSED gains the SSA names that a commit stops reading.
  gimple_site (gassign *statement, range_source &ranges, bitmap perhaps_unused)
      : m_statement (statement), m_ranges (ranges),
        m_perhaps_unused (perhaps_unused)
  {
  }
  gimple_site (const gimple_site &) = delete;
  ~gimple_site () { reset (); }

  tree root () const { return gimple_assign_lhs (m_statement); }
  location_t location () const { return gimple_location (m_statement); }

  // Starts on another rule, and drops what the last one built.
  void reset ();

  // Facts about a matched value, as constants of its type.
  interval range_of (tree value) { return m_ranges.at (value, m_statement); }
  tree known_zero (tree value);
  tree known_one (tree value);
  unsigned sign_copies (tree value);

  // Proofs take signed overflow to be undefined.  This says whether it is, in
  // the operation that defines VALUE, or else cannot happen.
  bool overflow_is_excluded (tree value);

  // Arithmetic on constants, which wraps.  If it has no result, as in a
  // division by zero, the rule will not fire.
  tree fold (tree_code, tree type, tree a, tree b = NULL_TREE);

  // Statements for the replacement.
  tree build (tree_code, tree type, tree a, tree b = NULL_TREE,
              tree c = NULL_TREE);

  // Gives the root the value VALUE.  Returns false, with the function
  // untouched, if the rule is refused or `limit' is used up.
  bool commit (tree value, const firing &);

  // After a commit, the first of the new statements.
  gimple *first_new_statement () const { return m_first_new; }

private:
  gassign *const m_statement;
  range_source &m_ranges;
  const bitmap m_perhaps_unused;
  std::vector<gassign *> m_new;
  gimple *m_first_new = nullptr;
  bool m_has_failed = false;
};

} // namespace peepx::rules
