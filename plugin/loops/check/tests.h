/* A run of tests, built apart from the function so that it can be thrown away,
   and the integer arithmetic that they are made of.  */

#pragma once

#include "support/gcc.h"

#include "loops/scop/isl.h"

namespace peepx::loops::modelling
{

/* A signed 64-bit value that is known to be at most BOUND in size.  */
struct integer
{
  tree value;
  uint64_t bound;
};

/* Arithmetic here never overflows.  Where it might, a further test first asks
   that the operands be small.  */
class test_sequence
{
public:
  /* A test is made with COUNTER set to FIRST, and again with it set to NEXT for
     as long as GOES_ON is true.  */
  struct repetition
  {
    tree counter, first, next, goes_on;
  };

  /* STATEMENTS, after which CONDITION must be true to go on.  */
  struct test
  {
    gimple_seq statements;
    tree condition;
    std::optional<repetition> repeats = std::nullopt;
  };

  explicit test_sequence (location_t location) : m_location (location) {}
  test_sequence (const test_sequence &) = delete;
  ~test_sequence ();

  /* Hands over all that was built.  The last test always passes.  */
  std::vector<test> release ();

  void require (tree condition);
  /* Requires CONDITION, which must add no test, of each integer from FIRST to
     LAST.  There must be one.  */
  void require_each (integer first, integer last,
                     const std::function<tree (tree)> &condition);
  /* Whether some test is already known to fail.  */
  bool cannot_pass () const { return m_cannot_pass; }

  void add (gimple *stmt)
  {
    gimple_seq_add_stmt_without_update (&m_open, stmt);
  }
  tree convert (tree type, tree value);
  tree binary (tree_code code, tree type, tree a, tree b);
  tree compare (tree_code code, tree a, tree b);
  tree either (tree a, tree b);
  tree both (tree a, tree b);

  static tree integer_type () { return long_long_integer_type_node; }
  static integer constant (int64_t value);
  /* Requires VALUE, of any integer type, to lie between LEAST and GREATEST.  */
  integer within (tree value, int64_t least, int64_t greatest);
  integer sum (integer a, integer b);
  integer difference (integer a, integer b);
  integer product (integer a, integer b);
  integer absolute (integer a);
  /* Requires DIVISOR to divide VALUE, which is of any signed type.  */
  tree quotient (tree value, int64_t divisor);
  /* CODE is one whose result is no larger than its larger operand.  */
  integer bounded (tree_code code, integer a, integer b);
  integer select (tree condition, integer a, integer b);

  /* EXPRESSION, with PARAMETER to give the value of each name in it.  */
  using lookup = std::function<integer (const isl::id &)>;
  integer evaluate (const isl::ast_expr &expression, const lookup &parameter);
  tree holds (const isl::ast_expr &expression, const lookup &parameter);

private:
  integer at_most (integer a, uint64_t bound);

  location_t m_location;
  std::vector<test> m_tests;
  gimple_seq m_open = nullptr;
  bool m_cannot_pass = false;
};

} // namespace peepx::loops::modelling
