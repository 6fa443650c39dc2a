#include "loops/extract/arrays/draft.h"

namespace peepx::loops::modelling
{

namespace
{

/* From iterations of the outermost DEPTH loops to what PLACE names in them.  */
isl::map
cells_by_iteration (const cell &place, const isl::set &domain, unsigned depth)
{
  return isl_map_project_out (place.over (domain).release (), isl_dim_in, depth,
                              isl_set_dim (domain.get (), isl_dim_set) - depth);
}

} // namespace

bool
cell::is_same (const cell &other) const
{
  return array == other.array
         && std::equal (
             subscripts.begin (), subscripts.end (), other.subscripts.begin (),
             [] (const isl::pw_aff &a, const isl::pw_aff &b) {
               return isl_pw_aff_is_equal (a.get (), b.get ()) == isl_bool_true;
             });
}

isl::map
cell::over (const isl::set &domain) const
{
  isl_map *result = isl_map_from_domain (domain.copy ());
  for (const isl::pw_aff &subscript : subscripts)
    result = isl_map_flat_range_product (
        result, isl_map_from_pw_aff (subscript.copy ()));
  return result;
}

cell
cell::at_depth (unsigned depth) const
{
  cell result = *this;
  for (isl::pw_aff &subscript : result.subscripts)
    {
      const isl_size present = isl_pw_aff_dim (subscript.get (), isl_dim_in);
      subscript = isl_pw_aff_add_dims (subscript.release (), isl_dim_in,
                                       depth - present);
    }
  return result;
}

bool
may_coincide (const cell &a, const isl::set &a_domain, const cell &b,
              const isl::set &b_domain, unsigned depth)
{
  if (a.array != b.array)
    return false;
  const isl::map both
      = isl_map_intersect (cells_by_iteration (a, a_domain, depth).release (),
                           cells_by_iteration (b, b_domain, depth).release ());
  return isl_map_is_empty (both.get ()) != isl_bool_true;
}

isl::set
outer_iterations (const isl::set &domain, unsigned depth)
{
  return isl_set_project_out (domain.copy (), isl_dim_set, depth,
                              isl_set_dim (domain.get (), isl_dim_set) - depth);
}

bool
draft::reads_array (unsigned array) const
{
  return std::any_of (reads.begin (), reads.end (), [array] (const cell &read) {
    return read.array == array;
  });
}

const cell *
draft::copied_cell () const
{
  return nodes[value].kind == node_kind::read ? &reads[nodes[value].index]
                                              : nullptr;
}

bool
draft::sets_errno () const
{
  return std::any_of (nodes.begin (), nodes.end (),
                      [] (const draft_node &step) { return step.sets_errno; });
}

void
draft::merge_reads ()
{
  std::vector<cell> distinct;
  for (draft_node &step : nodes)
    if (step.kind == node_kind::read)
      {
        const cell &read = reads[step.index];
        auto same = std::find_if (
            distinct.begin (), distinct.end (),
            [&read] (const cell &old) { return old.is_same (read); });
        if (same == distinct.end ())
          same = distinct.insert (same, read);
        same->is_guarded &= read.is_guarded;
        step.index = same - distinct.begin ();
      }
  reads = std::move (distinct);
}

cell
draft_model::add_temporary (const context &shared, tree type, unsigned rank,
                            const std::string &name)
{
  cell result;
  result.array = arrays.size ();
  for (unsigned i = 0; i < rank; i++)
    result.subscripts.emplace_back (isl_pw_aff_var_on_domain (
        isl_local_space_from_space (
            isl_space_set_alloc (shared.symbols.ctx (), 0, rank)),
        isl_dim_set, i));

  draft_array &fresh = arrays.emplace_back ();
  fresh.name = name;
  fresh.kind = storage::temporary;
  fresh.element_type = TYPE_MAIN_VARIANT (type);
  fresh.rank = rank;
  return result;
}

bool
is_scalar_type (tree type)
{
  tree part = part_type (type);
  return INTEGRAL_TYPE_P (part) || POINTER_TYPE_P (part)
         || SCALAR_FLOAT_TYPE_P (part);
}

std::string
source_name (tree value)
{
  if (value && TREE_CODE (value) == ADDR_EXPR)
    value = TREE_OPERAND (value, 0);
  else if (value && TREE_CODE (value) == SSA_NAME)
    value = SSA_NAME_VAR (value);
  return value && DECL_P (value) && DECL_NAME (value)
             ? IDENTIFIER_POINTER (DECL_NAME (value))
             : "";
}

} // namespace peepx::loops::modelling
