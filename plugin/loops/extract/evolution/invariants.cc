#include "loops/extract/evolution/invariants.h"

namespace peepx::loops::modelling
{

namespace
{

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

/* Whether POINTER is an argument of reference type.  Such an argument is bound
   to a whole object for as long as the function runs.  */
bool
is_reference_argument (tree pointer)
{
  return pointer && SSA_NAME_IS_DEFAULT_DEF (pointer) && SSA_NAME_VAR (pointer)
         && TREE_CODE (SSA_NAME_VAR (pointer)) == PARM_DECL
         && TREE_CODE (TREE_TYPE (pointer)) == REFERENCE_TYPE;
}

/* Whether every way to ENTRY has made a load like LOAD, through POINTER.  */
bool
was_read_before (const gassign *load, tree pointer, edge entry)
{
  imm_use_iterator uses;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_FAST (use, uses, pointer)
    if (gimple *user = USE_STMT (use);
        gimple_assign_load_p (user)
        && operand_equal_p (gimple_assign_rhs1 (user),
                            gimple_assign_rhs1 (load))
        && dominated_by_p (CDI_DOMINATORS, entry->src, gimple_bb (user)))
      return true;
  return false;
}

/* Whether running STMT at ENTRY, where the source does not could fault, or
   raise a floating-point exception.  */
bool
may_trap (gassign *stmt, edge entry)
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
  /* C programs pass null for a Fortran argument that will not be needed.  */
  tree pointer
      = gimple_assign_load_p (stmt) ? object_pointer (stmt) : NULL_TREE;
  return !is_reference_argument (pointer)
         || !(reads_a_member (stmt) || was_read_before (stmt, pointer, entry));
}

} // namespace

/* A statement is invariant if its operands are.  A load is taken to be so too,
   until its conflicts are known.  */
tree
invariant_analysis::representative (tree value)
{
  if (!m_graph.is_defined_inside (value))
    return value;
  if (m_first_values.count (value) != 0)
    {
      refuse (cause::bound_overwritten, SSA_NAME_DEF_STMT (value));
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
          /* That tells the author more than that the value depends on data.  */
          if (m_refusals.latest.why == cause::unsafe_hoist)
            return NULL_TREE;
          is_invariant = false;
        }
  if (!is_invariant)
    {
      refuse (cause::data_dependent, definition);
      return NULL_TREE;
    }

  std::optional<polynomial> place;
  if (gimple_assign_load_p (stmt))
    {
      const auto found
          = m_addresses.address_of (gimple_assign_rhs1 (stmt), stmt);
      if (!found)
        return NULL_TREE;
      place = found->bytes;
    }
  tree equivalent = find_equivalent (stmt, place);
  if (!equivalent && !plan_hoist (stmt))
    return NULL_TREE;
  if (place)
    m_loads.push_back ({ stmt, *place });
  return m_facts.representatives[SSA_NAME_VERSION (value)]
         = equivalent ? equivalent : value;
}

/* It is too late if LOAD has already been taken for an invariant.  */
std::optional<polynomial>
invariant_analysis::first_value (gassign *load,
                                 const std::set<const gimple *> &stores)
{
  tree name = gimple_assign_lhs (load);
  if (m_first_values.count (name) == 0)
    {
      if (m_facts.representatives.count (SSA_NAME_VERSION (name)) != 0
          || representative (name) != name)
        return std::nullopt;
      m_loads.back ().known_stores = stores;
      m_first_values.insert (name);
    }
  return m_symbols.symbol_for (name);
}

/* A hoisted name with the same value as STMT, which loads from ADDRESS if it is
   a load; or null.  Without this, the v.size () of two loops would be two
   parameters, and their nests could not be fused.  */
tree
invariant_analysis::find_equivalent (gassign *stmt,
                                     const std::optional<polynomial> &address)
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

/* An earlier hoisted load from the same record as LOAD, or null.  If that one
   was safe, the record exists, and all its members can be read.  */
