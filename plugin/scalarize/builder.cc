#include "scalarize/builder.h"

namespace peepx::scalarize
{

namespace
{

/* Lets the simplifier look at the definition of NAME, unless that could
   lengthen the life of a name that must share its register across an abnormal
   edge, or bring a vector back.  */
tree
follow_scalar_definitions (tree name)
{
  if (TREE_CODE (name) != SSA_NAME)
    return name;
  gimple *definition = SSA_NAME_DEF_STMT (name);
  if (!is_gimple_assign (definition))
    return NULL_TREE;
  for (unsigned i = 1; i < gimple_num_ops (definition); i++)
    {
      tree operand = gimple_op (definition, i);
      if (handled_component_p (operand))
        operand = TREE_OPERAND (operand, 0);
      if (is_vector (operand))
        return NULL_TREE;
    }
  if (gimple_bb (definition) && stmt_references_abnormal_ssa_name (definition))
    return NULL_TREE;
  return name;
}

gassign *
assignment_of (tree value)
{
  return TREE_CODE (value) == SSA_NAME
             ? dyn_cast<gassign *> (SSA_NAME_DEF_STMT (value))
             : nullptr;
}

enum class relation
{
  unknown,
  same,
  opposite
};

relation
relate_conditions (tree a, tree b)
{
  if (a == b)
    return relation::same;
  gassign *first = assignment_of (a);
  gassign *second = assignment_of (b);
  if (!first || !second)
    return relation::unknown;
  tree_code code = gimple_assign_rhs_code (first);
  tree_code other = gimple_assign_rhs_code (second);
  if ((code == BIT_NOT_EXPR && gimple_assign_rhs1 (first) == b)
      || (other == BIT_NOT_EXPR && gimple_assign_rhs1 (second) == a))
    return relation::opposite;
  if (TREE_CODE_CLASS (code) != tcc_comparison
      || TREE_CODE_CLASS (other) != tcc_comparison
      || !operand_equal_p (gimple_assign_rhs1 (first),
                           gimple_assign_rhs1 (second))
      || !operand_equal_p (gimple_assign_rhs2 (first),
                           gimple_assign_rhs2 (second)))
    return relation::unknown;
  if (code == other)
    return relation::same;
  return invert_tree_comparison (code, HONOR_NANS (gimple_assign_rhs1 (first)))
                 == other
             ? relation::opposite
             : relation::unknown;
}

/* The floating-point number whose bits the integer VALUE holds, or null.  */
tree
float_behind (tree value)
{
  gassign *cast = assignment_of (value);
  if (!cast || !follow_scalar_definitions (value))
    return NULL_TREE;
  tree source = gimple_assign_rhs1 (cast);
  if (gimple_assign_rhs_code (cast) == VIEW_CONVERT_EXPR)
    {
      source = TREE_OPERAND (source, 0);
      return TREE_CODE (source) == SSA_NAME
                     && SCALAR_FLOAT_TYPE_P (TREE_TYPE (source))
                 ? source
                 : NULL_TREE;
    }
  return CONVERT_EXPR_CODE_P (gimple_assign_rhs_code (cast))
                 && tree_nop_conversion_p (TREE_TYPE (value),
                                           TREE_TYPE (source))
             ? float_behind (source)
             : NULL_TREE;
}

bool
is_xor_with (tree value, tree operand)
{
  gassign *definition = assignment_of (value);
  return definition && gimple_assign_rhs_code (definition) == BIT_XOR_EXPR
         && (gimple_assign_rhs1 (definition) == operand
             || gimple_assign_rhs2 (definition) == operand);
}

struct bound
{
  tree_code code;
  tree value;
};

/* If CONDITION ? LIMIT : x is the minimum or the maximum of x and the constant
   LIMIT, says which, and what x is.  */
std::optional<bound>
as_bound (tree condition, tree limit)
{
  gassign *test = assignment_of (condition);
  if (!test || TREE_CODE (limit) != INTEGER_CST
      || !follow_scalar_definitions (condition))
    return std::nullopt;
  tree_code code = gimple_assign_rhs_code (test);
  bool is_upper = code == GT_EXPR || code == GE_EXPR;
  if (!is_upper && code != LT_EXPR && code != LE_EXPR)
    return std::nullopt;
  tree tested = gimple_assign_rhs2 (test);
  if (TREE_CODE (tested) != INTEGER_CST
      || !types_compatible_p (TREE_TYPE (tested), TREE_TYPE (limit)))
    return std::nullopt;
  /* x > 7 and x >= 8 both suit the limits 7 and 8.  */
  widest_int gap = wi::to_widest (limit) - wi::to_widest (tested);
  if (gap != 0 && gap != (code == GT_EXPR || code == LE_EXPR ? 1 : -1))
    return std::nullopt;
  return bound{ is_upper ? MIN_EXPR : MAX_EXPR, gimple_assign_rhs1 (test) };
}

} // namespace

bool
builder::choice::is_mask () const
{
  return (integer_all_onesp (if_true) && integer_zerop (if_false))
         || (integer_zerop (if_true) && integer_all_onesp (if_false));
}

gimple_seq
builder::take ()
{
  for (gimple *stmt = m_pending; stmt; stmt = stmt->next)
    {
      gimple_set_location (stmt, m_location);
      /* GCC has warned about the vector statement, or would not have: dead and
         undefined lanes are normal in vector code.  */
      suppress_warning (stmt, OPT_Wuninitialized);
      suppress_warning (stmt, OPT_Warray_bounds);
      suppress_warning (stmt, OPT_Wstringop_overflow_);
      tree lhs = gimple_get_lhs (stmt);
      if (lhs && TREE_CODE (lhs) == SSA_NAME)
        bitmap_set_bit (m_defined, SSA_NAME_VERSION (lhs));
    }
  return std::exchange (m_pending, nullptr);
}

void
builder::emit (gimple *stmt)
{
  gimple_seq_add_stmt_without_update (&m_pending, stmt);
}

tree
builder::assign (tree rhs)
{
  tree name = make_ssa_name (TYPE_MAIN_VARIANT (TREE_TYPE (rhs)));
  emit (gimple_build_assign (name, rhs));
  return name;
}

void
builder::store (tree reference, tree value)
{
  emit (gimple_build_assign (reference, value));
}

tree
builder::verbatim (tree_code code, tree type, const pieces &operands)
{
  tree name = make_ssa_name (type);
  emit (gimple_build_assign (name, code, operands[0],
                             operands.size () > 1 ? operands[1] : nullptr,
                             operands.size () > 2 ? operands[2] : nullptr));
  return name;
}

std::optional<builder::choice>
builder::choice_of (tree value) const
{
  auto found = m_choices.find (value);
  return found == m_choices.end () ? std::nullopt
                                   : std::optional (found->second);
}

tree
builder::unary (tree_code code, tree type, tree a)
{
  if (auto chosen = choice_of (a);
      chosen && chosen->is_mask () && INTEGRAL_TYPE_P (type)
      && (code == BIT_NOT_EXPR || code == NOP_EXPR))
    return select (chosen->condition, unary (code, type, chosen->if_true),
                   unary (code, type, chosen->if_false));
  if (tree result
      = gimple_simplify (code, type, a, &m_pending, follow_scalar_definitions))
    return result;
  return code == VIEW_CONVERT_EXPR ? assign (build1 (code, type, a))
                                   : verbatim (code, type, { a });
}

tree
builder::simplified (tree_code code, tree type, tree a, tree b)
{
  if (tree result = gimple_simplify (code, type, a, b, &m_pending,
                                     follow_scalar_definitions))
    return result;
  return verbatim (code, type, { a, b });
}

/* A CODE B, for a bitwise CODE, as one choice, where A is a choice and that
   saves work.  */
tree
builder::combine_choices (tree_code code, tree a, tree b)
{
  std::optional<choice> first = choice_of (a);
  if (!first)
    return NULL_TREE;
  auto apply = [&] (tree if_true, tree if_false) {
    tree when_true = binary (code, first->if_true, if_true);
    return select (first->condition, when_true,
                   binary (code, first->if_false, if_false));
  };
  auto either_constant = [] (tree x, tree y) {
    return CONSTANT_CLASS_P (x) || CONSTANT_CLASS_P (y);
  };

  if (std::optional<choice> second = choice_of (b))
    {
      relation related
          = relate_conditions (first->condition, second->condition);
      if (related == relation::opposite)
        std::swap (second->if_true, second->if_false);
      if (related != relation::unknown
          && either_constant (first->if_true, second->if_true)
          && either_constant (first->if_false, second->if_false))
        return apply (second->if_true, second->if_false);
      if (related == relation::unknown && first->is_mask ()
          && second->is_mask ())
        {
          tree a_set = compare (NE_EXPR, a, HOST_WIDE_INT (0));
          tree b_set = compare (NE_EXPR, b, HOST_WIDE_INT (0));
          return all_ones_if (binary (code, a_set, b_set), TREE_TYPE (a));
        }
    }
  if (first->is_mask () && code != BIT_XOR_EXPR)
    return apply (b, b);
  if (code == BIT_XOR_EXPR && integer_zerop (first->if_false)
      && is_xor_with (first->if_true, b))
    return apply (b, b);
  return NULL_TREE;
}

tree
builder::binary (tree_code code, tree a, tree b)
{
  if (code == BIT_AND_EXPR || code == BIT_IOR_EXPR || code == BIT_XOR_EXPR)
    {
      if (tree result = combine_choices (code, a, b))
        return result;
      if (tree result = combine_choices (code, b, a))
        return result;
    }
  if (tree result
      = is_narrow (TREE_TYPE (a)) ? narrow_binary (code, a, b) : NULL_TREE)
    return result;
  return simplified (code, TREE_TYPE (a), a, b);
}

tree
builder::binary (tree_code code, tree a, HOST_WIDE_INT b)
{
  bool is_count
      = code == LSHIFT_EXPR || code == RSHIFT_EXPR || code == LROTATE_EXPR;
  return binary (
      code, a, build_int_cst (is_count ? integer_type_node : TREE_TYPE (a), b));
}

tree
builder::wrapping (tree_code code, tree a, tree b)
{
  tree type = TREE_TYPE (a);
  if (!INTEGRAL_TYPE_P (type) || TYPE_OVERFLOW_WRAPS (type) || is_narrow (type))
    return binary (code, a, b);
  tree left = as_unsigned (a);
  return convert (type, binary (code, left, as_unsigned (b)));
}

tree
builder::compare (tree_code code, tree a, tree b)
{
  if (auto chosen = choice_of (a);
      chosen && chosen->is_mask () && TREE_CODE (b) == INTEGER_CST)
    {
      tree if_true = compare (code, chosen->if_true, b);
      return select (chosen->condition, if_true,
                     compare (code, chosen->if_false, b));
    }
  return simplified (code, boolean_type_node, a, b);
}

tree
builder::compare (tree_code code, tree a, HOST_WIDE_INT b)
{
  return compare (code, a, build_int_cst (TREE_TYPE (a), b));
}

/* C has no way to choose between floating-point lanes but to mask their bits.
   This keeps them in their own registers.  */
tree
builder::select_floats (tree condition, tree if_true, tree if_false)
{
  tree first = float_behind (if_true);
  tree second = float_behind (if_false);
  if ((!first && !second) || scalar_floats_are_inexact ())
    return NULL_TREE;
  tree type = TREE_TYPE (first ? first : second);
  auto as_float = [&] (tree bits, tree known) {
    if (!CONSTANT_CLASS_P (bits))
      return known;
    /* -ffast-math may take other constants for undefined, or for one another.
     */
    tree real = const_unop (VIEW_CONVERT_EXPR, type, bits);
    return real && real_isfinite (TREE_REAL_CST_PTR (real))
                   && !real_isnegzero (TREE_REAL_CST_PTR (real))
               ? real
               : NULL_TREE;
  };
  first = as_float (if_true, first);
  second = as_float (if_false, second);
  if (!first || !second
      || !types_compatible_p (TREE_TYPE (first), TREE_TYPE (second)))
    return NULL_TREE;
  return assign (build1 (VIEW_CONVERT_EXPR, TREE_TYPE (if_true),
                         select (condition, first, second)));
}

/* Recognizes the second half of a clamp whose two tests look at one value, as
   in x < low ? low : x > high ? high : x.  Some targets clamp in one
   instruction.  */
tree
builder::select_extreme (tree condition, tree if_true, tree if_false)
{
  std::optional<bound> outer = as_bound (condition, if_true);
  std::optional<choice> rest = choice_of (if_false);
  std::optional<bound> inner
      = rest ? as_bound (rest->condition, rest->if_true) : std::nullopt;
  if (!outer || !inner || outer->value != inner->value
      || inner->value != rest->if_false || outer->code == inner->code)
    return NULL_TREE;
  tree low = outer->code == MAX_EXPR ? if_true : rest->if_true;
  tree high = outer->code == MAX_EXPR ? rest->if_true : if_true;
  if (!tree_int_cst_lt (low, high))
    return NULL_TREE;
  tree type = TREE_TYPE (if_true);
  return verbatim (MAX_EXPR, type,
                   { verbatim (MIN_EXPR, type, { outer->value, high }), low });
}

tree
builder::select (tree condition, tree if_true, tree if_false)
{
  if (TREE_CODE (condition) == INTEGER_CST)
    return integer_zerop (condition) ? if_false : if_true;
  if (operand_equal_p (if_true, if_false)
      && !SCALAR_FLOAT_TYPE_P (TREE_TYPE (if_true)))
    return if_true;
  tree type = TREE_TYPE (if_true);
  if (TREE_CODE (type) == BOOLEAN_TYPE && TYPE_PRECISION (type) == 1)
    {
      tree taken = binary (BIT_AND_EXPR, condition, if_true);
      tree otherwise = binary (BIT_AND_EXPR,
                               unary (BIT_NOT_EXPR, type, condition), if_false);
      return binary (BIT_IOR_EXPR, taken, otherwise);
    }

  choice chosen{ condition, if_true, if_false };
  tree result = NULL_TREE;
  if (chosen.is_mask () && INTEGRAL_TYPE_P (type))
    {
      /* Built by hand: the simplifier would answer with a name that exists
         elsewhere.  */
      tree bit = verbatim (NOP_EXPR, type, { condition });
      result = integer_zerop (if_false)
                   ? verbatim (NEGATE_EXPR, type, { bit })
                   : verbatim (PLUS_EXPR, type, { bit, if_false });
    }
  else if (INTEGRAL_TYPE_P (type))
    {
      result = select_floats (condition, if_true, if_false);
      if (!result)
        result = select_extreme (condition, if_true, if_false);
    }
  if (!result)
    result = verbatim (COND_EXPR, type, { condition, if_true, if_false });
  m_choices.emplace (result, chosen);
  return result;
}

tree
builder::all_ones_if (tree condition, tree type)
{
  return select (condition, build_all_ones_cst (type), build_zero_cst (type));
}

tree
builder::convert (tree type, tree a)
{
  if (useless_type_conversion_p (type, TREE_TYPE (a)))
    return a;
  if (tree result = narrow_conversion (type, a))
    return result;
  bool from_float = SCALAR_FLOAT_TYPE_P (TREE_TYPE (a));
  if (from_float == SCALAR_FLOAT_TYPE_P (type))
    return unary (NOP_EXPR, type, a);
  return unary (from_float ? FIX_TRUNC_EXPR : FLOAT_EXPR, type, a);
}

tree
builder::bit_cast (tree type, tree a)
{
  tree from = TREE_TYPE (a);
  if (useless_type_conversion_p (type, from))
    return a;
  if (VECTOR_TYPE_P (type) || VECTOR_TYPE_P (from))
    {
      tree folded = CONSTANT_CLASS_P (a)
                        ? const_unop (VIEW_CONVERT_EXPR, type, a)
                        : NULL_TREE;
      return folded ? folded : assign (build1 (VIEW_CONVERT_EXPR, type, a));
    }

  if (SCALAR_FLOAT_TYPE_P (type) || SCALAR_FLOAT_TYPE_P (from))
    {
      tree source = float_behind (a);
      return source && types_compatible_p (type, TREE_TYPE (source))
                 ? source
                 : unary (VIEW_CONVERT_EXPR, type, a);
    }
  std::optional<choice> chosen = choice_of (a);
  /* Half of a select by masks has to stay recognizable for the other half.  */
  if (!chosen || chosen->is_mask ()
      || !(CONSTANT_CLASS_P (chosen->if_true)
           || CONSTANT_CLASS_P (chosen->if_false)))
    return convert (type, a);
  tree if_true = convert (type, chosen->if_true);
  return select (chosen->condition, if_true, convert (type, chosen->if_false));
}

tree
builder::finish_call (gcall *call, tree type)
{
  tree name = make_ssa_name (type);
  gimple_call_set_lhs (call, name);
  gimple_call_set_nothrow (call, true);
  emit (call);
  return name;
}

tree
builder::call (internal_fn function, tree type, const pieces &arguments)
{
  auto_vec<tree> list;
  for (tree argument : arguments)
    list.safe_push (argument);
  return finish_call (gimple_build_call_internal_vec (function, list), type);
}

tree
builder::call (tree function, tree type, const pieces &arguments)
{
  auto_vec<tree> list;
  tree parameter = TYPE_ARG_TYPES (TREE_TYPE (function));
  for (tree argument : arguments)
    {
      list.safe_push (convert (TREE_VALUE (parameter), argument));
      parameter = TREE_CHAIN (parameter);
    }
  tree returned = TREE_TYPE (TREE_TYPE (function));
  return convert (
      type, finish_call (gimple_build_call_vec (function, list), returned));
}

tree
builder::construct (tree vector_type, const pieces &elements)
{
  vec<constructor_elt, va_gc> *list = nullptr;
  bool constant = true;
  for (tree element : elements)
    {
      CONSTRUCTOR_APPEND_ELT (list, NULL_TREE, element);
      constant &= CONSTANT_CLASS_P (element);
    }
  return constant ? build_vector_from_ctor (vector_type, list)
                  : assign (build_constructor (vector_type, list));
}

tree
builder::extract (tree type, tree vector, unsigned offset)
{
  tree size = bitsize_int (bits_of (type));
  tree position = bitsize_int (offset);
  if (CONSTANT_CLASS_P (vector))
    if (tree folded
        = fold_ternary (BIT_FIELD_REF, type, vector, size, position);
        folded && CONSTANT_CLASS_P (folded))
      return folded;
  return assign (build3 (BIT_FIELD_REF, type, vector, size, position));
}

} // namespace peepx::scalarize
