// The statement that a GIMPLE rule is shown, and the means to replace it.
// This is all that generated GIMPLE matchers include.

#pragma once

#include "rules/gimple/branches.h"
#include "rules/gimple/ranges.h"
#include "rules/gimple/readings.h"
#include "rules/gimple/values.h"
#include "rules/rule.h"

namespace peepx::rules
{

class statement_writer;

// What the sites of one function share.
struct function_edits
{
  explicit function_edits (function *fn) : ranges (fn) {}

  range_source ranges;
  auto_bitmap perhaps_unused; // The SSA names that a commit stopped reading.
  bool has_changed_branch = false;
};

// One value as the root of a match.  A matcher walks down from `root' with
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
  // ROOT is the result of STATEMENT, or the comparison that stands inside it.
  gimple_site (gimple *statement, tree root, function_edits &);
  gimple_site (const gimple_site &) = delete;

  tree root () const { return m_root; }
  rule_place place () const
  {
    return { m_statement, gimple_location (m_point) };
  }

  // Calls RULE until it fires, once for each way to answer the next three.
  bool try_rule (bool (*rule) (gimple_site &));

  // One of the readings of VALUE as CODE, or null.
  tree read_as (tree_code code, tree value,
                folded_selects = folded_selects::ignored);
  // The root if it is a comparison, or its opposite; otherwise null.
  tree root_or_opposite ();
  // The root; for a PHI, one of the selects that lead to it, or null.
  tree root_or_branch ();

  // Facts about a matched value, as constants of its type.
  interval range_of (tree value);
  tree known_zero (tree value);
  tree known_one (tree value);
  unsigned sign_copies (tree value);

  // Proofs take signed overflow to be undefined.  This says whether it is, in
  // the operation that defines VALUE, or else cannot happen.
  bool overflow_is_excluded (tree value);

  // Arithmetic on constants, which wraps.  If it has no result, as in a
  // division by zero, the rule will not fire.
  tree fold (tree_code, tree type, tree a, tree b = NULL_TREE);

  // An operation of the replacement.
  tree build (tree_code, tree type, tree a, tree b = NULL_TREE,
              tree c = NULL_TREE);

  // Gives the root the value VALUE.  Returns false, with the function
  // untouched, if the rule is refused or `limit' is used up.
  bool commit (tree value, const firing &);

  // After a commit, the statements that are new or changed, in their order.
  const std::vector<gimple *> &changed () const { return m_changed; }

private:
  struct choice
  {
    std::size_t taken, count;
  };

  std::size_t choose (std::size_t count);
  void release_operands ();
  void replace_assignment (tree value, statement_writer &);
  void replace_condition (tree value, statement_writer &);
  void replace_select (tree value, statement_writer &);

  gimple *const m_statement;
  const tree m_root;
  function_edits &m_edits;
  std::optional<std::vector<branch_select>> m_selects;
  std::vector<choice> m_choices;
  std::vector<gimple *> m_changed;
  bool m_is_as_wanted = false; // The rule's own result stands here.

  // The rest is about one try of one rule.
  gimple *m_point; // New statements go before it.
  const branch_select *m_select = nullptr;
  std::size_t m_choices_made = 0;
  std::vector<tree> m_built;
  bool m_is_opposite = false;
  bool m_has_failed = false;
};

} // namespace peepx::rules
