/* A run of tests, built apart from the function so that it can be thrown away,
   and the integer arithmetic that they are made of.

   Each integer carries a bound on its size, known at compile time.  The sum of
   two parameters is plainly small, and is one instruction.  The product of
   three may not be, and comes with a test for overflow.  */

#pragma once

#include "support/gimple-builder.h"

#include "loops/check/requirement.h"

namespace peepx::loops::modelling
{

/* A value of type ssizetype that is known to be at most BOUND in size.  */
struct integer
{
  tree value;
  uint64_t bound;
};

/* Arithmetic here never overflows: where it might, a further test confirms that
   it did not.  Nor does it call libgcc, which a program may be linked without.
   So it is no wider than an address, it ignores -ftrapv, and it divides bit by
   bit on a machine that has no instruction for that.  */
class test_sequence
{
public:
  /* NOW is FIRST on the first trip of a loop, and then NEXT.  */
  struct variable
  {
    tree now, first, next;
  };

  /* A test is made again for as long as GOES_ON is true.  */
  struct repetition
  {
    std::vector<variable> variables;
    tree goes_on;
  };

  /* STATEMENTS, after which CONDITION must be true to go on.  */
  struct test
  {
    gimple_seq statements;
    tree condition;
    /* Absent if it cannot fail.  */
    std::optional<requirement> why = std::nullopt;
    std::optional<repetition> repeats = std::nullopt;
    /* If not 0, it does not fail: CONDITION skips this many tests.  */
    size_t skips = 0;
  };

  explicit test_sequence (location_t location) : m_out (location) {}
  test_sequence (const test_sequence &) = delete;
  ~test_sequence ();

  /* Hands over all that was built, with a source line on each statement.  The
     last test always passes.  */
  std::vector<test> release ();

  /* Ends a test: what is added after this runs only if CONDITION is true.  */
  void require (tree condition, const requirement &why);
  /* Requires FIRST, or else SECOND, which only then is computed.  Nothing that
     SECOND computes may be used afterwards.  */
  void require_either (tree first, const std::function<tree ()> &second,
                       const requirement &why);
  /* Requires CONDITION, which must add no test, of each integer from FIRST to
     LAST.  There must be one.  */
  void require_each (integer first, integer last,
                     const std::function<tree (tree)> &condition,
                     const requirement &why);
  /* The purposes of the tests so far, in their order.  */
  std::vector<requirement> requirements () const;
  /* Whether some test is already known to fail.  */
  bool cannot_pass () const { return m_cannot_pass; }
  /* Whether some test multiplies, on a machine that calls libgcc for that.  */
  bool needs_library () const { return m_needs_library; }

  /* For statements of the open test that need no care.  */
  gimple_builder &out () { return m_out; }
  /* Adds COPY, of a statement that the source has at SOURCE.  A fault in it is
     then reported at the line that would have had it anyway.  */
  void add_copy (gassign *copy, location_t source);

  /* A copy of the integer VALUE that GCC cannot see through.  What the tests
     find out about it, or compute from it, then tells GCC nothing about the
     original nest, which it would otherwise specialize and rearrange.  */
  tree opaque (tree value);

  /* These append to the open test, and fold what they can.  */
  tree convert (tree type, tree value) { return m_out.convert (type, value); }
  tree binary (tree_code code, tree type, tree a, tree b);
  tree compare (tree_code code, tree a, tree b);
  tree either (tree a, tree b);
  tree both (tree a, tree b);

  static tree integer_type () { return ssizetype; }
  /* No test passes if VALUE is too large for the type.  */
  integer constant (int64_t value);
  /* Requires VALUE, of any integer type, to lie between LEAST and GREATEST.  */
  integer within (tree value, int64_t least, int64_t greatest);
  integer sum (integer a, integer b);
  integer difference (integer a, integer b);
  integer product (integer a, integer b);
  integer absolute (integer a);
  /* The quotient, rounded down, and the remainder.  DIVISOR is positive.  */
  std::pair<tree, tree> divide (tree dividend, tree divisor);
  /* Requires DIVISOR to divide VALUE.  */
  tree quotient (tree value, int64_t divisor);
  /* CODE is MIN_EXPR, MAX_EXPR, FLOOR_DIV_EXPR or FLOOR_MOD_EXPR.  */
  integer bounded (tree_code code, integer a, integer b);
  integer select (tree condition, integer a, integer b);

  /* EXPRESSION, with PARAMETER to give the value of each name in it.  */
  using lookup = std::function<integer (const isl::id &)>;
  integer evaluate (const isl::ast_expr &expression, const lookup &parameter);
  tree holds (const isl::ast_expr &expression, const lookup &parameter);

private:
  void end_test (tree condition, std::optional<requirement> why = {},
                 std::optional<repetition> repeats = {});
  integer arithmetic (tree_code code, integer a, integer b,
                      const widest_int &bound);
  std::pair<tree, tree> divide_by_bits (tree dividend, tree divisor);

  std::vector<test> m_tests;
  /* Its waiting statements are those of the open test.  */
  gimple_builder m_out;
  bool m_cannot_pass = false;
  bool m_needs_library = false;
};

} // namespace peepx::loops::modelling
