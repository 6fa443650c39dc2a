/* Branches on data become guards and selections, so a statement may compute
   what the source does not.

     if (a[i] > 0)                   g = a[i] > 0
       if (b[i] < c[i])              h = (g ? b[i] : 0) < (g ? c[i] : 0)
         d[i] = 1;                   if (g & h) d[i] = 1

   That must never trap, overflow or raise a floating-point exception.  So
   signed arithmetic is done unsigned, comparisons and conversions of reals get
   zeros, and anything else stays under its own guard, in a statement of its
   own.  */

#include "loops/extract/statements/expression.h"

#include "loops/query/statements.h"

namespace peepx::loops::modelling
{

/* Whether the unsigned form of CODE gives the same bits as the signed.  */
bool
expression_builder::can_wrap_instead (tree_code code)
{
  return code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR
         || code == NEGATE_EXPR;
}

/* Whether the source might not have run STMT when this statement does.  */
bool
expression_builder::is_speculated (gimple *stmt) const
{
  basic_block bb = gimple_bb (stmt);
  return !m_domains.runs (bb).guard.empty ()
         && (m_is_in_guard
             || !dominated_by_p (CDI_DOMINATORS, m_site.block, bb));
}

/* Whether STMT may run where the source does not run it, given the help of
   from_assignment.  GCC's own test overlooks the overflow of abs (INT_MIN) and
   INT_MIN / -1.  */
bool
expression_builder::is_safe_to_speculate (gimple *stmt) const
{
  if (gimple_code (stmt) == GIMPLE_PHI || is_simd_marker (stmt))
    return true;
  if (is_gimple_call (stmt))
    return false;
  if (gimple_assign_load_p (stmt))
    return !m_drafter.memory.alternatives (stmt).empty ()
           || m_drafter.memory.is_always_touched (stmt);
  tree type = part_type (TREE_TYPE (gimple_assign_lhs (stmt)));
  const tree_code code = gimple_assign_rhs_code (stmt);
  if (INTEGRAL_TYPE_P (type) && TYPE_OVERFLOW_UNDEFINED (type)
      && (code == ABS_EXPR || type != TREE_TYPE (gimple_assign_lhs (stmt))
          || (gimple_num_ops (stmt) == 3 && !can_wrap_instead (code)
              && integer_minus_onep (gimple_assign_rhs2 (stmt)))))
    return false;
  return !gimple_could_trap_p (stmt);
}

/* VALUE where the source runs USER, and elsewhere a harmless zero.  */
unsigned
expression_builder::masked (tree value, gimple *user)
{
  const unsigned plain = whole (value);
  if (CONSTANT_CLASS_P (value) || !is_speculated (user))
    return plain;
  tree type = TREE_TYPE (value);
  return operation (COND_EXPR, type,
                    { from_guard (m_domains.runs (gimple_bb (user)).guard, {}),
                      plain, invariant (build_zero_cst (type), 0) });
}

/* VALUE as an operand of a comparison in USER.  Where the source does not make
   that, it compares zeros: even a quiet one raises an exception on a signalling
   NaN, which a temporary that was never set may hold.  */
unsigned
expression_builder::compared (tree value, gimple *user)
{
  return flag_trapping_math && FLOAT_TYPE_P (TREE_TYPE (value))
             ? masked (value, user)
             : whole (value);
}

/* The result of LOAD, whose address is chosen by data, as a choice of values.
   Nothing if one of its cells has changed since.  */
std::optional<unsigned>
expression_builder::from_alternatives (gimple *load)
{
  const memory_model &memory = m_drafter.memory;
  const std::vector<const memory_reference *> all = memory.alternatives (load);
  const site home = m_domains.site_of (load);
  if (!std::all_of (all.begin (), all.end (), [&] (const auto *each) {
        return m_drafter.is_unchanged (each->place, home, m_site);
      }))
    return std::nullopt;

  tree type = TREE_TYPE (gimple_assign_lhs (load));
  std::optional<unsigned> chosen;
  for (const memory_reference *each : all)
    {
      const unsigned value = read (m_drafter.source_of (*each), type);
      chosen = chosen ? operation (
                   COND_EXPR, type,
                   { from_guard (each->chosen_if, {}), value, *chosen })
                      : value;
    }
  return chosen;
}

/* Whether TEST holds.  */
unsigned
expression_builder::from_test (gcond *test)
{
  if (const auto known = m_tests.find (test); known != m_tests.end ())
    return known->second;
  std::vector<unsigned> operands;
  for (tree side : { gimple_cond_lhs (test), gimple_cond_rhs (test) })
    operands.push_back (compared (side, test));
  return m_tests[test] = operation (gimple_cond_code (test), boolean_type_node,
                                    std::move (operands));
}

/* Whether GUARD holds, for use where GIVEN does.  A test that must have failed
   is negated as a boolean.  Inverting the comparison would turn a quiet one
   into one that signals, or the reverse.  */
unsigned
expression_builder::from_guard (const data_guard &guard,
                                const data_guard &given)
{
  auto combine
      = [this] (tree_code code, std::optional<unsigned> &total, unsigned next) {
          total = total ? operation (code, boolean_type_node, { *total, next })
                        : next;
        };
  std::optional<unsigned> any;
  for (const auto &alternative : guard)
    {
      std::optional<unsigned> all;
      for (const outcome &each : alternative)
        {
          if (given.size () == 1
              && std::count (given[0].begin (), given[0].end (), each) != 0)
            continue;
          unsigned test = from_test (each.test);
          if (!each.is_true)
            test = operation (EQ_EXPR, boolean_type_node,
                              { test, invariant (boolean_false_node, 0) });
          combine (BIT_AND_EXPR, all, test);
        }
      combine (BIT_IOR_EXPR, any,
               all ? *all : invariant (boolean_true_node, 0));
    }
  return *any;
}

} // namespace peepx::loops::modelling
