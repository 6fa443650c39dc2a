/* What may overlap, as far as GCC's alias analysis can tell, and so is left for
   the run-time check.

   GCC's oracle compares two references at one moment: it would part a[i] from
   a[i + 1].  A new order brings any two iterations together, so only what it
   knows of whole objects can be used.  */

#include "loops/extract/arrays/memory.h"

namespace peepx::loops::modelling
{

namespace
{

/* Whether A and B may touch the same object, in any iterations.  */
bool
may_share_object (tree a, tree b)
{
  a = get_base_address (a);
  b = get_base_address (b);
  if (TREE_CODE (a) != MEM_REF)
    std::swap (a, b);
  if (TREE_CODE (a) != MEM_REF)
    return !DECL_P (a) || !DECL_P (b) || compare_base_decls (a, b) != 0;
  if (TREE_CODE (b) != MEM_REF)
    return ptr_derefs_may_alias_p (TREE_OPERAND (a, 0),
                                   build_fold_addr_expr (b));
  /* Only the function's own `restrict' holds across iterations: that of an
     inlined function may hold for a single one.  */
  if (MR_DEPENDENCE_CLIQUE (a) == 1 && MR_DEPENDENCE_CLIQUE (b) == 1
      && MR_DEPENDENCE_BASE (a) != MR_DEPENDENCE_BASE (b))
    return false;
  return ptr_derefs_may_alias_p (TREE_OPERAND (a, 0), TREE_OPERAND (b, 0));
}

bool
types_may_alias (tree a, tree b)
{
  return alias_sets_conflict_p (get_alias_set (a), get_alias_set (b));
}

/* Whether A and B are different fields of records of one type.  Such accesses
   interleave, so no test of ranges could part them.  Types alone do not part
   two arrays: a store may change the type of what was read before.  */
bool
are_other_fields (tree a, tree b)
{
  if (TREE_CODE (a) != COMPONENT_REF || TREE_CODE (b) != COMPONENT_REF)
    return false;
  tree record = DECL_CONTEXT (TREE_OPERAND (a, 1));
  return TREE_CODE (record) == RECORD_TYPE
         && record == DECL_CONTEXT (TREE_OPERAND (b, 1))
         && !types_may_alias (a, b);
}

/* Whether USE is at a fixed distance from LOAD, and clear of it.  */
bool
lies_beside (const memory_reference &use, const hoisted_load &load)
{
  const auto gap = (use.location.bytes - load.address).as_constant ();
  tree loaded = gimple_assign_lhs (load.statement);
  return gap
         && (*gap >= int_size_in_bytes (TREE_TYPE (loaded))
             || *gap <= -int_size_in_bytes (TREE_TYPE (use.reference)));
}

} // namespace

/* Whether a store of one of A and B may touch a cell of the other.  */
bool
memory_model::may_overlap (const group &a, const group &b) const
{
  for (const unsigned i : a.members)
    for (const unsigned j : b.members)
      {
        const memory_reference &x = m_references[i];
        const memory_reference &y = m_references[j];
        if ((x.is_store () || y.is_store ())
            && may_share_object (x.reference, y.reference)
            && !are_other_fields (x.reference, y.reference))
          return true;
      }
  return false;
}

/* The stores that may change what LOAD reads, each with its array.  */
std::vector<std::pair<const memory_reference *, const memory_model::group *>>
memory_model::possible_overwriters (const gassign *load) const
{
  std::vector<std::pair<const memory_reference *, const group *>> result;
  tree loaded = gimple_assign_rhs1 (load);
  for (const group &written : m_groups)
    for (const unsigned i : written.members)
      if (const memory_reference &use = m_references[i];
          use.is_store () && written.footprint
          && may_share_object (use.reference, loaded)
          && types_may_alias (use.reference, loaded))
        result.emplace_back (&use, &written);
  return result;
}

/* The index of a footprint, new or not, for what LOAD reads.  */
unsigned
memory_model::footprint_of (const hoisted_load &load)
{
  std::vector<footprint> &all = m_facts.footprints;
  const int64_t size
      = int_size_in_bytes (TREE_TYPE (gimple_assign_lhs (load.statement)));
  for (unsigned i = 0; i < all.size (); i++)
    if (all[i].dimensions.empty () && all[i].base == load.address
        && all[i].element_size == size)
      return i;
  all.push_back ({ load.address, size });
  return all.size () - 1;
}

/* Three things must be apart from each array that is written: the other arrays,
   the hoisted loads, and the tables of rows.  A store to the very address of a
   hoisted load needs no test: the check could never pass.  */
bool
memory_model::find_conflicts ()
{
  preconditions &facts = m_facts;
  for (const group &a : m_groups)
    for (const group &b : m_groups)
      if (a.footprint && a.footprint < b.footprint && may_overlap (a, b))
        facts.disjoint.emplace (*a.footprint, *b.footprint);

  std::vector<possible_overwrite> overwriters;
  for (const hoisted_load &load : m_values.invariants ().hoisted_loads ())
    for (const auto &[use, written] : possible_overwriters (load.statement))
      {
        /* The stores of a swap are part of the model, and those to other
           members of the same records lie at known distances.  */
        if (load.known_stores.count (use->statement) != 0
            || (!load.known_stores.empty () && lies_beside (*use, load)))
          continue;
        if (use->location.bytes == load.address)
          {
            refuse (cause::bound_overwritten, use->statement);
            return false;
          }
        facts.disjoint.emplace (*written->footprint, footprint_of (load));
        overwriters.push_back ({ use->statement, load.statement });
      }

  for (const row_table &table : facts.row_tables)
    {
      /* With a bound in doubt, the source might never reach the last row.  */
      if (!overwriters.empty () && !table.loads.empty ())
        {
          refuse (cause::unsafe_hoist, table.loads.front ());
          return false;
        }
      facts.footprints.push_back (
          { table.start, table.entry_size, { { 1, table.rows } } });
      for (const gassign *load : table.loads)
        for (const auto &[use, written] : possible_overwriters (load))
          facts.disjoint.emplace (*written->footprint,
                                  facts.footprints.size () - 1);
    }
  return m_values.invariants ().secure_hoists (overwriters);
}

/* errno is one cell, so only an access at a fixed address is taken for it.  */
bool
memory_model::may_touch_errno () const
{
  auto may_be_errno = [] (tree reference) {
    ao_ref described;
    ao_ref_init (&described, reference);
    return targetm.ref_may_alias_errno (&described);
  };
  for (const memory_reference &use : m_references)
    if (!m_symbols.varies (use.location.bytes) && may_be_errno (use.reference))
      return true;
  const std::vector<hoisted_load> &loads
      = m_values.invariants ().hoisted_loads ();
  return std::any_of (loads.begin (), loads.end (), [&] (const auto &load) {
    return may_be_errno (gimple_assign_rhs1 (load.statement));
  });
}

} // namespace peepx::loops::modelling
