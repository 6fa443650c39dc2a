#include "loops/extract/idioms/two-buffers.h"

namespace peepx::loops::modelling
{

/* Two PHIs that are each other's successors swap their values.  */
gphi *
successor (gphi *phi)
{
  tree next = PHI_ARG_DEF_FROM_EDGE (
      phi, loop_latch_edge (gimple_bb (phi)->loop_father));
  if (TREE_CODE (next) != SSA_NAME
      || gimple_bb (SSA_NAME_DEF_STMT (next)) != gimple_bb (phi))
    return nullptr;
  return dyn_cast<gphi *> (SSA_NAME_DEF_STMT (next));
}

/* The unit for a record is its alignment, as two arrays of records need not lie
   a whole number of records apart.  */
int64_t
spacing_unit (tree pointer)
{
  if (!POINTER_TYPE_P (TREE_TYPE (pointer)))
    return 0;
  tree cell = strip_array_types (TREE_TYPE (TREE_TYPE (pointer)));
  if (TREE_CODE (cell) == COMPLEX_TYPE)
    cell = TREE_TYPE (cell);
  if (TREE_CODE (cell) == RECORD_TYPE && COMPLETE_TYPE_P (cell))
    return TYPE_ALIGN_UNIT (cell);
  return INTEGRAL_TYPE_P (cell) || SCALAR_FLOAT_TYPE_P (cell)
             ? int_size_in_bytes (cell)
             : 0;
}

/* The trips are counted from 0, whatever the iterator starts at.  */
std::optional<polynomial>
two_buffers::parity_of (loop_p loop, int trips_on)
{
  const loop_model &model = m_domains.model_of (loop);
  auto trips = m_symbols.affine (model.trips (), m_graph.depth (loop), nullptr);
  if (!trips)
    return std::nullopt;
  const polynomial parity = m_symbols.piecewise_symbol (
      isl_pw_aff_mod_val (trips->release (),
                          isl_val_int_from_si (m_symbols.ctx (), 2)),
      loop);
  return trips_on % 2 == 0 ? parity : -parity + 1;
}

/* Halves of one object lie a constant apart.  Otherwise the distance is a
   parameter, and the far pointer no longer names an array of its own.  */
std::optional<evolution>
two_buffers::either (const polynomial &near, const polynomial &far,
                     int64_t unit, const std::optional<polynomial> &is_far)
{
  const polynomial distance = far - near;
  if (!is_far || m_symbols.varies (near) || m_symbols.varies (far)
      || m_symbols.involves_row_table (near)
      || m_symbols.involves_row_table (far) || distance.is_too_large ())
    return std::nullopt;
  if (distance.degree () == 0)
    {
      m_buffer_sizes.insert (std::abs (distance.constant_term ()));
      return evolution{ near + *is_far * distance, true };
    }

  for (const auto &[symbols, factor] : distance.terms ())
    if (symbols.size () == 1 && factor > 0 && m_symbols.is_pointer (symbols[0]))
      m_swapped.insert (symbols[0]);
  return evolution{
    near + *is_far * m_symbols.derived_parameter (distance, unit) * unit, true
  };
}

/* Where the types give the sizes of rows, no others are guessed.  So the size
   of a whole buffer must be added to them.  */
void
two_buffers::refine (tree, address &place)
{
  for (const auto &[symbols, factor] : place.bytes.terms ())
    if (!place.row_sizes.empty () && symbols.size () == 1
        && m_symbols[symbols[0]].kind == symbol_kind::piecewise
        && m_buffer_sizes.count (std::abs (factor)) != 0)
      place.row_sizes.insert (std::abs (factor));
}

/* Two buffers form one array, reached from the first.  The check would always
   find that it overlaps an array reached from the second.  */
bool
two_buffers::confirm (const std::vector<array_use> &uses)
{
  for (const array_use &use : uses)
    if (m_swapped.count (use.pointer) != 0)
      {
        refuse (cause::row_pointers, use.statement);
        return false;
      }
  return true;
}

} // namespace peepx::loops::modelling
