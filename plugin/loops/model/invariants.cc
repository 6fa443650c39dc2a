/* Values that do not change while the region runs, although it computes them:
   v.size (), this->cols, the fields of a Fortran descriptor, n / 4.  The check
   computes them first, so it must be shown that doing so cannot trap.  */

#include "loops/model/analysis.h"

namespace peepx::loops::modelling
{

namespace
{

bool
has_field (tree record, const char *name)
{
  for (tree field = TYPE_FIELDS (record); field; field = DECL_CHAIN (field))
    if (DECL_NAME (field) && id_equal (DECL_NAME (field), name))
      return true;
  return false;
}

/* Whether REFERENCE is to a field of a Fortran descriptor.  */
bool
is_in_descriptor (tree reference)
{
  return TREE_CODE (reference) == COMPONENT_REF
         && has_field (DECL_CONTEXT (TREE_OPERAND (reference, 1)), "dtype")
         && has_field (DECL_CONTEXT (TREE_OPERAND (reference, 1)), "span");
}

/* The reference to the integer field called NAME that VALUE is loaded from, or
 * null. */
tree
loaded_field (tree value, const char *name)
{
  if (TREE_CODE (value) != SSA_NAME || !INTEGRAL_TYPE_P (TREE_TYPE (value))
      || !gimple_assign_load_p (SSA_NAME_DEF_STMT (value)))
    return NULL_TREE;
  tree reference = gimple_assign_rhs1 (SSA_NAME_DEF_STMT (value));
  if (TREE_CODE (reference) != COMPONENT_REF)
    return NULL_TREE;
  tree field = DECL_NAME (TREE_OPERAND (reference, 1));
  return field && id_equal (field, name) ? reference : NULL_TREE;
}

/* Whether VALUE is the stride of the first dimension of a Fortran descriptor,
   perhaps with 0 replaced by 1.  */
bool
is_first_stride (tree value)
{
  if (auto *phi = dyn_cast<gphi *> (SSA_NAME_DEF_STMT (value)))
    {
      if (gimple_phi_num_args (phi) != 2)
        return false;
      const unsigned one = integer_onep (gimple_phi_arg_def (phi, 0)) ? 0 : 1;
      if (!integer_onep (gimple_phi_arg_def (phi, one)))
        return false;
      value = gimple_phi_arg_def (phi, 1 - one);
    }
  tree reference = loaded_field (value, "stride");
  if (!reference)
    return false;
  tree dimension = TREE_OPERAND (reference, 0);
  return TREE_CODE (dimension) == ARRAY_REF
         && integer_zerop (TREE_OPERAND (dimension, 1))
         && is_in_descriptor (TREE_OPERAND (dimension, 0));
}

/* The dimension of a Fortran descriptor whose lower bound VALUE is, or null. */
tree
dimension_begun_by (tree value)
{
  tree reference = loaded_field (value, "lbound");
  tree dimension = reference ? TREE_OPERAND (reference, 0) : NULL_TREE;
  return dimension && TREE_CODE (dimension) == ARRAY_REF
                 && is_in_descriptor (TREE_OPERAND (dimension, 0))
             ? dimension
             : NULL_TREE;
}

/* Whether VALUE is the distance in bytes between cells of a Fortran pointer. */
bool
is_span (tree value)
{
  tree reference = loaded_field (value, "span");
  return reference && is_in_descriptor (reference);
}

/* The pointer through which LOAD reads at a fixed offset, or null.  Sets END
   to the offset at which the load ends.  */
tree
object_pointer (const gassign *load, int64_t *end = nullptr)
{
  poly_int64 offset;
  tree reference = gimple_assign_rhs1 (load);
  tree base = get_addr_base_and_unit_offset (reference, &offset);
  if (!base || TREE_CODE (base) != MEM_REF
      || TREE_CODE (TREE_OPERAND (base, 0)) != SSA_NAME)
    return NULL_TREE;
  HOST_WIDE_INT start = 0;
  if (!(offset + mem_ref_offset (base).force_shwi ()).is_constant (&start)
      || start < 0)
    return NULL_TREE;
  if (end)
    *end = start + int_size_in_bytes (TREE_TYPE (reference));
  return TREE_OPERAND (base, 0);
}

/* Whether LOAD stays within the record that its pointer's type speaks of.  */
bool
reads_a_member (const gassign *load)
{
  int64_t end = 0;
  tree pointer = object_pointer (load, &end);
  if (!pointer)
    return false;
  tree object = TREE_TYPE (TREE_TYPE (pointer));
  return TREE_CODE (object) == RECORD_TYPE && end <= int_size_in_bytes (object);
}

bool
may_trap (gassign *stmt)
{
  /* GCC counts neither INT_MIN / -1, nor making an integer of a NaN.  */
  const tree_code code = gimple_assign_rhs_code (stmt);
  if ((code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR)
      && integer_minus_onep (gimple_assign_rhs2 (stmt)))
    return true;
  if (code == FIX_TRUNC_EXPR && flag_trapping_math)
    return true;
  if (!gimple_could_trap_p (stmt))
    return false;
  if (!gimple_assign_load_p (stmt) || !reads_a_member (stmt))
    return true;
  /* An argument of reference type is bound to a whole object.  */
  tree pointer = object_pointer (stmt);
  return !SSA_NAME_IS_DEFAULT_DEF (pointer) || !SSA_NAME_VAR (pointer)
         || TREE_CODE (SSA_NAME_VAR (pointer)) != PARM_DECL
         || TREE_CODE (TREE_TYPE (pointer)) != REFERENCE_TYPE;
}

} // namespace

/* NAME as a symbol of its own.  */
std::optional<evolution>
analysis::evolve_invariant (tree name)
{
  tree same = representative (name);
  if (!same)
    return std::nullopt;
  const size_t symbols_before = m_facts.symbols.size ();
  const polynomial value = symbol_for (same);
  if (!is_first_stride (same))
    return evolution{ value, true };

  /* Nearly all Fortran arrays are contiguous, and only those vectorize.  */
  if (m_facts.symbols.size () > symbols_before)
    exclude (
        isl_pw_aff_non_zero_set (affine (value - 1, 0, nullptr)->release ()));
  return evolution{ 1, true };
}

/* Whether STMT, whose value is DIFFERENCE, lines up two whole Fortran arrays on
   each step of an outermost loop.  They are then assumed to be numbered alike,
   for no tile spans steps that shift a grid by an unknown amount.  */
bool
analysis::assume_same_lower_bounds (gassign *stmt, const polynomial &difference)
{
  loop_p loop = loop_of (stmt);
  tree a = dimension_begun_by (gimple_assign_rhs1 (stmt));
  tree b = dimension_begun_by (gimple_assign_rhs2 (stmt));
  auto is_swept_whole = [loop] (tree dimension) {
    tree last = array_type_nelts (TREE_TYPE (TREE_OPERAND (dimension, 0)));
    return tree_fits_uhwi_p (last)
           && tree_to_uhwi (last) + 1 < nest_height (loop);
  };
  if (!a || !b || depth (loop) != 1 || varies (difference)
      || !operand_equal_p (TREE_OPERAND (a, 1), TREE_OPERAND (b, 1))
      || !is_swept_whole (a) || !is_swept_whole (b))
    return false;
  auto shift = affine (difference, 0, stmt);
  if (shift)
    exclude (isl_pw_aff_non_zero_set (shift->release ()));
  return shift.has_value ();
}

/* BYTES, on the guess that a Fortran pointer to cells of TYPE has them side by
   side rather than spread over an array of records.  */
polynomial
analysis::with_usual_span (const polynomial &bytes, tree type)
{
  polynomial result = bytes;
  const int64_t size = int_size_in_bytes (type);
  for (symbol_id id = 0; size > 0 && id < m_facts.symbols.size (); id++)
    if (bytes.mentions ([id] (symbol_id other) { return other == id; })
        && (*this)[id].kind == symbol_kind::parameter && (*this)[id].value
        && is_span ((*this)[id].value))
      {
        result = result.with (id, size);
        exclude (isl_pw_aff_non_zero_set (
            affine (polynomial::of (id) - size, 0, nullptr)->release ()));
      }
  return result;
}

/* A value that equals VALUE and is or can be computed before the region; null
   if VALUE varies.  Equal values have the same representative.  */
tree
analysis::representative (tree value)
{
  if (!is_defined_inside (value))
    return value;
  if (m_swapped_loads.count (value) != 0)
    {
      fail (cause::bound_overwritten, SSA_NAME_DEF_STMT (value));
      return NULL_TREE;
    }
  const auto known = m_facts.representatives.find (SSA_NAME_VERSION (value));
  if (known != m_facts.representatives.end ())
    return known->second;

  gimple *definition = SSA_NAME_DEF_STMT (value);
  auto *stmt = dyn_cast<gassign *> (definition);
  bool is_invariant = stmt != nullptr;
  ssa_op_iter operands;
  tree operand = NULL_TREE;
  if (stmt)
    FOR_EACH_SSA_TREE_OPERAND (operand, stmt, operands, SSA_OP_USE)
      if (is_invariant && !representative (operand))
        {
          if (m_failure.why == cause::unsafe_hoist)
            return NULL_TREE;
          is_invariant = false;
        }
  if (!is_invariant)
    {
      fail (cause::data_dependent, definition);
      return NULL_TREE;
    }

  std::optional<polynomial> place;
  if (gimple_assign_load_p (stmt))
    {
      const auto found = address_of (gimple_assign_rhs1 (stmt), stmt);
      if (!found)
        return NULL_TREE;
      place = found->bytes;
    }
  tree twin = find_twin (stmt, place);
  if (!twin && !plan_hoist (stmt))
    return NULL_TREE;
  if (place)
    m_loads.push_back ({ stmt, *place });
  return m_facts.representatives[SSA_NAME_VERSION (value)]
         = twin ? twin : value;
}

/* A hoisted name with the same value as STMT, which loads from ADDRESS if it
   is a load.  */
tree
analysis::find_twin (gassign *stmt, const std::optional<polynomial> &address)
{
  auto has_same_type = [stmt] (const gimple *other) {
    return types_compatible_p (TREE_TYPE (gimple_assign_lhs (stmt)),
                               TREE_TYPE (gimple_assign_lhs (other)));
  };
  if (address)
    {
      for (const hoisted_load &load : m_loads)
        if (load.address == *address && has_same_type (load.statement))
          return representative (gimple_assign_lhs (load.statement));
      return NULL_TREE;
    }

  for (tree name : m_hoisted)
    {
      const gimple *other = SSA_NAME_DEF_STMT (name);
      bool is_same
          = gimple_assign_rhs_code (other) == gimple_assign_rhs_code (stmt)
            && has_same_type (other);
      for (unsigned i = 1; is_same && i < gimple_num_ops (stmt); i++)
        is_same = operand_equal_p (representative (gimple_op (stmt, i)),
                                   representative (gimple_op (other, i)));
      if (is_same)
        return name;
    }
  return NULL_TREE;
}

/* An earlier hoisted load from the same record as LOAD, or null.  */
tree
analysis::find_witness (gassign *load) const
{
  if (!gimple_assign_load_p (load) || !reads_a_member (load))
    return NULL_TREE;
  auto object_of = [this] (const gassign *stmt) {
    tree pointer = object_pointer (stmt);
    return is_defined_inside (pointer)
               ? m_facts.representatives.at (SSA_NAME_VERSION (pointer))
               : pointer;
  };
  for (tree name : m_hoisted)
    if (auto *other = as_a<gassign *> (SSA_NAME_DEF_STMT (name));
        gimple_assign_load_p (other) && reads_a_member (other)
        && object_of (other) == object_of (load))
      return name;
  return NULL_TREE;
}

/* Records when it is safe to run STMT ahead of the region.  */
bool
analysis::plan_hoist (gassign *stmt)
{
  hoist plan{ stmt, {}, m_settled_assumptions, NULL_TREE };
  if (may_trap (stmt))
    {
      basic_block bb = gimple_bb (stmt);
      std::optional<execution> when;
      if (m_block_runs.count (bb->index))
        when = runs (bb);
      else if (const loop_model &loop = model_of (bb->loop_father);
               loop.body
               && dominated_by_p (CDI_DOMINATORS, bb->loop_father->latch, bb))
        when = { loop.body, loop.entry.guard };
      else if (loop.entry.domain
               && dominated_by_p (CDI_DOMINATORS, loop.exit->src, bb))
        when = loop.entry;

      plan.witness = find_witness (stmt);
      if (!when || (!when->guard.empty () && !plan.witness))
        {
          fail (cause::unsafe_hoist, stmt);
          return false;
        }
      plan.runs_when = when->domain;
    }
  m_hoisted.push_back (gimple_assign_lhs (stmt));
  m_facts.hoists[SSA_NAME_VERSION (m_hoisted.back ())] = plan;
  return true;
}

bool
analysis::secure_hoists (
    const std::vector<std::pair<gimple *, gimple *>> &overwriters)
{
  /* The earliest store that may change something hoisted so far.  */
  std::optional<unsigned> first_change;
  for (tree name : m_hoisted)
    {
      hoist &plan = m_facts.hoists.at (SSA_NAME_VERSION (name));
      if (plan.runs_when && first_change && !plan.witness)
        {
          /* What was hoisted before is sure to be true only until that store:
             the source must reach the statement sooner.  */
          if (*first_change < gimple_uid (plan.statement))
            {
              fail (cause::unsafe_hoist, plan.statement);
              return false;
            }
          const isl_size known
              = isl_set_dim (plan.runs_when.get (), isl_dim_set);
          if (known > 0)
            plan.runs_when = isl_set_intersect (
                plan.runs_when.release (),
                model_of (superloop_at_depth (loop_of (plan.statement),
                                              loop_depth (m_region.parent ())
                                                  + known))
                    .first.copy ());
        }
      if (plan.runs_when)
        plan.runs_when
            = isl_set_coalesce (isl_set_params (plan.runs_when.release ()));

      for (const auto &[store, load] : overwriters)
        if (tree loaded = gimple_assign_lhs (load);
            representative (loaded) == name
            || (m_has_swapped_size && loaded == name))
          first_change
              = std::min (first_change.value_or (UINT_MAX), gimple_uid (store));
    }
  return true;
}

} // namespace peepx::loops::modelling
