#include "support/gcc.h"

#include "outline/gimple/legality/calls.h"
#include "outline/gimple/legality/selections.h"
#include "outline/gimple/list/operands.h"

namespace peepx::outline
{
namespace
{

using name_order = std::function<position (tree)>;

/* The instruction that CODE is likely to become, on operands of TYPE.  */
item
arithmetic_item (tree_code code, tree result_type, tree type)
{
  if (code == SSA_NAME || CONVERT_EXPR_CODE_P (code))
    {
      if (FLOAT_TYPE_P (type))
        return code == SSA_NAME ? item::nothing : item::floating;
      return element_precision (result_type) > element_precision (type)
                 ? item::extend
                 : item::nothing;
    }
  if (TREE_CODE_CLASS (code) == tcc_comparison || code == COND_EXPR
      || code == MIN_EXPR || code == MAX_EXPR || code == ABS_EXPR)
    return item::compare;
  if (FLOAT_TYPE_P (type) || FLOAT_TYPE_P (result_type))
    return item::floating;
  switch (code)
    {
    case MULT_EXPR:
    case WIDEN_MULT_EXPR:
      return item::multiply;
    case TRUNC_DIV_EXPR:
    case TRUNC_MOD_EXPR:
      return item::divide;
    case EXACT_DIV_EXPR:
    case LSHIFT_EXPR:
    case RSHIFT_EXPR:
    case LROTATE_EXPR:
    case RROTATE_EXPR:
      return item::shift;
    default:
      return item::arithmetic;
    }
}

/* Whether the target multiplies any two values of TYPE without its library.  */
bool
multiplies_inline (tree type)
{
  if (!INTEGRAL_TYPE_P (type))
    return true;
  const bool is_wide = TYPE_PRECISION (type) > BITS_PER_WORD;
  return have_insn_for (MULT, is_wide ? TYPE_MODE (type) : word_mode);
}

/* Whether operand INDEX of CODE on TYPE is as valid, and about as cheap, in a
   register as it is as a constant.  */
bool
takes_variable (tree_code code, tree type, unsigned index)
{
  switch (code)
    {
    case MULT_EXPR:
      return multiplies_inline (type);
    case LSHIFT_EXPR:
    case RSHIFT_EXPR:
    case LROTATE_EXPR:
    case RROTATE_EXPR:
      return index == 0 || element_precision (type) <= BITS_PER_WORD;
    case PLUS_EXPR:
    case POINTER_PLUS_EXPR:
    case MINUS_EXPR:
    case POINTER_DIFF_EXPR:
    case RDIV_EXPR:
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
    case NOP_EXPR:
      return true;
    case MIN_EXPR:
    case MAX_EXPR:
    case COND_EXPR:
      return selects_without_branch (type);
    case TRUNC_DIV_EXPR:
    case TRUNC_MOD_EXPR:
      return index == 0;
    default:
      return TREE_CODE_CLASS (code) == tcc_comparison
             && compares_without_branch (type);
    }
}

/* Whether an argument of the type OWN is passed as one of its stand-in is. Some
   targets go by the alignment of the very variant.  */
bool
is_passed_alike (tree own, tree stand_in)
{
  return TYPE_ALIGN (own) == TYPE_ALIGN (stand_in)
         || targetm.calls.function_arg_boundary (TYPE_MODE (own), own)
                == targetm.calls.function_arg_boundary (TYPE_MODE (stand_in),
                                                        stand_in);
}

/* Describes one statement.  Each `read' member returns false for what cannot
   move, and may by then have left the description half made.  */
class statement_reader
{
public:
  explicit statement_reader (const name_order &order)
      : m_operands (m_result), m_order (order)
  {
  }

