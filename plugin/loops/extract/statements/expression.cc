#include "loops/extract/statements/expression.h"

#include "loops/query/statements.h"

namespace peepx::loops::modelling
{

namespace
{

/* Each new node is compared with all the others.  */
constexpr size_t max_nodes = 2000;

/* Worth keeping rather than computing again in an inner loop.  */
bool
is_costly (const gimple *stmt)
{
  if (is_gimple_call (stmt))
    return !is_simd_marker (stmt) && !is_square (stmt);
  if (!is_gimple_assign (stmt))
    return false;
  const tree_code code = gimple_assign_rhs_code (stmt);
  return code == RDIV_EXPR
         || ((code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR)
             && TREE_CODE (gimple_assign_rhs2 (stmt)) != INTEGER_CST);
}

/* See node::call_number.  Calls that GCC can vectorize get none, as they gain
   from a loop of their own.  */
unsigned
number_of (const gcall *call)
{
  tree result = gimple_call_lhs (call);
  if (has_vector_variants (call) || TREE_CODE (result) != SSA_NAME)
    return 0;
  const combined_fn function = gimple_call_combined_fn (call);
  /* The sine and cosine of one angle become a call to sincos.  */
  if ((function == CFN_BUILT_IN_SIN || function == CFN_BUILT_IN_COS
       || function == CFN_BUILT_IN_SINF || function == CFN_BUILT_IN_COSF)
      && TREE_CODE (gimple_call_arg (call, 0)) == SSA_NAME)
    return 2 * SSA_NAME_VERSION (gimple_call_arg (call, 0)) + 1;
  return 2 * SSA_NAME_VERSION (result);
}

} // namespace

/* Adds FRESH, unless the graph has an equal node.  */
unsigned
expression_builder::add (draft_node fresh)
{
  std::vector<draft_node> &nodes = m_result.nodes;
  for (unsigned i = 0; i < nodes.size (); i++)
    if (const draft_node &old = nodes[i];
        old.kind == fresh.kind && old.index == fresh.index
        && old.code == fresh.code && old.value == fresh.value
        && old.function == fresh.function && old.operands == fresh.operands
        && types_compatible_p (old.type, fresh.type))
      return i;
  if (nodes.size () == max_nodes && !m_has_failed)
    {
      refuse (cause::too_many_statements, nullptr);
      m_has_failed = true;
    }
  fresh.type = TYPE_MAIN_VARIANT (fresh.type);
  nodes.push_back (std::move (fresh));
  return nodes.size () - 1;
}

unsigned
expression_builder::operation (tree_code code, tree type,
                               std::vector<unsigned> operands)
{
  draft_node fresh;
  fresh.kind = node_kind::operation;
  fresh.type = type;
  fresh.code = code;
  fresh.operands = std::move (operands);
  return add (std::move (fresh));
}

/* OPERAND as a value of TYPE.  */
unsigned
expression_builder::converted (tree type, unsigned operand)
{
  return types_compatible_p (type, m_result.nodes[operand].type)
             ? operand
             : operation (NOP_EXPR, type, { operand });
}

/* PART of the node COMPLEX; or the node itself, if it is not complex.  */
unsigned
expression_builder::part_of (unsigned complex, unsigned part)
{
  tree type = m_result.nodes[complex].type;
  if (TREE_CODE (type) != COMPLEX_TYPE)
    return complex;
  return operation (part == 0 ? REALPART_EXPR : IMAGPART_EXPR, TREE_TYPE (type),
                    { complex });
}

/* PART of VALUE, a constant or a name from before the region.  */
unsigned
expression_builder::invariant (tree value, unsigned part)
{
  /* Any value will do for a variable that was never set.  */
  if (TREE_CODE (value) == SSA_NAME && ssa_undefined_value_p (value, false))
    value = build_zero_cst (TREE_TYPE (value));
  if (TREE_CODE (value) == COMPLEX_CST)
    value = part == 0 ? TREE_REALPART (value) : TREE_IMAGPART (value);
  draft_node fresh;
  fresh.kind
      = CONSTANT_CLASS_P (value) ? node_kind::constant : node_kind::invariant;
  fresh.type = TREE_TYPE (value);
  fresh.value = value;
  return part_of (add (std::move (fresh)), part);
}

/* The value in PLACE.  A cell that is read both with and without a guard is
   known to exist.  */
unsigned
expression_builder::read (const cell &place, tree type, bool is_guarded)
{
  cell here = place.at_depth (m_graph.depth (m_site.loop));
  here.is_guarded = is_guarded;
  std::vector<cell> &reads = m_result.reads;
  auto same
      = std::find_if (reads.begin (), reads.end (),
                      [&] (const cell &old) { return old.is_same (here); });
  if (same == reads.end ())
    same = reads.insert (same, here);
  same->is_guarded &= is_guarded;

  draft_node fresh;
  fresh.kind = node_kind::read;
  fresh.type = part_type (type);
  fresh.index = same - reads.begin ();
  return add (std::move (fresh));
}

/* Fails, and returns a node with which the walk can wind down.  */
unsigned
expression_builder::unsupported (gimple *stmt)
{
  if (!m_has_failed)
    refuse (cause::unsupported_operation, stmt);
  m_has_failed = true;
  return invariant (integer_zero_node, 0);
}

/* PART of VALUE, as it is at the site of the draft.  */
unsigned
expression_builder::value_of (tree value, unsigned part)
{
  if (m_has_failed || !is_gimple_val (value)
      || !is_scalar_type (TREE_TYPE (value)))
    return unsupported (nullptr);
  if (!m_graph.is_defined_inside (value))
    return invariant (value, part);

  const std::pair key (SSA_NAME_VERSION (value), part);
  if (m_known.count (key) == 0)
    {
      loop_p left = m_drafter.scalars.loop_left (value, m_site.loop);
      const unsigned index
          = left ? after_loop (value, part, left) : in_scope (value, part);
      m_known[key] = index;
    }
  return m_known[key];
}

/* VALUE in one piece, even if it is complex.  */
unsigned
expression_builder::whole (tree value)
{
  if (TREE_CODE (TREE_TYPE (value)) != COMPLEX_TYPE)
    return value_of (value);
  return operation (COMPLEX_EXPR, TREE_TYPE (value),
                    { value_of (value, 0), value_of (value, 1) });
}

/* NAME, which is defined in a loop around the site.  It is read from a
   temporary if it has one already, if it is costly and would move into an inner
   loop, or if it might trap where the source does not compute it.  */
unsigned
expression_builder::in_scope (tree name, unsigned part)
{
  gimple *stmt = SSA_NAME_DEF_STMT (name);
  const site home = m_domains.site_of (stmt);
  const unsigned rank = m_graph.depth (home.loop);
  if (!m_drafter.find_kept (name, part, home, rank)
      && (home.loop == m_site.loop || !is_costly (stmt))
      && (!is_speculated (stmt) || is_safe_to_speculate (stmt)))
    if (const auto index = recompute (name, part))
      return *index;
  return read (m_drafter.keep (name, part, home, rank), TREE_TYPE (name));
}

/* NAME as LOOP left it.  A sum is still in the cell of its PHI; anything else
   is kept on each trip, and simplification drops all but the last.  */
unsigned
expression_builder::after_loop (tree name, unsigned part, loop_p loop)
{
  const site end = m_domains.site_after (loop);
  const unsigned rank = m_graph.depth (end.loop);
  const loop_model &model = m_domains.model_of (loop);
  site from = m_domains.site_of (SSA_NAME_DEF_STMT (name));
  if (gphi *phi = m_drafter.scalars.final_holder (name, loop))
    {
      const cell &held = m_drafter.scalars.cell_of (phi, part);
      if (model.is_tested_last
          || m_drafter.is_unchanged (
              held, from, m_domains.site_of (last_stmt (model.exit->src))))
        {
          if (m_drafter.is_unchanged (held, end, m_site))
            return read (held, TREE_TYPE (name));
          from = end;
        }
    }
  return read (m_drafter.keep (name, part, from, rank), TREE_TYPE (name));
}

/* NAME from its operands, unless it reads a cell that has changed since.  */
std::optional<unsigned>
expression_builder::recompute (tree name, unsigned part)
{
  gimple *stmt = SSA_NAME_DEF_STMT (name);
  if (auto *phi = dyn_cast<gphi *> (stmt))
    return from_phi (phi, part);
  if (auto *call = dyn_cast<gcall *> (stmt))
    return from_call (call, part);
  if (!gimple_assign_load_p (stmt))
    return from_assignment (as_a<gassign *> (stmt), part);
  if (!m_drafter.memory.alternatives (stmt).empty ())
    return from_alternatives (stmt);

  const cell &place = m_drafter.memory.cell_of (stmt, part);
  const site home = m_domains.site_of (stmt);
  if (!m_drafter.is_unchanged (place, home, m_site))
    return std::nullopt;
  return read (place, TREE_TYPE (name),
               !home.runs.guard.empty ()
                   && !m_drafter.memory.is_always_touched (stmt));
}

/* A counter is computed, a choice by branches on data becomes a chain of
   selects, and any other PHI is read from its cell.  */
std::optional<unsigned>
expression_builder::from_phi (gphi *phi, unsigned part)
{
  const scalar_model &scalars = m_drafter.scalars;
  tree type = TREE_TYPE (gimple_phi_result (phi));
  if (const polynomial *value = scalars.counter_value (phi))
    return from_counter (*value, type);
  if (edge only = m_graph.only_live_edge (gimple_bb (phi)))
    return value_of (PHI_ARG_DEF_FROM_EDGE (phi, only), part);

  if (!scalars.is_stored (phi))
    {
      basic_block bb = gimple_bb (phi);
      unsigned chosen = value_of (gimple_phi_arg_def (phi, 0), part);
      for (unsigned i = 1; i < gimple_phi_num_args (phi); i++)
        chosen = operation (
            COND_EXPR, part_type (type),
            { from_guard (m_domains.runs (EDGE_PRED (bb, i)).guard,
                          m_domains.runs (bb).guard),
              value_of (gimple_phi_arg_def (phi, i), part), chosen });
      return chosen;
    }

  const cell &place = scalars.cell_of (phi, part);
  if (!m_drafter.is_unchanged (place, m_domains.site_of (phi), m_site))
    return std::nullopt;
  return read (place, type);
}

/* VALUE, in arithmetic that wraps as TYPE would.  */
unsigned
expression_builder::from_counter (const polynomial &value, tree type)
{
  /* A lone iterator cannot overflow, and in its own type it stays plain to the
     vectorizer.  */
  const bool is_single = value.terms ().size () == 1 && value.degree () == 1
                         && value.terms ().begin ()->second == 1;
  tree working = is_single ? type : unsigned_type_for (type);
  auto combine
      = [&] (tree_code code, std::optional<unsigned> &total, unsigned next) {
          total = total ? operation (code, working, { *total, next }) : next;
        };

  std::optional<unsigned> sum;
  for (const auto &[symbols, factor] : value.terms ())
    {
      std::optional<unsigned> product;
      for (const symbol_id id : symbols)
        {
          draft_node leaf;
          leaf.type = working;
          leaf.kind = m_symbols.varies (id) ? node_kind::iterator
                                            : node_kind::parameter;
          leaf.index = m_symbols.varies (id)
                           ? m_graph.depth (m_symbols[id].loop) - 1
                           : id;
          combine (MULT_EXPR, product, add (std::move (leaf)));
        }
      if (factor != 1 || !product)
        combine (MULT_EXPR, product,
                 invariant (build_int_cst (working, factor), 0));
      combine (PLUS_EXPR, sum, *product);
    }
  return sum ? converted (type, *sum) : invariant (build_zero_cst (type), 0);
}

/* PART of the complex result of STMT, if the parts can be had separately.  */
std::optional<unsigned>
expression_builder::by_parts (gassign *stmt, unsigned part)
{
  const tree_code code = gimple_assign_rhs_code (stmt);
  tree type = part_type (TREE_TYPE (gimple_assign_lhs (stmt)));
  tree a = gimple_assign_rhs1 (stmt);
  tree b = gimple_assign_rhs2 (stmt);
  switch (code)
    {
    case COMPLEX_EXPR:
      return value_of (part == 0 ? a : b);
    case PLUS_EXPR:
    case MINUS_EXPR:
      return operation (code, type, { value_of (a, part), value_of (b, part) });
    case CONJ_EXPR:
      if (part == 0)
        return value_of (a, part);
      return operation (NEGATE_EXPR, type, { value_of (a, part) });
    case NEGATE_EXPR:
    case PAREN_EXPR:
      return operation (code, type, { value_of (a, part) });
    case MULT_EXPR:
      /* ISO C wants infinities recovered from a product that comes out NaN.  */
      if (flag_complex_method == 2 && SCALAR_FLOAT_TYPE_P (type)
          && HONOR_NANS (type))
        return std::nullopt;
      return operation (
          part == 0 ? MINUS_EXPR : PLUS_EXPR, type,
          { operation (MULT_EXPR, type,
                       { value_of (a, 0), value_of (b, part) }),
            operation (MULT_EXPR, type,
                       { value_of (a, 1), value_of (b, 1 - part) }) });
    default:
      return std::nullopt;
    }
}

/* PART of the result of STMT, which is not a load.  */
unsigned
expression_builder::from_assignment (gassign *stmt, unsigned part)
{
  const tree_code code = gimple_assign_rhs_code (stmt);
  tree type = TREE_TYPE (gimple_assign_lhs (stmt));
  tree first = gimple_assign_rhs1 (stmt);
  if (gimple_assign_single_p (stmt))
    {
      if (is_gimple_val (first))
        return value_of (first, part);
      if (!handled_component_p (first)
          || !is_gimple_val (TREE_OPERAND (first, 0))
          || !is_scalar_type (TREE_TYPE (TREE_OPERAND (first, 0))))
        return unsupported (stmt);
      if (code == REALPART_EXPR || code == IMAGPART_EXPR)
        return value_of (TREE_OPERAND (first, 0), code == IMAGPART_EXPR);
      if (code != VIEW_CONVERT_EXPR)
        return unsupported (stmt);
      return part_of (
          operation (code, type, { whole (TREE_OPERAND (first, 0)) }), part);
    }
  if (!opcode_of (code))
    return unsupported (stmt);
  if (TREE_CODE (type) == COMPLEX_TYPE)
    if (const auto index = by_parts (stmt, part))
      return *index;
  /* GCC does not count it as trapping, but a NaN or a large value does.  */
  if (code == FIX_TRUNC_EXPR && flag_trapping_math)
    return operation (code, type, { masked (first, stmt) });

  /* What the source did not compute must not overflow.  */
  const bool must_wrap = is_speculated (stmt) && INTEGRAL_TYPE_P (type)
                         && TYPE_OVERFLOW_UNDEFINED (type)
                         && can_wrap_instead (code);
  tree working = must_wrap ? unsigned_type_for (type) : type;
  std::vector<unsigned> operands;
  for (unsigned i = 1; i < gimple_num_ops (stmt); i++)
    {
      tree operand = gimple_op (stmt, i);
      /* Before GCC 13, a COND_EXPR may hold its comparison.  */
      if (COMPARISON_CLASS_P (operand))
        operands.push_back (
            operation (TREE_CODE (operand), boolean_type_node,
                       { compared (TREE_OPERAND (operand, 0), stmt),
                         compared (TREE_OPERAND (operand, 1), stmt) }));
      else if (TREE_CODE_CLASS (code) == tcc_comparison)
        operands.push_back (compared (operand, stmt));
      else
        operands.push_back (must_wrap ? converted (working, whole (operand))
                                      : whole (operand));
    }
  const unsigned result = operation (code, working, std::move (operands));
  return part_of (converted (type, result), part);
}

/* PART of the result of CALL, which validation has let through.  */
unsigned
expression_builder::from_call (gcall *call, unsigned part)
{
  tree type = TREE_TYPE (gimple_call_lhs (call));
  if (is_simd_marker (call))
    return invariant (
        build_int_cst (type, gimple_call_internal_p (call, IFN_GOMP_SIMD_VF)),
        0);
  if (is_square (call))
    {
      const unsigned base = value_of (gimple_call_arg (call, 0));
      return operation (MULT_EXPR, type, { base, base });
    }
  draft_node fresh;
  fresh.kind = node_kind::call;
  fresh.type = type;
  fresh.value = gimple_call_fndecl (call);
  fresh.function = gimple_call_combined_fn (call);
  /* Nothing is known of an opaque function on other arguments than the
     source's, or on other threads, so it is held to the same rules.  */
  fresh.sets_errno = gimple_vdef (call) != NULL_TREE || is_opaque_call (call);
  fresh.call_number = number_of (call);
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    fresh.operands.push_back (whole (gimple_call_arg (call, i)));
  return part_of (add (std::move (fresh)), part);
}

/* The guard is built first, so that its nodes come before all those that may be
   evaluated only where it holds.  */
void
expression_builder::build_guard ()
{
  if (m_site.runs.guard.empty ())
    return;
  m_is_in_guard = true;
  m_result.guard = from_guard (m_site.runs.guard, {});
  m_is_in_guard = false;
}

bool
expression_builder::build (const memory_reference &alternative)
{
  build_guard ();
  m_result.value = read (alternative.place, TREE_TYPE (alternative.reference),
                         m_result.guard.has_value ());
  return !m_has_failed;
}

bool
expression_builder::build (tree value, unsigned part, bool is_keeping)
{
  build_guard ();
  /* At its own definition, nothing has come between.  */
  if (is_keeping && !m_drafter.scalars.loop_left (value, m_site.loop))
    {
      const auto index = recompute (value, part);
      m_result.value = index ? *index : unsupported (SSA_NAME_DEF_STMT (value));
    }
  else
    m_result.value = value_of (value, part);
  return !m_has_failed;
}

} // namespace peepx::loops::modelling
