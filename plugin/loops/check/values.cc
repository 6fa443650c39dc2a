/* The parameters and pointers of a model, computed ahead of its region.  */

#include "loops/check/check-builder.h"

namespace peepx::loops::modelling
{

namespace
{

/* An empty asm after which GCC expects any call to use what POINTER points
   to.  */
gasm *
escape_of (tree pointer)
{
  vec<tree, va_gc> *inputs = nullptr;
  tree constraint = build_tree_list (NULL_TREE, build_string (2, "r"));
  vec_safe_push (inputs, build_tree_list (constraint, pointer));
  gasm *result = gimple_build_asm_vec ("", inputs, nullptr, nullptr, nullptr);
  gimple_asm_set_volatile (result, true);
  return result;
}

} // namespace

/* VALUE, or a copy that is computed ahead of the region.  If the copy could
   trap, it comes after a test that the source would run it too.  */
tree
check_builder::available (tree value)
{
  if (TREE_CODE (value) != SSA_NAME)
    return value;
  const auto same = m_facts.representatives.find (SSA_NAME_VERSION (value));
  if (same == m_facts.representatives.end ())
    return value;

  const unsigned version = SSA_NAME_VERSION (same->second);
  if (m_replayed.count (version) == 0)
    {
      const hoist &plan = m_facts.hoists.at (version);
      if (plan.runs_when)
        {
          require_assumptions (plan.assumptions_needed);
          require (plan.runs_when,
                   { requirement::kind::safe_load, plan.runs_when });
        }
      /* That load is what shows the record to exist, so it goes first.  */
      if (plan.same_object_load)
        available (plan.same_object_load);
      tree copy = replay (plan.statement);
      m_replayed[version] = copy;
    }
  return m_replayed[version];
}

/* A copy of STMT, on the copies of its operands.  It loses what `restrict'
   promised, which may have held only inside the nest.  */
tree
check_builder::replay (gassign *stmt)
{
  const tree_code code = gimple_assign_rhs_code (stmt);
  tree type = TREE_TYPE (gimple_assign_lhs (stmt));
  /* The source might not have computed it, so it must not overflow.  */
  if (INTEGRAL_TYPE_P (type)
      && (code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR))
    {
      tree modular = unsigned_type_for (type);
      tree a = m_tests.convert (modular, available (gimple_assign_rhs1 (stmt)));
      tree b = m_tests.convert (modular, available (gimple_assign_rhs2 (stmt)));
      return m_tests.convert (type, m_tests.binary (code, modular, a, b));
    }
  if (INTEGRAL_TYPE_P (type) && (code == NEGATE_EXPR || code == ABS_EXPR))
    {
      tree modular = unsigned_type_for (type);
      tree operand = available (gimple_assign_rhs1 (stmt));
      tree result
          = code == ABS_EXPR
                ? m_tests.out ().verbatim (ABSU_EXPR, modular, operand)
                : m_tests.out ().verbatim (NEGATE_EXPR, modular,
                                           m_tests.convert (modular, operand));
      return m_tests.convert (type, result);
    }

  auto substitute = [] (tree *operand, int *, void *self) -> tree {
    if (TREE_CODE (*operand) == MEM_REF)
      MR_DEPENDENCE_CLIQUE (*operand) = MR_DEPENDENCE_BASE (*operand) = 0;
    *operand = static_cast<check_builder *> (self)->available (*operand);
    return NULL_TREE;
  };
  std::array<tree, 3> operands = {};
  for (unsigned i = 1; i < gimple_num_ops (stmt); i++)
    {
      operands[i - 1] = unshare_expr (gimple_op (stmt, i));
      walk_tree (&operands[i - 1], +substitute, this, nullptr);
    }
  tree result = make_ssa_name (type);
  gassign *copy = gimple_build_assign (result, code, operands[0], operands[1],
                                       operands[2]);
  m_tests.add_copy (copy, gimple_location (stmt));
  return result;
}

/* Requires the rows of the table INDEX to be evenly spaced, and finds where
   they lie. Entries between two that the source reads can be read too.  */
void
check_builder::walk (unsigned index)
{
  const row_table &table = m_facts.row_tables[index];
  const requirement why{ requirement::kind::even_rows, {}, index };
  require_assumptions (m_facts.assumptions.size ());
  require (isl::set (isl_set_params (table.rows.copy ())), why);
  const interval rows = exact_bounds (table.rows);
  m_tests.require (
      m_tests.compare (LT_EXPR, rows.least.value, rows.greatest.value), why);

  tree start = as_pointer (table.start);
  auto times = [this] (tree row, tree size) {
    return m_tests.binary (MULT_EXPR, sizetype, m_tests.convert (sizetype, row),
                           size);
  };
  auto entry = [&] (tree row) {
    tree model = gimple_assign_rhs1 (table.loads.front ());
    tree place = m_tests.binary (POINTER_PLUS_EXPR, ptr_type_node, start,
                                 times (row, size_int (table.entry_size)));
    tree type = build_aligned_type (TYPE_MAIN_VARIANT (TREE_TYPE (model)),
                                    get_object_alignment (model));
    return m_tests.out ().assign (
        build2 (MEM_REF, type, place, build_int_cst (ptr_type_node, 0)));
  };
  /* The first two entries give the pitch, and a loop confirms the rest.  */
  tree first = entry (rows.least.value);
  auto past_first = [&] (tree pointer) {
    return m_tests.binary (MINUS_EXPR, sizetype,
                           m_tests.convert (sizetype, pointer),
                           m_tests.convert (sizetype, first));
  };
  tree pitch = past_first (
      entry (m_tests.sum (rows.least, m_tests.constant (1)).value));
  tree skipped = times (rows.least.value, pitch);
  m_tests.require_each (
      rows.least, rows.greatest,
      [&] (tree row) {
        /* Each row may be an object of its own, which the new code reaches from
           the first in a way that GCC's points-to analysis does not follow.  */
        tree pointer = entry (row);
        m_tests.out ().add (escape_of (pointer));
        tree expected = m_tests.binary (MINUS_EXPR, sizetype,
                                        times (row, pitch), skipped);
        return m_tests.compare (EQ_EXPR, past_first (pointer), expected);
      },
      why);

  m_table_symbols[table.pitch]
      = m_tests.quotient (m_tests.convert (ssizetype, pitch), table.unit);
  m_table_symbols[table.origin] = m_tests.binary (
      POINTER_PLUS_EXPR, TREE_TYPE (first), first,
      m_tests.binary (MINUS_EXPR, sizetype, size_zero_node, skipped));
}

/* The value of a parameter or pointer, in a type of its own.  */
tree
check_builder::value_of (symbol_id id)
{
  const symbol &each = m_facts.symbols[id];
  if (each.table)
    {
      if (m_table_symbols.count (id) == 0)
        walk (*each.table);
      return m_table_symbols[id];
    }
  if (each.value && TREE_CODE (each.value) == ADDR_EXPR)
    mark_addressable (TREE_OPERAND (each.value, 0));
  if (each.value && each.kind == symbol_kind::pointer)
    return unshare_expr (available (each.value));
  if (each.value)
    {
      if (m_opaque.count (id) == 0)
        {
          tree copy = m_tests.opaque (available (each.value));
          m_opaque[id] = copy;
        }
      return m_opaque[id];
    }
  if (each.function)
    return m_tests
        .evaluate (isl_ast_build_expr_from_pw_aff (
                       builder_for (isl_pw_aff_get_space (each.function.get ()))
                           .get (),
                       each.function.copy ()),
                   m_lookup)
        .value;
  if (each.step)
    {
      /* That it is positive is an assumption, which may be tested later.  */
      const integer step = m_tests.bounded (MAX_EXPR, evaluate (*each.step),
                                            m_tests.constant (1));
      return m_tests
          .bounded (FLOOR_DIV_EXPR, evaluate (each.definition + *each.step - 1),
                    step)
          .value;
    }
  /* The new code may reach one object from another by their distance.  */
  bool is_distance = false;
  for (const auto &[symbols, factor] : each.definition.terms ())
    if (symbols.size () == 1
        && m_facts.symbols[symbols[0]].kind == symbol_kind::pointer)
      {
        m_tests.out ().add (escape_of (value_of (symbols[0])));
        is_distance = true;
      }
  return m_tests.quotient (
      is_distance ? m_tests.convert (ssizetype, wrapped (each.definition))
                  : evaluate (each.definition).value,
      each.divisor);
}

/* The parameter ID, once it has been required to lie in its range.  */
integer
check_builder::parameter (symbol_id id)
{
  if (m_parameters.count (id) == 0)
    {
      const symbol &each = m_facts.symbols[id];
      const integer result
          = m_tests.within (value_of (id), each.least, each.greatest);
      m_parameters[id] = result;
    }
  return m_parameters[id];
}

/* The parameter that isl calls NAME.  */
symbol_id
check_builder::symbol_named (const isl::id &name) const
{
  const auto found = std::find_if (
      m_facts.symbols.begin (), m_facts.symbols.end (),
      [&name] (const symbol &each) { return each.id.get () == name.get (); });
  return found - m_facts.symbols.begin ();
}

/* The very VALUE, which may hold only parameters.  */
integer
check_builder::evaluate (const polynomial &value)
{
  integer total = m_tests.constant (0);
  for (const auto &[symbols, factor] : value.terms ())
    {
      integer term = m_tests.constant (1);
      for (const symbol_id id : symbols)
        term = m_tests.product (term, parameter (id));
      total = m_tests.sum (total,
                           m_tests.product (term, m_tests.constant (factor)));
    }
  return total;
}

/* VALUE modulo the size of an address, which asks nothing of its symbols.  */
tree
check_builder::wrapped (const polynomial &value)
{
  tree total = size_zero_node;
  for (const auto &[symbols, factor] : value.terms ())
    {
      tree term = build_int_cst (sizetype, factor);
      for (const symbol_id id : symbols)
        {
          const bool is_derived = m_facts.symbols[id].definition.degree () > 0;
          tree one = is_derived ? parameter (id).value : value_of (id);
          term = m_tests.binary (MULT_EXPR, sizetype, term,
                                 m_tests.convert (sizetype, one));
        }
      total = m_tests.binary (PLUS_EXPR, sizetype, total, term);
    }
  return total;
}

/* ADDRESS as an offset from its pointer, so that GCC sees where it points.  */
tree
check_builder::as_pointer (const polynomial &address)
{
  for (const auto &[symbols, factor] : address.terms ())
    if (symbols.size () == 1
        && m_facts.symbols[symbols[0]].kind == symbol_kind::pointer)
      {
        tree pointer = value_of (symbols[0]);
        tree offset = wrapped (address - polynomial::of (symbols[0]));
        return m_tests.out ().verbatim (POINTER_PLUS_EXPR, ptr_type_node,
                                        pointer, offset);
      }
  gcc_unreachable ();
}

} // namespace peepx::loops::modelling