tree
invariant_analysis::find_same_object_load (gassign *load) const
{
  if (!gimple_assign_load_p (load) || !reads_a_member (load))
    return NULL_TREE;
  auto object_of = [this] (const gassign *stmt) {
    tree pointer = object_pointer (stmt);
    return m_graph.is_defined_inside (pointer)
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

/* Records when it is safe to run STMT ahead of the region: for those parameters
   with which the source runs it at least once.  Under a guard on data that
   cannot be known.  */
bool
invariant_analysis::plan_hoist (gassign *stmt)
{
  hoist plan{ stmt, {}, m_assumptions.settled (), NULL_TREE };
  if (may_trap (stmt, m_graph.scope ().entry))
    {
      basic_block bb = gimple_bb (stmt);
      /* A bound is wanted while its loop is being modelled, before its block
         has a domain.  The block then runs at least when the body does, if it
         is on every way to the latch; or when the loop is entered, if it comes
         before the exit test.  */
      std::optional<execution> when;
      if (m_domains.has_reached (bb))
        when = m_domains.runs (bb);
      /* A test for an error may come first, and has not been assumed yet.  */
      else if (m_graph.may_stop_early () && bb != bb->loop_father->header)
        when = std::nullopt;
      else if (const loop_model &loop = m_domains.model_of (bb->loop_father);
               loop.body
               && dominated_by_p (CDI_DOMINATORS, bb->loop_father->latch, bb))
        when = { loop.body, loop.entry.guard };
      else if (loop.entry.domain
               && dominated_by_p (CDI_DOMINATORS, loop.exit->src, bb))
        when = loop.entry;

      plan.same_object_load = find_same_object_load (stmt);
      if (!when || (!when->guard.empty () && !plan.same_object_load))
        {
          refuse (cause::unsafe_hoist, stmt);
          return false;
        }
      plan.runs_when = when->domain;
    }
  m_hoisted.push_back (gimple_assign_lhs (stmt));
  m_facts.hoists[SSA_NAME_VERSION (m_hoisted.back ())] = plan;
  return true;
}

/* The check tests overlap last, with the help of the hoisted values.  So it may
   compute a value from a size that the source would by then have overwritten,
   and with it decide that some load is reached when it is not.  Such a load is
   safe only if the source makes it in its very first iteration, ahead of the
   store.  */
bool
invariant_analysis::secure_hoists (
    const std::vector<possible_overwrite> &overwrites)
{
  /* The earliest store that may change something hoisted so far.  */
  std::optional<unsigned> first_change;
  /* An error may end the source sooner, too.  Tests for those that come before
     a load are among the assumptions that it waits for.  */
  if (m_graph.may_stop_early ())
    first_change = UINT_MAX;
  for (tree name : m_hoisted)
    {
      hoist &plan = m_facts.hoists.at (SSA_NAME_VERSION (name));
      if (plan.runs_when && first_change && !plan.same_object_load)
        {
          /* What was hoisted before is sure to be true only until that store:
             the source must reach the statement sooner.  */
          if (*first_change < gimple_uid (plan.statement))
            {
              refuse (cause::unsafe_hoist, plan.statement);
              return false;
            }
          const isl_size known
              = isl_set_dim (plan.runs_when.get (), isl_dim_set);
          if (known > 0)
            plan.runs_when = isl_set_intersect (
                plan.runs_when.release (),
                m_domains
                    .model_of (superloop_at_depth (
                        m_graph.loop_of (plan.statement),
                        loop_depth (m_graph.parent ()) + known))
                    .first.copy ());
        }
      if (plan.runs_when)
        plan.runs_when
            = isl_set_coalesce (isl_set_params (plan.runs_when.release ()));

      for (const auto &[store, load] : overwrites)
        if (tree loaded = gimple_assign_lhs (load);
            representative (loaded) == name
            || (m_bounds_use_first_values && loaded == name))
          first_change
              = std::min (first_change.value_or (UINT_MAX), gimple_uid (store));
    }
  return true;
}

} // namespace peepx::loops::modelling