  std::optional<description> read (gimple *stmt, bool inverted);

private:
  void add_result (tree name);
  bool add_binary (tree_code &code, tree left, tree right,
                   bool is_branch = false);
  bool add_argument (gcall *stmt, unsigned index);
  bool read_move (gassign *stmt);
  bool read_block_move (gassign *stmt);
  bool read_arithmetic (gassign *stmt);
  bool read_condition (gcond *stmt, bool inverted);
  bool read_switch (gswitch *stmt);
  bool read_call (gcall *stmt);
  bool read_callee (gcall *stmt);
  bool read_call_result (gcall *stmt);

  description m_result;
  operand_reader m_operands;
  const name_order &m_order;
};

std::optional<description>
statement_reader::read (gimple *stmt, bool inverted)
{
  bool movable = false;
  m_operands.add_shape (gimple_code (stmt));
  if (auto *call = dyn_cast<gcall *> (stmt))
    movable = read_call (call);
  /* With -fnon-call-exceptions even a load can have a handler.  */
  else if (stmt_could_throw_p (cfun, stmt))
    return {};
  else if (auto *assign = dyn_cast<gassign *> (stmt))
    movable = gimple_assign_single_p (assign) ? read_move (assign)
                                              : read_arithmetic (assign);
  else if (auto *cond = dyn_cast<gcond *> (stmt))
    movable = read_condition (cond, inverted);
  else if (auto *multiway = dyn_cast<gswitch *> (stmt))
    movable = read_switch (multiway);
  if (!movable)
    return {};
  /* GCC may need these very constants to do without the branch.  */
  if (is_in_selection (stmt))
    for (value &each : m_result.values)
      if (each.is_constant ())
        each.use = role::fixed;
  m_operands.add_shape (m_result.code);
  m_operands.add_shape (m_result.comparison);
  m_operands.add_shape (m_result.writes_memory);
  return std::move (m_result);
}

void
statement_reader::add_result (tree name)
{
  m_result.result_type = neutral_type (TREE_TYPE (name));
  m_operands.add_type (m_result.result_type);
}

/* Adds LEFT CODE RIGHT in its standard order, which may change CODE: "less"
   for "greater", and otherwise the name defined last in front.  IS_BRANCH
   says that it is a condition, which may compare anything.  */
bool
statement_reader::add_binary (tree_code &code, tree left, tree right,
                              bool is_branch)
{
  const bool is_comparison = TREE_CODE_CLASS (code) == tcc_comparison;
  if (TREE_CODE (left) == SSA_NAME && TREE_CODE (right) == SSA_NAME)
    {
      /* Which NaN comes out of a sum or a maximum depends on the order.  */
      const bool commutes = commutative_tree_code (code)
                            && (is_comparison || !HONOR_NANS (left));
      /* Swapping the operands of a comparison keeps it as quiet, or as
         signalling, as it was.  */
      if (commutes ? m_order (left) < m_order (right)
                   : code == GT_EXPR || code == GE_EXPR)
        {
          std::swap (left, right);
          code = is_comparison ? swap_tree_comparison (code) : code;
        }
    }
  auto use = [&] (unsigned index) {
    tree type = TREE_TYPE (left);
    return !VECTOR_TYPE_P (type)
                   && (is_branch || takes_variable (code, type, index))
               ? role::operand
               : role::fixed;
  };
  return m_operands.add_operand (left, use (0))
         && m_operands.add_operand (right, use (1));
}

/* A load, a store, a copy, or the computation of an address.  */
bool
statement_reader::read_move (gassign *stmt)
{
  tree to = gimple_assign_lhs (stmt), from = gimple_assign_rhs1 (stmt);
  if (gimple_assign_nontemporal_move_p (stmt))
    return false;
  if (!is_gimple_reg_type (TREE_TYPE (to)))
    return read_block_move (stmt);
  if (TREE_CODE (to) != SSA_NAME)
    {
      m_result.writes_memory = true;
      m_result.items.add (item::store);
      return m_operands.add_operand (to, role::address)
             && m_operands.add_operand (from, role::stored);
    }
  add_result (to);
  if (TREE_CODE (from) == ADDR_EXPR)
    {
      m_result.items.add (item::address);
      return m_result.result_type == ptr_type_node
             && m_operands.add_address_of (TREE_OPERAND (from, 0));
    }
  if (gimple_vuse (stmt))
    m_result.items.add (has_single_use (to) ? item::load_used_once
                                            : item::load);
  return m_operands.add_operand (from, role::argument);
}

/* An aggregate that is copied or cleared.  Only its bytes matter, so structures
   of one size and alignment match whatever their members.  */
bool
statement_reader::read_block_move (gassign *stmt)
{
  tree to = gimple_assign_lhs (stmt), from = gimple_assign_rhs1 (stmt);
  const HOST_WIDE_INT size = int_size_in_bytes (TREE_TYPE (to));
  if (size != int_size_in_bytes (TREE_TYPE (from))
      || !m_operands.add_bytes (to))
    return false;
  m_result.writes_memory = true;
  m_result.items.add (item::block_move);
  /* Longer moves become a loop or a call.  */
  m_result.items.add (item::block_word,
                      std::min<HOST_WIDE_INT> (size / UNITS_PER_WORD, 3));
  if (TREE_CODE (from) != CONSTRUCTOR)
    return m_operands.add_bytes (from);
  m_operands.add_shape (term::zeros);
  m_result.terms.push_back ({ term::zeros, m_result.terms[0].type });
  return CONSTRUCTOR_NELTS (from) == 0;
}

bool
statement_reader::read_arithmetic (gassign *stmt)
{
  tree result = gimple_assign_lhs (stmt);
  tree first = gimple_assign_rhs1 (stmt), second = gimple_assign_rhs2 (stmt);
  tree_code code = gimple_assign_rhs_code (stmt);
  if (TREE_CODE (result) != SSA_NAME || picks_library_call_by_range (stmt))
    return false;
  add_result (result);
  /* So that `p + 8' and `&p->second' have one shape.  */
  if (code == POINTER_PLUS_EXPR && m_result.result_type == ptr_type_node
      && TREE_CODE (first) == SSA_NAME && cst_and_fits_in_hwi (second)
      && !ssa_undefined_value_p (first, false))
    {
      m_result.items.add (item::address);
      m_operands.add_pointer (first, int_cst_value (second));
      return true;
    }

  m_result.code = CONVERT_EXPR_CODE_P (code) ? NOP_EXPR : code;
  m_result.items.add (
      arithmetic_item (code, m_result.result_type, TREE_TYPE (first)));
  if (gimple_num_ops (stmt) == 3)
    return add_binary (m_result.code, first, second);
  for (unsigned i = 1; i < gimple_num_ops (stmt); i++)
    {
      tree operand = gimple_op (stmt, i);
      if (COMPARISON_CLASS_P (operand))
        {
          m_result.comparison = TREE_CODE (operand);
          if (VECTOR_TYPE_P (TREE_TYPE (operand))
              || !add_binary (m_result.comparison, TREE_OPERAND (operand, 0),
                              TREE_OPERAND (operand, 1)))
            return false;
        }
      else if (!m_operands.add_operand (
                   operand,
                   takes_variable (m_result.code, TREE_TYPE (operand), i - 1)
                       ? role::operand
                       : role::fixed))
        return false;
    }
  return true;
}

bool
statement_reader::read_condition (gcond *stmt, bool inverted)
{
  tree left = gimple_cond_lhs (stmt);
  m_result.code = gimple_cond_code (stmt);
  if (inverted)
    m_result.code = invert_tree_comparison (m_result.code, false);
  m_result.items.add (FLOAT_TYPE_P (TREE_TYPE (left)) ? item::floating_branch
                                                      : item::branch);
  return !VECTOR_TYPE_P (TREE_TYPE (left))
         && add_binary (m_result.code, left, gimple_cond_rhs (stmt), true);
}

/* The case values are part of the shape: a body has one jump table.  */
bool
statement_reader::read_switch (gswitch *stmt)
{
  /* Number the destinations as the listing does: by first appearance.  */
  std::unordered_map<basic_block, unsigned> destinations;
  for (unsigned i = 0; i < gimple_switch_num_labels (stmt); i++)
    {
      tree label = gimple_switch_label (stmt, i);
      for (tree bound : { CASE_LOW (label), CASE_HIGH (label) })
        {
          if (bound && !cst_and_fits_in_hwi (bound))
            return false;
          m_operands.add_shape (bound != NULL_TREE);
          m_operands.add_shape (bound ? int_cst_value (bound) : 0);
        }
      basic_block destination = gimple_switch_label_bb (cfun, stmt, i);
      m_operands.add_shape (
          destinations.emplace (destination, destinations.size ())
              .first->second);
      m_result.items.add (item::switch_case);
    }
  return m_operands.add_operand (gimple_switch_index (stmt), role::fixed);
}

/* The terms come in this order: the destination if it is in memory, the callee,
   the arguments.  */
bool
statement_reader::read_call (gcall *stmt)
{
  if (!may_outline_call (stmt) || !read_call_result (stmt)
      || !read_callee (stmt))
    return false;
  const unsigned count = gimple_call_num_args (stmt);
  m_operands.add_shape (count);
  m_operands.add_shape (gimple_call_noreturn_p (stmt));
  const unsigned registers = current_target_costs ().argument_registers;
  m_result.items.add (item::stack_argument,
                      count - std::min (count, registers));
  for (unsigned i = 0; i < count; i++)
    if (!add_argument (stmt, i))
      return false;
  return true;
}

/* memcpy and its kin are expanded inline by what is known of their pointers.
   If the body knew less, it might call a function that the program lacks.  */
bool
statement_reader::add_argument (gcall *stmt, unsigned index)
{
  tree actual = gimple_call_arg (stmt, index);
  const bool is_block
      = POINTER_TYPE_P (TREE_TYPE (actual)) && may_expand_inline (stmt);
  const bool is_fixed = needs_constant_argument (stmt, index)
                        || (is_block && c_getstr (actual));
  if (!m_operands.add_operand (actual, is_fixed ? role::fixed : role::argument))
    return false;
  term &added = m_result.terms.back ();
  if (is_block)
    {
      added.alignment = std::min (get_pointer_alignment (actual),
                                  alignment_for_inline_moves ())
                        / BITS_PER_UNIT;
      m_operands.add_shape (added.alignment);
    }
  return is_passed_alike (TREE_TYPE (actual), added.type);
}

/* The result goes to a name, to memory, or nowhere.  Even one that is unused
   has a say in how the callee is called.  */
bool
statement_reader::read_call_result (gcall *stmt)
{
  tree result = gimple_call_lhs (stmt);
  m_operands.add_shape (result != NULL_TREE);
  m_operands.add_shape (gimple_call_return_slot_opt_p (stmt));
  if (result && TREE_CODE (result) == SSA_NAME)
    {
      m_result.items.add (item::call_result);
      add_result (result);
    }
  else if (result)
    {
      m_result.writes_memory = true;
      /* Objects built in place are all returned alike.  */
      if (gimple_call_return_slot_opt_p (stmt)
          && TREE_ADDRESSABLE (TREE_TYPE (result)))
        return m_operands.add_return_slot (result);
      if (!m_operands.add_operand (result, role::address)
          || m_result.terms[0].model)
        return false;
    }
  if (!gimple_call_internal_p (stmt))
    m_operands.add_type (TREE_TYPE (gimple_call_fntype (stmt)));
  return true;
}

/* Adds the callee, and all of its type that bears on how it is called.  */
bool
statement_reader::read_callee (gcall *stmt)
{
  if (gimple_call_internal_p (stmt))
    {
      m_operands.add_shape (-1 - gimple_call_internal_fn (stmt));
      m_result.items.add (item::arithmetic);
      return true;
    }
  tree type = gimple_call_fntype (stmt);
  m_operands.add_shape (TREE_CODE (type));
  m_operands.add_shape (prototype_p (type) + 2 * stdarg_p (type));
  m_operands.add_shape (type_num_arguments (type));
  for (tree formal = TYPE_ARG_TYPES (type); formal;
       formal = TREE_CHAIN (formal))
    m_operands.add_type (TREE_VALUE (formal));
  for (tree each = TYPE_ATTRIBUTES (type); each; each = TREE_CHAIN (each))
    if (sets_convention (type, each))
      m_operands.add_identity (each);

  m_result.items.add (item::call);
  tree callee = gimple_call_fndecl (stmt);
  tree target = gimple_call_fn (stmt);
  /* What is known of a virtual call is of no use after the optimizers.  */
  if (TREE_CODE (target) == OBJ_TYPE_REF && cfun->after_inlining)
    target = OBJ_TYPE_REF_EXPR (target);
  return m_operands.add_operand (target, !callee || may_call_indirectly (callee)
                                             ? role::callee
                                             : role::fixed);
}

/* How many bits NUMBER takes with its sign.  */
unsigned
significant_bits (const value &number)
{
  return wi::min_precision (wi::to_wide (number.base), SIGNED);
}

/* Short forms of instructions take about 8 bits, and most others about 12.  */
item
number_item (const value &number, role use)
{
  if (TREE_CODE (number.base) != INTEGER_CST)
    return item::use_real;
  const unsigned bits = significant_bits (number);
  if (use == role::argument || use == role::merged)
    return bits <= 8 ? item::move_small : item::move_large;
  if (bits > 12)
    return item::use_large;
  if (use == role::stored)
    return item::use_stored;
  if (integer_zerop (number.base))
    return item::nothing;
  return bits <= 8 ? item::use_small : item::use_medium;
}

/* A name costs nothing where an instruction can use it in any register.  */
item
name_item (const value &name, role use)
{
  switch (use)
    {
    case role::argument:
      if (name.offset)
        return item::move_local;
      /* A value made for the call is made in the right register.  */
      return has_single_use (name.base)
                     && is_gimple_assign (SSA_NAME_DEF_STMT (name.base))
                 ? item::move_temporary
                 : item::move_name;
    case role::merged:
      return item::move_merged;
    case role::address:
      return IN_RANGE (name.offset, -128, 127) ? item::nothing
                                               : item::at_far_offset;
    case role::callee:
      return item::indirect_call;
    default:
      return item::nothing;
    }
}

} // namespace

std::optional<description>
describe (gimple *stmt, bool inverted, const name_order &order)
{
  return statement_reader (order).read (stmt, inverted);
}

std::optional<description>
describe (gphi *phi, const std::vector<edge> &edges)
{
  description result;
  operand_reader operands (result);
  result.result_type = neutral_type (TREE_TYPE (gimple_phi_result (phi)));
  operands.add_shape (GIMPLE_PHI);
  for (edge incoming : edges)
    if (!operands.add_operand (PHI_ARG_DEF_FROM_EDGE (phi, incoming),
                               ends_selection (incoming) ? role::fixed
                                                         : role::merged))
      return {};
  return result;
}

/* With NaNs, the opposite of `a < b' is `a unge b', which does not signal where
   the former does.  */
bool
is_invertible (gcond *cond)
{
  return !HONOR_NANS (gimple_cond_lhs (cond));
}

item
value_item (const value &what, role use)
{
  const bool moved = use == role::argument || use == role::merged;
  switch (what.kind)
    {
    case value_kind::name:
      return name_item (what, use);
    case value_kind::number:
      return number_item (what, use);
    case value_kind::local:
      return use == role::address ? item::at_local
             : moved              ? item::move_local
                                  : item::use_local;
    default:
      if (TREE_CODE (what.base) == FUNCTION_DECL
          && (use == role::callee || use == role::fixed))
        return item::nothing;
      return use == role::address ? item::at_global
             : moved              ? item::move_global
                                  : item::use_global;
    }
}

} // namespace peepx::outline
