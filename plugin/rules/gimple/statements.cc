#include "rules/gimple/statements.h"

#include "rules/gimple/branches.h"
#include "rules/gimple/values.h"

// From optabs-query.h, which needs a header that GCC does not install.
int can_mult_highpart_p (machine_mode, bool);

namespace peepx::rules
{

// How many operations may be taken out of arms for one replacement.
static constexpr unsigned max_repeated_steps = 16;

static bool
is_safe_anywhere (tree value)
{
  switch (code_of (value))
    {
    case TRUNC_DIV_EXPR:
    case TRUNC_MOD_EXPR:
      {
        tree divisor = operand_of (value, 1);
        return TREE_CODE (divisor) == INTEGER_CST
               && tree_int_cst_sgn (divisor) > 0;
      }
    case ABS_EXPR:
    case ABSU_EXPR:
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_NOT_EXPR:
    case BIT_XOR_EXPR:
    case COND_EXPR:
    case LROTATE_EXPR:
    case LSHIFT_EXPR:
    case MAX_EXPR:
    case MIN_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
    case NEGATE_EXPR:
    case NOP_EXPR:
    case PLUS_EXPR:
    case RROTATE_EXPR:
    case RSHIFT_EXPR:
      return type_key_of (value) != 0;
    default:
      return is_integer_comparison (value);
    }
}

bool
statement_writer::is_built (tree value) const
{
  return std::find (m_built.begin (), m_built.end (), value) != m_built.end ();
}

const char *
statement_writer::refusal (tree value) const
{
  unsigned steps_left = max_repeated_steps;
  return refusal (value, steps_left);
}

const char *
statement_writer::refusal (tree value, unsigned &steps_left) const
{
  if (is_available (value, m_point))
    return nullptr;
  if (!is_built (value) && (!is_safe_anywhere (value) || steps_left-- == 0))
    return "it needs a value that only one arm of a branch computes";
  // GCC has no fallback for the high part of a product.
  if (const_tree type = TREE_TYPE (value);
      code_of (value) == MULT_HIGHPART_EXPR
      && !can_mult_highpart_p (TYPE_MODE (type), TYPE_UNSIGNED (type)))
    return "the target has no such instruction";
  for (int i = 0; i < TREE_CODE_LENGTH (code_of (value)); i++)
    if (const char *reason = refusal (operand_of (value, i), steps_left))
      return reason;
  return nullptr;
}

// VALUE in unsigned arithmetic if it could overflow, and otherwise as it is.
tree
statement_writer::without_overflow (tree value)
{
  const tree_code code = code_of (value);
  tree type = TREE_TYPE (value);
  if (TYPE_UNSIGNED (type)
      || (code != PLUS_EXPR && code != MINUS_EXPR && code != MULT_EXPR
          && code != NEGATE_EXPR && code != ABS_EXPR))
    return value;
  tree wrapping = unsigned_type_for (type);
  const auto operand = [&] (int n) {
    if (n >= TREE_CODE_LENGTH (code))
      return NULL_TREE;
    tree x = operand_of (value, n);
    return TREE_CODE (x) == INTEGER_CST
               ? wide_int_to_tree (wrapping, wi::to_wide (x))
               : build1 (NOP_EXPR, wrapping, x);
  };
  return build1 (NOP_EXPR, type,
                 code == ABS_EXPR
                     ? build1 (ABSU_EXPR, wrapping, operand_of (value, 0))
                     : expression (code, wrapping, operand (0), operand (1)));
}

gassign *
statement_writer::assignment (tree result, tree value)
{
  if (is_available (value, m_point))
    return gimple_build_assign (result, value);
  if (!is_built (value))
    value = without_overflow (value);
  const tree_code code = code_of (value);
  tree operands[3] = {};
  for (int i = 0; i < TREE_CODE_LENGTH (code); i++)
    operands[i] = name (operand_of (value, i));
  return gimple_build_assign (result, code, operands[0], operands[1],
                              operands[2]);
}

tree
statement_writer::name (tree value)
{
  if (is_available (value, m_point))
    return value;
  if (const auto known = m_names.find (value); known != m_names.end ())
    return known->second;
  tree result = make_ssa_name (TREE_TYPE (value));
  gassign *statement = assignment (result, value);
  gimple_set_location (statement, gimple_location (m_point));
  gimple_stmt_iterator place = gsi_for_stmt (m_point);
  gsi_insert_before (&place, statement, GSI_SAME_STMT);
  m_written.push_back (statement);
  return m_names[value] = result;
}

} // namespace peepx::rules
