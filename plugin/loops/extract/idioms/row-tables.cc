/* Matrices whose rows hang from a table of pointers: double **a, or a vector of
   vectors.  Rows that are cut from one block, or allocated one after another,
   lie evenly spaced:

     a[i][j]            *(origin + i * pitch + j)

   Then the matrix is an array like any other.  The check walks the table to
   confirm it, which takes time in proportion to the rows and not to the
   cells.  */

#include "loops/extract/idioms/idioms.h"
#include "loops/query/statements.h"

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

class row_tables : public source_idiom
{
public:
  using source_idiom::source_idiom;
  std::optional<evolution> value_of (tree name) override;

private:
  std::optional<unsigned> row_table_at (gassign *load, const polynomial &bytes);
};

/* The table in which LOAD reads the entry at BYTES.  A new one is begun only if
   that entry varies: a fixed entry, as in a[0][j], can be hoisted.  */
std::optional<unsigned>
row_tables::row_table_at (gassign *load, const polynomial &bytes)
{
  std::vector<row_table> &tables = m_facts.row_tables;
  const int64_t unit = *cell_size (gimple_assign_lhs (load));
  for (unsigned i = 0; i < tables.size (); i++)
    if (tables[i].unit == unit
        && (bytes - tables[i].start).divided_by (tables[i].entry_size))
      return i;

  /* The entry must lie at one pointer, plus a linear function of the iterators.
     Tables of tables are not followed.  */
  polynomial steps;
  polynomial pointer;
  for (const auto &[symbols, factor] : bytes.terms ())
    if (const polynomial term (symbols, factor); m_symbols.varies (term))
      steps += term;
    else if (symbols.size () == 1 && m_symbols.is_pointer (symbols[0]))
      pointer += term;
  if (steps.degree () != 1 || pointer.terms ().size () != 1
      || m_symbols.involves_row_table (bytes))
    return std::nullopt;

  row_table fresh;
  fresh.entry_size = steps.content ();
  fresh.start = pointer + bytes.constant_term () % fresh.entry_size;
  if (!(bytes - fresh.start).divided_by (fresh.entry_size))
    return std::nullopt;
  fresh.unit = unit;
  fresh.rows = isl_set_empty (isl_space_set_alloc (m_symbols.ctx (), 0, 1));
  symbol part;
  part.table = tables.size ();
  part.least = -magnitude ();
  part.greatest = magnitude () - 1;
  fresh.pitch = m_symbols.add_symbol (part);
  part.kind = symbol_kind::pointer;
  fresh.origin = m_symbols.add_symbol (part);
  tables.push_back (std::move (fresh));
  return part.table;
}

/* The check reads the entries that the loads read.  A load under a guard on
   data may not happen, so it must add none of its own.  */
std::optional<evolution>
row_tables::value_of (tree name)
{
  gassign *load = assignment_of (name);
  if (!load || !gimple_assign_load_p (load))
    return std::nullopt;
  /* Whether the table may be read must not depend on what is in it.  */
  if (!m_domains.is_complete || !cell_size (gimple_assign_lhs (load)))
    return std::nullopt;
  const auto place = m_addresses.address_of (gimple_assign_rhs1 (load), load);
  const auto index = place ? row_table_at (load, place->bytes) : std::nullopt;
  if (!index)
    return std::nullopt;

  row_table &table = m_facts.row_tables[*index];
  const polynomial row
      = *(place->bytes - table.start).divided_by (table.entry_size);
  const auto function
      = m_symbols.affine (row, m_graph.depth (m_graph.loop_of (load)), load);
  if (!function)
    return std::nullopt;
  const execution &when = m_domains.runs (gimple_bb (load));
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

} // namespace

std::unique_ptr<idiom>
make_row_tables (const idiom_environment &around)
{
  return std::make_unique<row_tables> (around);
}

} // namespace peepx::loops::modelling
