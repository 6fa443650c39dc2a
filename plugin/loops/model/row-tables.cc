/* Matrices whose rows hang from a table of pointers: double **a, or a vector
   of vectors.  Rows that are cut from one block, or allocated one after
   another, lie evenly spaced.  Then a[i] is a[0] + i * pitch, and the matrix is
   an array like any other.  The check walks the table to confirm it.  */

#include "loops/model/analysis.h"

namespace peepx::loops::modelling
{

namespace
{

/* The size of what POINTER points to, if rows could be made of it.  */
std::optional<int64_t>
cell_size (tree pointer)
{
  if (!POINTER_TYPE_P (TREE_TYPE (pointer)))
    return std::nullopt;
  tree cell = TREE_TYPE (TREE_TYPE (pointer));
  if (POINTER_TYPE_P (cell) || !COMPLETE_TYPE_P (cell)
      || int_size_in_bytes (cell) <= 0)
    return std::nullopt;
  return int_size_in_bytes (cell);
}

} // namespace

bool
analysis::involves_row_table (const polynomial &value) const
{
  return value.mentions (
      [this] (symbol_id id) { return (*this)[id].table.has_value (); });
}

/* The table in which LOAD reads the entry at BYTES, which is new only if that
   entry varies.  */
std::optional<unsigned>
analysis::row_table_at (gassign *load, const polynomial &bytes)
{
  std::vector<row_table> &tables = m_facts.row_tables;
  const int64_t unit = *cell_size (gimple_assign_lhs (load));
  for (unsigned i = 0; i < tables.size (); i++)
    if (tables[i].unit == unit
        && (bytes - tables[i].start).divided_by (tables[i].entry_size))
      return i;

  polynomial steps;
  polynomial pointer;
  for (const auto &[symbols, factor] : bytes.terms ())
    if (const polynomial term (symbols, factor); varies (term))
      steps += term;
    else if (symbols.size () == 1
             && (*this)[symbols[0]].kind == symbol_kind::pointer)
      pointer += term;
  if (steps.degree () != 1 || pointer.terms ().size () != 1
      || involves_row_table (bytes))
    return std::nullopt;

  row_table fresh;
  fresh.entry_size = steps.content ();
  fresh.start = pointer + bytes.constant_term () % fresh.entry_size;
  if (!(bytes - fresh.start).divided_by (fresh.entry_size))
    return std::nullopt;
  fresh.unit = unit;
  fresh.rows = isl_set_empty (isl_space_set_alloc (ctx (), 0, 1));
  symbol part;
  part.table = tables.size ();
  part.least = -magnitude ();
  part.greatest = magnitude () - 1;
  fresh.pitch = add_symbol (part);
  part.kind = symbol_kind::pointer;
  fresh.origin = add_symbol (part);
  tables.push_back (std::move (fresh));
  return part.table;
}

/* The result of LOAD, if that takes a row from a table.  */
std::optional<evolution>
analysis::evolve_row_pointer (gassign *load)
{
  /* Whether the table may be read must not depend on what is in it.  */
  if (!m_has_modelled_control || !cell_size (gimple_assign_lhs (load)))
    return std::nullopt;
  const auto place = address_of (gimple_assign_rhs1 (load), load);
  const auto index = place ? row_table_at (load, place->bytes) : std::nullopt;
  if (!index)
    return std::nullopt;

  row_table &table = m_facts.row_tables[*index];
  const polynomial row
      = *(place->bytes - table.start).divided_by (table.entry_size);
  const auto function = affine (row, depth (loop_of (load)), load);
  if (!function)
    return std::nullopt;
  const execution &when = runs (gimple_bb (load));
  const isl::set rows = image (*function, when.domain);
  if (!when.guard.empty () && !isl::is_subset (rows, table.rows))
    return std::nullopt;
  table.rows
      = isl_set_coalesce (isl_set_union (table.rows.release (), rows.copy ()));
  table.loads.push_back (load);
  return evolution{ polynomial::of (table.origin)
                        + polynomial::of (table.pitch) * row * table.unit,
                    true };
}

} // namespace peepx::loops::modelling
