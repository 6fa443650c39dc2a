#include "loops/extract/survey/sketch.h"

#include "loops/query/loop-tree.h"
#include "loops/query/statements.h"

namespace peepx::loops::modelling
{

namespace
{

/* The longest chain of definitions that is followed.  */
constexpr unsigned max_recursion = 40;

bool
is_integer_or_pointer (tree value)
{
  return INTEGRAL_TYPE_P (TREE_TYPE (value))
         || POINTER_TYPE_P (TREE_TYPE (value));
}

/* VALUE without the conversions and copies that lead to it.  */
tree
stripped (tree value)
{
  while (TREE_CODE (value) == SSA_NAME)
    if (tree same = degenerate_phi_value (SSA_NAME_DEF_STMT (value)))
      value = same;
    else if (const gassign *stmt = assignment_of (value);
             stmt
             && (gimple_assign_ssa_name_copy_p (SSA_NAME_DEF_STMT (value))
                 || CONVERT_EXPR_CODE_P (gimple_assign_rhs_code (stmt))))
      value = gimple_assign_rhs1 (stmt);
    else
      break;
  return value;
}

} // namespace

sketch::sketch (const region_graph &graph) : m_graph (graph)
{
  for (basic_block bb : graph.blocks ())
    for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
      if (!is_ignorable (gsi_stmt (gsi)))
        add_statement (gsi_stmt (gsi));
}

void
sketch::add_statement (gimple *stmt)
{
  if (is_gimple_assign (stmt)
      && (gimple_store_p (stmt) || gimple_assign_load_p (stmt)))
    {
      tree reference = gimple_op (stmt, gimple_store_p (stmt) ? 0 : 1);
      const polynomial address = address_of (reference);
      m_accesses.push_back (
          { stmt, address, int_size_in_bytes (TREE_TYPE (reference)) });
    }
  const auto *test = dyn_cast<gcond *> (stmt);
  if (!test || !is_integer_or_pointer (gimple_cond_lhs (test)))
    return;
  const polynomial left = value_of (gimple_cond_lhs (test));
  polynomial difference = left - value_of (gimple_cond_rhs (test));
  loop_p loop = gimple_bb (stmt)->loop_father;
  if (m_graph.depth (loop) > 0 && exit_of (loop)->src == gimple_bb (stmt))
    m_exits[*iterator_of (loop).as_symbol ()] = std::move (difference);
  else
    m_tests.push_back (std::move (difference));
}

polynomial
sketch::fresh (unknown what)
{
  m_unknowns.push_back (std::move (what));
  return polynomial::of (m_unknowns.size () - 1);
}

polynomial
sketch::iterator_of (loop_p loop)
{
  for (symbol_id id = 0; id < m_unknowns.size (); id++)
    if (m_unknowns[id].is_iterator && m_unknowns[id].loop == loop)
      return polynomial::of (id);
  return fresh ({ loop, true });
}

loop_p
sketch::innermost_loop (const polynomial &value) const
{
  loop_p result = nullptr;
  for (const auto &[symbols, factor] : value.terms ())
    for (const symbol_id id : symbols)
      if (loop_p loop = m_unknowns[id].loop;
          loop && (!result || loop_depth (loop) > loop_depth (result)))
        result = loop;
  return result;
}

polynomial
sketch::value_of (tree value)
{
  if (TREE_CODE (value) == INTEGER_CST
      && TYPE_PRECISION (TREE_TYPE (value)) <= HOST_BITS_PER_WIDE_INT)
    return wi::to_wide (value).to_shwi ();
  if (TREE_CODE (value) == ADDR_EXPR)
    return address_of (TREE_OPERAND (value, 0));
  if (TREE_CODE (value) != SSA_NAME || m_recursion > max_recursion)
    return 0;
  /* A name that depends on itself meets the 0 that is put here.  */
  const auto [known, is_new] = m_values.try_emplace (SSA_NAME_VERSION (value));
  if (is_new)
    {
      m_recursion++;
      known->second = define (value);
      m_recursion--;
    }
  return known->second;
}

polynomial
sketch::define (tree name)
{
  gimple *stmt = SSA_NAME_DEF_STMT (name);
  loop_p loop = m_graph.loop_of (stmt);
  const bool is_inside = m_graph.is_defined_inside (name);
  std::optional<polynomial> result;
  if (auto *assignment = dyn_cast<gassign *> (stmt);
      assignment && is_integer_or_pointer (name))
    result = from_assignment (assignment);
  else if (auto *phi = dyn_cast<gphi *> (stmt); phi && is_inside)
    {
      std::vector<tree> options;
      for (unsigned i = 0; i < gimple_phi_num_args (phi); i++)
        options.push_back (gimple_phi_arg_def (phi, i));
      if (tree same = degenerate_phi_value (phi))
        result = value_of (same);
      else if (gimple_bb (phi) == loop->header)
        result = from_counter (phi);
      else
        result = from_choice (name, options);
    }
  if (result && !result->is_too_large ())
    return *result;
  return fresh ({ is_inside && m_graph.depth (loop) > 0 ? loop : nullptr,
                  false,
                  false,
                  { name } });
}

std::optional<polynomial>
sketch::from_assignment (gassign *stmt)
{
  if (gimple_assign_load_p (stmt))
    return from_load (stmt);
  tree name = gimple_assign_lhs (stmt);
  tree first = gimple_assign_rhs1 (stmt);
  if (!is_integer_or_pointer (first) || gimple_num_ops (stmt) > 3)
    return std::nullopt;
  const polynomial a = value_of (first);
  const polynomial b
      = gimple_num_ops (stmt) == 3 ? value_of (gimple_assign_rhs2 (stmt)) : 0;
  const tree_code code = gimple_assign_rhs_code (stmt);
  switch (code)
    {
    CASE_CONVERT:
    case SSA_NAME:
    case INTEGER_CST:
    case ADDR_EXPR:
    case PAREN_EXPR:
      return a;
    case PLUS_EXPR:
    case POINTER_PLUS_EXPR:
      return a + b;
    case MINUS_EXPR:
      return a - b;
    case MULT_EXPR:
      return a * b;
    case NEGATE_EXPR:
      return -a;
    case BIT_NOT_EXPR:
      return -a - 1;
    default:
      break;
    }

  /* It changes only where an operand does.  */
  unknown result{ innermost_loop (a * a + b * b), false, false, { name } };
  if (result.loop
      && (code == MIN_EXPR || code == MAX_EXPR
          || TREE_CODE_CLASS (code) == tcc_comparison))
    {
      m_tests.push_back (a - b);
      result.is_choice = true;
    }
  if (code == TRUNC_DIV_EXPR)
    m_quotients.push_back ({ symbol_id (m_unknowns.size ()), a, b });
  result.is_choice
      |= result.loop && (code == TRUNC_MOD_EXPR || code == FLOOR_MOD_EXPR);
  /* What is picked from data is data.  */
  result.is_choice &= !(a * a + b * b).mentions ([this] (symbol_id id) {
    return m_unknowns[id].is_data ();
  });
  return fresh (std::move (result));
}

/* A pointer from a table moves as its entry does, and has the table for its
   base.  */
polynomial
sketch::from_load (gassign *load)
{
  tree name = gimple_assign_lhs (load);
  const polynomial address = address_of (gimple_assign_rhs1 (load));
  if (loop_p loop = innermost_loop (address))
    return POINTER_TYPE_P (TREE_TYPE (name))
               ? address
               : fresh ({ loop, false, false, { name } });
  for (const auto &[place, id] : m_loads)
    if (place == address)
      {
        m_unknowns[id].names.push_back (name);
        return polynomial::of (id);
      }
  m_loads.emplace_back (address, m_unknowns.size ());
  return fresh ({ nullptr, false, false, { name } });
}

/* PHI, in a loop header, if one addition advances it.  */
std::optional<polynomial>
sketch::from_counter (gphi *phi)
{
  loop_p loop = gimple_bb (phi)->loop_father;
  const gassign *advance = assignment_of (
      stripped (PHI_ARG_DEF_FROM_EDGE (phi, loop_latch_edge (loop))));
  const tree_code code
      = advance ? gimple_assign_rhs_code (advance) : ERROR_MARK;
  if (code != PLUS_EXPR && code != POINTER_PLUS_EXPR && code != MINUS_EXPR)
    return std::nullopt;
  tree carried = gimple_assign_rhs1 (advance);
  tree added = gimple_assign_rhs2 (advance);
  if (stripped (added) == gimple_phi_result (phi))
    std::swap (carried, added);
  if (stripped (carried) != gimple_phi_result (phi))
    return std::nullopt;
  const polynomial step = value_of (added) * (code == MINUS_EXPR ? -1 : 1);
  const polynomial first
      = value_of (PHI_ARG_DEF_FROM_EDGE (phi, loop_preheader_edge (loop)));
  return first + step * iterator_of (loop);
}

/* NAME, which a PHI picks from OPTIONS: the first, and an unknown rest.  */
polynomial
sketch::from_choice (tree name, const std::vector<tree> &options)
{
  loop_p loop = m_graph.loop_of (SSA_NAME_DEF_STMT (name));
  const polynomial first = value_of (options.front ());
  return first
         + fresh ({ m_graph.depth (loop) > 0 ? loop : nullptr,
                    false,
                    true,
                    { name } });
}

polynomial
sketch::address_of (tree reference)
{
  if (TREE_CODE (reference) == MEM_REF)
    return value_of (TREE_OPERAND (reference, 0))
           + wi::to_wide (TREE_OPERAND (reference, 1)).to_shwi ();
  if (!handled_component_p (reference))
    {
      for (symbol_id id = 0; id < m_unknowns.size (); id++)
        if (m_unknowns[id].names == std::vector{ reference })
          return polynomial::of (id);
      return fresh ({ nullptr, false, false, { reference } });
    }

  polynomial whole = address_of (TREE_OPERAND (reference, 0));
  tree part = TREE_OPERAND_LENGTH (reference) > 1 ? TREE_OPERAND (reference, 1)
                                                  : NULL_TREE;
  if (TREE_CODE (reference) == COMPONENT_REF
      && tree_fits_shwi_p (DECL_FIELD_OFFSET (part)))
    return whole + int_byte_position (part);
  tree element = TREE_TYPE (reference);
  if (TREE_CODE (reference) != ARRAY_REF || !TYPE_SIZE_UNIT (element))
    return whole;
  const polynomial size
      = TREE_OPERAND (reference, 3)
            ? value_of (TREE_OPERAND (reference, 3)) * TYPE_ALIGN_UNIT (element)
            : value_of (TYPE_SIZE_UNIT (element));
  return whole + value_of (part) * size;
}

std::map<symbol_id, polynomial>
sketch::steps (const polynomial &value) const
{
  std::map<symbol_id, polynomial> result;
  for (const auto &[symbols, factor] : value.terms ())
    {
      monomial fixed;
      monomial varying;
      for (const symbol_id id : symbols)
        (m_unknowns[id].loop ? varying : fixed).push_back (id);
      if (varying.size () == 1 && m_unknowns[varying[0]].is_iterator)
        result[varying[0]] += polynomial (fixed, factor);
    }
  return result;
}

bool
sketch::moves_with (const polynomial &value, const class loop *loop) const
{
  return value.mentions (
      [&] (symbol_id id) { return m_unknowns[id].loop == loop; });
}

std::optional<symbol_id>
sketch::base_of (const access &one) const
{
  for (const auto &[symbols, factor] : one.address.terms ())
    if (symbols.size () == 1 && !m_unknowns[symbols[0]].names.empty ())
      if (tree name = m_unknowns[symbols[0]].names[0];
          TREE_CODE (name) != SSA_NAME || POINTER_TYPE_P (TREE_TYPE (name)))
        return symbols[0];
  return std::nullopt;
}

} // namespace peepx::loops::modelling
