#include "loops/extract/arrays/memory.h"

namespace peepx::loops::modelling
{

namespace
{

tree
element_type (const memory_reference &use)
{
  return TYPE_MAIN_VARIANT (part_type (TREE_TYPE (use.reference)));
}

int64_t
element_size (const memory_reference &use)
{
  return int_size_in_bytes (element_type (use));
}

/* How far USE lies past a multiple of its size.  */
int64_t
misalignment (const memory_reference &use)
{
  const int64_t size = element_size (use);
  return (use.location.bytes.constant_term () % size + size) % size;
}

/* Whether A and B, which have the same pointer, can share an array.  */
bool
are_alike (const memory_reference &a, const memory_reference &b)
{
  return a.location.member == b.location.member
         && types_compatible_p (element_type (a), element_type (b))
         && misalignment (a) == misalignment (b);
}

/* Whether POINTER is the address of an array with one element for each lane of
   a `simd' loop.  */
bool
is_lane_variable (tree pointer)
{
  return pointer && TREE_CODE (pointer) == ADDR_EXPR
         && VAR_P (TREE_OPERAND (pointer, 0))
         && lookup_attribute ("omp simd array",
                              DECL_ATTRIBUTES (TREE_OPERAND (pointer, 0)));
}

/* Whether STMT loads, stores or takes the address of part of VARIABLE.  */
bool
mentions (gimple *stmt, tree variable)
{
  auto is_it = [] (gimple *, tree part, tree, void *wanted) {
    return get_base_address (part) == wanted;
  };
  return walk_stmt_load_store_addr_ops (stmt, variable, is_it, is_it, is_it);
}

/* The `simd' loop of NEST whose lane indexes VARIABLE, or null.  */
loop_p
owning_simd_loop (const context &shared, tree variable)
{
  for (basic_block bb : shared.graph.blocks ())
    for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
      if (gimple_call_internal_p (gsi_stmt (gsi), IFN_GOMP_SIMD_LANE)
          && gimple_call_lhs (gsi_stmt (gsi)))
        {
          imm_use_iterator uses;
          use_operand_p use = nullptr;
          FOR_EACH_IMM_USE_FAST (use, uses, gimple_call_lhs (gsi_stmt (gsi)))
            if (!is_gimple_debug (USE_STMT (use))
                && mentions (USE_STMT (use), variable))
              return bb->loop_father;
        }
  return nullptr;
}

/* The one of ACCESSES, if any, that runs along the first row of SHAPE up to a
   bound that no access to other rows has.  It most likely covers the whole
   array, as a loop that clears it does, and the check would never pass.  */
gimple *
flat_sweep (const context &shared, const std::vector<flat_access> &accesses,
            const array_shape &shape)
{
  if (shape.strides.size () < 2 || shape.strides[0].degree () == 0)
    return nullptr;
  std::set<std::string> row_bounds;
  std::vector<std::pair<gimple *, std::string>> sweep_bounds;
  for (size_t i = 0; i < accesses.size (); i++)
    {
      gimple *stmt = accesses[i].statement;
      const isl::set domain = isl_set_drop_unused_params (
          shared.domains.runs (gimple_bb (stmt)).domain.copy ());
      const bool is_sweep
          = isl_pw_aff_is_cst (shape.subscripts[i][0].get ()) == isl_bool_true
            && shared.symbols.varies (accesses[i].offset);
      for (int p = 0; p < isl_set_dim (domain.get (), isl_dim_param); p++)
        if (const char *name
            = isl_set_get_dim_name (domain.get (), isl_dim_param, p);
            is_sweep)
          sweep_bounds.emplace_back (stmt, name);
        else
          row_bounds.insert (name);
    }
  for (const auto &[stmt, bound] : sweep_bounds)
    if (row_bounds.count (bound) == 0)
      return stmt;
  return nullptr;
}

} // namespace

/* The pointer from which BYTES is an offset, if there is just one.  */
std::optional<symbol_id>
memory_model::pointer_in (const polynomial &bytes) const
{
  std::optional<symbol_id> found;
  for (const auto &[symbols, factor] : bytes.terms ())
    for (const symbol_id id : symbols)
      if (m_symbols.is_pointer (id))
        {
          if (found || symbols.size () != 1 || factor != 1)
            return std::nullopt;
          found = id;
        }
  return found;
}

/* Leaves out what new code could not reproduce with a plain load or store.
   Where the address depends on data, the refusal says whether that is a
   subscript or a pointer, as the advice differs.  */
bool
memory_model::add (gassign *stmt)
{
  tree reference = gimple_store_p (stmt) ? gimple_assign_lhs (stmt)
                                         : gimple_assign_rhs1 (stmt);
  tree type = TREE_TYPE (reference);
  if (!is_scalar_type (type)
      || reverse_storage_order_for_component_p (reference)
      || (TREE_CODE (reference) == MEM_REF
          && REF_REVERSE_STORAGE_ORDER (reference))
      || !ADDR_SPACE_GENERIC_P (
          TYPE_ADDR_SPACE (TREE_TYPE (get_base_address (reference))))
      || gimple_assign_nontemporal_move_p (stmt))
    {
      refuse (cause::unsupported_access, stmt);
      return false;
    }

  auto location = m_values.addresses ().address_of (reference, stmt);
  if (!location)
    {
      const refusal &failure = m_refusals.latest;
      if (failure.why != cause::data_dependent)
        return false;
      tree varying_value
          = failure.statement ? gimple_get_lhs (failure.statement) : NULL_TREE;
      refuse (varying_value && POINTER_TYPE_P (TREE_TYPE (varying_value))
                  ? cause::row_pointers
                  : cause::indirect,
              stmt);
      return false;
    }
  if (m_symbols.involves_choice (location->bytes))
    {
      if (!gimple_store_p (stmt) && part_count (type) == 1
          && add_alternatives ({ stmt, reference, 0, *location }))
        return true;
      refuse (cause::indirect, stmt);
      return false;
    }
  if (!pointer_in (location->bytes))
    {
      refuse (cause::unsupported_access, stmt);
      return false;
    }
  /* A complex number is two cells side by side.  */
  for (unsigned part = 0; part < part_count (type); part++)
    {
      m_references.push_back ({ stmt, reference, part, *location });
      location->bytes += element_size (m_references.back ());
    }
  return true;
}

/* A single loop sees no rows, only offsets that it knows nothing of.  Each then
   begins an array of its own, which the check finds apart from the others.  */
bool
memory_model::share_an_array (const memory_reference &a,
                              const memory_reference &b) const
{
  const std::vector<loop_p> &nests = m_graph.scope ().nests;
  const polynomial gap = a.location.bytes - b.location.bytes;
  if (nests.size () == 1 && !nests[0]->inner)
    for (const auto &[symbols, factor] : gap.terms ())
      if (!symbols.empty () && !m_symbols.varies (polynomial (symbols, 1)))
        return false;
  return are_alike (a, b);
}

/* Arrays are numbered in the order of their first references.  */
bool
memory_model::form_arrays ()
{
  for (unsigned i = 0; i < m_references.size (); i++)
    {
      const memory_reference &use = m_references[i];
      const symbol_id pointer = *pointer_in (use.location.bytes);
      auto home
          = std::find_if (m_groups.begin (), m_groups.end (), [&] (auto &each) {
              return each.pointer == pointer
                     && share_an_array (m_references[each.members[0]], use);
            });
      if (home == m_groups.end ())
        home = m_groups.insert (home, { pointer, {} });
      home->members.push_back (i);
      home->is_written |= use.is_store ();
    }

  for (group &references : m_groups)
    if (!(is_lane_variable (m_symbols[references.pointer].value)
              ? form_lane_variable (references)
              : form_array (references)))
      return false;
  return true;
}

std::vector<array_use>
memory_model::uses () const
{
  std::vector<array_use> result;
  result.reserve (m_references.size ());
  for (const memory_reference &use : m_references)
    result.push_back (
        { use.statement, *pointer_in (use.location.bytes), use.place.array,
          m_model.arrays[use.place.array].alignment / BITS_PER_UNIT });
  return result;
}

/* OpenMP gives a private variable of a `simd' loop one copy for each lane.
   With a single lane it is a scalar again, or several at fixed offsets.  */
bool
memory_model::form_lane_variable (const group &references)
{
  tree lanes = TREE_OPERAND (m_symbols[references.pointer].value, 0);
  const int64_t lane_size = int_size_in_bytes (TREE_TYPE (TREE_TYPE (lanes)));
  /* Elsewhere the variable may hold values from outside the region.  */
  loop_p home = owning_simd_loop (m_context, lanes);
  const bool has_one_type
      = std::count_if (m_groups.begin (), m_groups.end (),
                       [&] (const group &each) {
                         return each.pointer == references.pointer;
                       })
        == 1;
  for (const unsigned i : references.members)
    if (const polynomial offset
        = m_references[i].location.bytes - polynomial::of (references.pointer);
        !home || !has_one_type || offset.constant_term () < 0
        || offset.constant_term () >= lane_size
        || !(offset - offset.constant_term ()).divided_by (lane_size))
      {
        refuse (cause::simd_loop, m_references[i].statement);
        return false;
      }

  for (const unsigned i : references.members)
    home = find_common_loop (
        home, gimple_bb (m_references[i].statement)->loop_father);

  /* Each offset within a lane, as of a field of a record, is one scalar.  */
  std::map<int64_t, cell> by_offset;
  for (const unsigned i : references.members)
    {
      memory_reference &use = m_references[i];
      const auto [known, is_new]
          = by_offset.try_emplace (use.location.bytes.constant_term ());
      if (is_new)
        known->second = m_model.add_temporary (m_context, element_type (use),
                                               m_graph.depth (home), "");
      use.place = known->second.at_depth (
          m_graph.depth (gimple_bb (use.statement)->loop_father));
    }
  return true;
}

/* Whether the check has a fair chance to confirm SHAPE.  */
bool
memory_model::is_plausible (const group &references,
                            const std::vector<flat_access> &accesses,
                            const array_shape &shape)
{
  /* Pointers to single objects, rather than rows, are seldom evenly spaced.  */
  if (m_symbols[references.pointer].table && shape.strides.size () == 1
      && shape.strides[0].degree () > 0)
    {
      refuse (cause::row_pointers, accesses[0].statement);
      return false;
    }
  gimple *sweep = references.is_written
                      ? flat_sweep (m_context, accesses, shape)
                      : nullptr;
  if (sweep)
    refuse (cause::mixed_shapes, sweep);
  return !sweep;
}

/* Makes an array of REFERENCES, gives each its cell, and records the footprint.
   The new code has one alignment and one alias type for the whole array, so it
   gets the weakest of each.  */
bool
memory_model::form_array (group &references)
{
  const memory_reference &first = m_references[references.members[0]];
  const int64_t size = element_size (first);
  const int64_t member = first.location.member.value_or (0);
  /* The array starts at its member, in step with its first reference.  */
  const polynomial start = polynomial::of (references.pointer)
                           + member / size * size + misalignment (first);

  draft_array result;
  result.name = source_name (m_symbols[references.pointer].value);
  result.element_type = element_type (first);
  result.alias_pointer_type = reference_alias_ptr_type (first.reference);
  result.alignment = TYPE_ALIGN (result.element_type);
  std::vector<flat_access> accesses;
  std::set<int64_t> row_lengths;
  for (const unsigned i : references.members)
    {
      const memory_reference &use = m_references[i];
      const auto offset = (use.location.bytes - start).divided_by (size);
      if (!offset)
        {
          refuse (cause::unsupported_access, use.statement);
          return false;
        }
      accesses.push_back ({ *offset, use.statement });
      for (const int64_t row : use.location.row_sizes)
        if (row % size == 0)
          row_lengths.insert (row / size);
      result.alignment
          = std::min (result.alignment, get_object_alignment (use.reference));
      if (!alias_ptr_types_compatible_p (
              result.alias_pointer_type,
              reference_alias_ptr_type (use.reference)))
        result.alias_pointer_type = ptr_type_node;
    }

  const auto shape = delinearize (m_context, accesses, row_lengths);
  if (!shape || !is_plausible (references, accesses, *shape))
    return false;
  result.rank = shape->strides.size ();
  footprint touched{ start + shape->origin * size, size };
  touched.array = m_model.arrays.size ();
  touched.needs_distinct_cells = references.is_written;
  for (unsigned d = 0; d < result.rank; d++)
    {
      result.strides.push_back (shape->strides[d].as_constant ());
      touched.dimensions.push_back ({ shape->strides[d], shape->extents[d] });
    }
  for (size_t k = 0; k < references.members.size (); k++)
    m_references[references.members[k]].place
        = { *touched.array, shape->subscripts[k] };

  references.footprint = m_facts.footprints.size ();
  m_facts.footprints.push_back (std::move (touched));
  m_model.arrays.push_back (std::move (result));
  return true;
}

const cell &
memory_model::cell_of (const gimple *stmt, unsigned part) const
{
  return std::find_if (m_references.begin (), m_references.end (),
                       [&] (const memory_reference &use) {
                         return use.statement == stmt && use.part == part;
                       })
      ->place;
}

} // namespace peepx::loops::modelling
