#include "loops/schedule/contractions/tile.h"

#include "loops/schedule/ast/nest.h"
#include "loops/schedule/registers/tiler.h"

namespace peepx::loops
{
namespace
{

using op = index_expr::op;

/* E with VALUE in the place of NAME.  */
index_expr
substituted (index_expr e, symbol name, const index_expr &value)
{
  if (e.code == op::variable && e.value == name)
    return value;
  for (index_expr &operand : e.operands)
    operand = substituted (std::move (operand), name, value);
  return e;
}

/* The values that TERM takes for any value of ROW.  Its ends only rise or only
   fall along ROW.  */
axis
hull (axis term, const axis &row)
{
  auto extreme = [&] (op which, const index_expr &end) {
    return index_expr::binary (which,
                               substituted (end, row.coordinate, row.low),
                               substituted (end, row.coordinate, row.high));
  };
  term.low = extreme (op::min, term.low);
  term.high = extreme (op::max, term.high);
  return term;
}

/* Good for one call of build.  */
class tile_builder
{
public:
  tile_builder (const contraction &whole, const contraction_layout &layout,
                const ast_context &where)
      : m_whole (whole), m_layout (layout), m_where (where),
        m_symbols (*where.symbols)
  {
  }

  std::optional<candidate> build ();

private:
  index_expr all_of (const std::vector<isl::aff> &functions);
  axis axis_of (unsigned dimension);
  bool is_known_early (const index_expr &e) const;
  std::optional<index_expr> longest_reach (unsigned term);
  std::optional<index_expr> leaves_no_gap (unsigned term);
  std::optional<index_expr> size_panels (candidate &result);
  bool has_divided_bounds () const;
  nest outer_loops ();
  index_expr has_cells ();
  contraction_tile::cell_statement on_stage (const poly_stmt &stmt);
  unsigned start_variation () const;
  bool is_repeatable () const;
  bool may_join_terms () const;
  void add_statements ();

  const contraction &m_whole;
  const contraction_layout &m_layout;
  const ast_context &m_where;
  symbol_table &m_symbols;
  contraction_tile m_tile;
};

/* Whether none of FUNCTIONS is negative.  */
index_expr
tile_builder::all_of (const std::vector<isl::aff> &functions)
{
  index_expr all = index_expr::constant (1);
  for (const isl::aff &function : functions)
    all = index_expr::binary (
        op::both, all,
        index_expr::binary (op::at_most, {}, m_symbols.translate (function)));
  return all;
}

axis
tile_builder::axis_of (unsigned dimension)
{
  std::optional<index_expr> low, high;
  for (const limit &one : m_whole.limits[dimension])
    {
      isl::aff rest = isl_aff_scale_down_val (
          isl_aff_set_coefficient_si (one.function.copy (), isl_dim_in,
                                      dimension, 0),
          isl_val_abs (coefficient (one.function, dimension).release ()));
      if (one.is_lower)
        rest = isl_aff_ceil (isl_aff_neg (rest.release ()));
      std::optional<index_expr> &end = one.is_lower ? low : high;
      const index_expr edge = m_symbols.translate (rest);
      end = end ? index_expr::binary (one.is_lower ? op::max : op::min, *end,
                                      edge)
                : edge;
    }
  return { dimension, *low, *high };
}

/* Whether E can be computed before the nest.  */
bool
tile_builder::is_known_early (const index_expr &e) const
{
  for (symbol name = coordinate_symbols + m_symbols.model ().parameters.size ();
       name < m_symbols.size (); name++)
    if (e.mentions (name))
      return false;
  return true;
}

/* A bound on how far apart two values of TERM lie, whatever their cells.  */
std::optional<index_expr>
tile_builder::longest_reach (unsigned term)
{
  auto slack = [&] (const limit &one) {
    return isl_aff_scale_down_val (
        one.function.copy (),
        isl_val_abs (coefficient (one.function, term).release ()));
  };
  std::optional<index_expr> least;
  for (const limit &low : m_whole.limits[term])
    for (const limit &high : m_whole.limits[term])
      if (low.is_lower && !high.is_lower && !low.moved_by && !high.moved_by)
        if (const index_expr reach = m_symbols.translate (
                isl::aff (isl_aff_add (slack (low), slack (high))));
            is_known_early (reach))
          least = least ? index_expr::binary (op::min, *least, reach) : reach;
  return least;
}

/* The condition for the windows of neighbouring rows to meet along TERM.  With
   0 <= 2 y + v < height that is height >= 2: a lower image has no row for every
   other v, and the source reads no weight for those.  */
std::optional<index_expr>
tile_builder::leaves_no_gap (unsigned term)
{
  std::vector<isl::aff> moving;
  for (const limit &one : m_whole.limits[term])
    if (one.moved_by)
      moving.push_back (one.function);
  if (moving.size () < 2)
    return index_expr::constant (1);
  isl::aff room = isl_aff_add (moving[0].copy (), moving[1].copy ());
  if (isl_aff_involves_dims (room.get (), isl_dim_in, 0,
                             m_whole.update.depth ())
      != isl_bool_false)
    return std::nullopt;
  isl_val *stride = isl_val_abs (
      coefficient (moving[0], *m_whole.mover_of (term)).release ());
  return all_of ({ isl_aff_add_constant_val (
      room.release (), isl_val_neg (isl_val_sub_ui (stride, 1))) });
}

/* Returns what the panels require of the parameters.  */
std::optional<index_expr>
tile_builder::size_panels (candidate &result)
{
  const environment &env = *m_where.env;
  const std::int64_t terms = most_terms (env, m_layout);
  index_expr required = index_expr::constant (1);
  std::vector<bounds> sides;
  for (const axis &term : m_tile.terms)
    {
      const std::optional<index_expr> meets = leaves_no_gap (term.coordinate);
      if (!meets)
        return std::nullopt;
      required = index_expr::binary (op::both, required, *meets);
      const std::optional<index_expr> reach = longest_reach (term.coordinate);
      if (!reach)
        return std::nullopt;
      sides.push_back ({ {}, *reach });
      axis &all = m_tile.all_terms.emplace_back (term);
      for (const axis &row : m_tile.rows)
        all = hull (all, row);
    }
  required = index_expr::binary (
      op::both, required,
      index_expr::binary (op::at_most, points_in (sides, terms + 1, terms + 1),
                          index_expr::constant (terms)));
  if (!is_known_early (required))
    return std::nullopt;

  /* The other half of the cache is for what the rows read and write.  */
  const std::int64_t longest = lane_panel_bytes (m_layout, terms);
  m_tile.block_bytes = std::min (longest, env.target.l2_cache_bytes / 2);
  m_tile.lines_bytes = next_multiple (row_panel_bytes (m_layout, terms), 64);
  result.panel_bytes = m_tile.lines_bytes + longest;
  return required;
}

/* A `nest' rounds a bound such as n - n % 4 outwards, so its loops may then run
   over more than the cells.  */
bool
tile_builder::has_divided_bounds () const
{
  return isl_set_involves_locals (m_whole.cells.get ()) != isl_bool_false;
}

/* Threads take the outermost loop, or else a share of the rows or lanes.  */
nest
tile_builder::outer_loops ()
{
  poly_stmt box = m_whole.update;
  box.domain = m_whole.cells;
  /* Only the estimate of the work for a team sees these bounds.  */
  for (unsigned d : m_whole.terms)
    box.domain = isl_set_upper_bound_si (
        isl_set_lower_bound_si (box.domain.release (), isl_dim_set, d, 0),
        isl_dim_set, d, m_whole.terms.size () > 1 ? 7 : 63);
  nest outer ({ { box }, {} }, m_where);
  outer.where.wants_threads &= !m_whole.shares_elements;
  for (const group *stmts : { &m_whole.before, &m_whole.after })
    for (const poly_stmt &stmt : *stmts)
      for (const node &one : stmt.nodes)
        outer.where.wants_threads &= !one.sets_errno;

  for (unsigned d : m_whole.free)
    if (d != m_layout.lane
        && !std::count (m_layout.rows.begin (), m_layout.rows.end (), d))
      m_tile.fixed.emplace_back (d, outer.add_loop (d));
  if (outer.where.wants_threads)
    {
      axis &shared = m_tile.rows.empty () ? m_tile.lane : m_tile.rows.front ();
      const span strip
          = outer.add_strips (shared.coordinate, whole_loop (m_where), 1);
      auto narrow = [&] (index_expr &end, op which, symbol to) {
        const index_expr edge = index_expr::variable (to);
        end = has_divided_bounds () ? index_expr::binary (which, end, edge)
                                    : edge;
      };
      narrow (shared.low, op::max, strip.first);
      narrow (shared.high, op::min, strip.last);
    }
  return outer;
}

/* What the cells ask for that no loop tests.  */
index_expr
tile_builder::has_cells ()
{
  const isl::set sizes = isl_set_drop_constraints_involving_dims (
      m_whole.cells.copy (), isl_dim_set, 0, m_whole.update.depth ());
  index_expr all
      = all_of (inequalities_of (sizes).value_or (std::vector<isl::aff> ()));
  if (has_divided_bounds ())
    for (auto [dimension, holder] : m_tile.fixed)
      for (const limit &one : m_whole.limits[dimension])
        all = index_expr::binary (op::both, all,
                                  substituted (all_of ({ one.function }),
                                               dimension,
                                               index_expr::variable (holder)));
  return all;
}

contraction_tile::cell_statement
tile_builder::on_stage (const poly_stmt &stmt)
{
  auto what = std::make_shared<assignment> (*m_symbols.translate (stmt));
  auto redirect = [&] (cell &place) {
    if (place.array == m_tile.staged.array)
      place = m_tile.staged;
  };
  redirect (what->write);
  std::for_each (what->reads.begin (), what->reads.end (), redirect);
  /* This fails only once isl's budget is spent.  */
  const auto conditions = conditions_of (stmt, m_whole.cells);
  return { all_of (conditions.value_or (std::vector<isl::aff> ())), what };
}

unsigned
tile_builder::start_variation () const
{
  if (m_whole.before.empty ())
    return by_row | by_lane;
  auto moves = [&] (unsigned d) {
    for (std::size_t at = 0; at < m_whole.before.size (); at++)
      {
        const poly_stmt &stmt = m_whole.before[at];
        if (m_tile.before[at].condition.mentions (d) || !stmt.counters.empty ())
          return true;
        for (const reference &read : stmt.reads)
          if (read.moves_with (d)
              && (at == 0 || read.target != stmt.write ().target))
            return true;
      }
    return false;
  };
  const std::vector<unsigned> &rows = m_layout.rows;
  return (std::any_of (rows.begin (), rows.end (), moves) ? by_row : 0U)
         | (moves (m_layout.lane) ? by_lane : 0U);
}

bool
tile_builder::is_repeatable () const
{
  if (m_whole.before.empty ())
    return false;
  const array *sum = m_whole.update.write ().target;
  auto is_overwritten = [&] (const reference &read) {
    return std::any_of (m_whole.after.begin (), m_whole.after.end (),
                        [&] (const poly_stmt &stmt) {
                          return stmt.write ().target == read.target;
                        });
  };
  for (const group *stmts : { &m_whole.before, &m_whole.after })
    for (const poly_stmt &stmt : *stmts)
      for (const reference &read : stmt.reads)
        if (read.target == sum
                ? &stmt == &m_whole.before.front ()
                : !read.is_unexpanded () && is_overwritten (read))
          return false;
  return true;
}

/* Whether READ surely skips cells between its runs of LENGTH along INNER.  */
bool
leaves_gaps (const reference &read, unsigned outer, unsigned inner,
             std::optional<std::int64_t> length)
{
  const auto across = read.step_along (outer), along = read.step_along (inner);
  return length && across && along && *across != *along * *length;
}

/* The inner of the two must be the same for all cells, or a panel would have
   gaps.  Strides that are not constant are compared at run time.  */
bool
tile_builder::may_join_terms () const
{
  const std::vector<unsigned> &terms = m_whole.terms;
  if (terms.size () < 2 || m_whole.mover_of (terms.back ()))
    return false;
  const unsigned inner = terms.back (), outer = terms[terms.size () - 2];
  const auto length = constant_extent (m_whole.update.domain, inner);
  bool is_adjacent = false;
  for (const node &one : m_whole.update.nodes)
    if (one.kind == node_kind::read)
      {
        const reference &read = m_whole.update.reads[one.index];
        const bool is_packed = m_layout.source == operand_source::lane_panel
                               && read.moves_with (m_layout.lane);
        if (!is_packed
            && (read.moves_with (inner) != read.moves_with (outer)
                || leaves_gaps (read, outer, inner, length)))
          return false;
        is_adjacent |= !is_packed && read.is_contiguous_along (inner);
      }
  /* GCC unrolls a short loop if it knows the length.  */
  return is_adjacent
         && (m_layout.product || m_layout.has_vector_terms || !length);
}

void
tile_builder::add_statements ()
{
  m_tile.update = m_symbols.translate (m_whole.update);
  m_tile.slot = m_symbols.fresh ();
  m_tile.staged = { m_tile.update->write.array,
                    cell::place::scratch,
                    { index_expr::variable (m_tile.slot) } };
  auto is_adjacent = [&] (const poly_stmt &stmt) {
    return stmt.write ().is_unexpanded ()
           || stmt.write ().is_contiguous_along (m_layout.lane);
  };
  m_tile.has_adjacent_cells = is_adjacent (m_whole.update);
  for (const poly_stmt &stmt : m_whole.before)
    m_tile.before.push_back (on_stage (stmt));
  for (const poly_stmt &stmt : m_whole.after)
    {
      m_tile.after.push_back (on_stage (stmt));
      m_tile.has_adjacent_cells &= is_adjacent (stmt);
    }
  m_tile.start_variation = start_variation ();
  m_tile.is_repeatable = is_repeatable ();
  m_tile.may_join_terms = may_join_terms ();
}

std::optional<candidate>
tile_builder::build ()
{
  m_tile.shape = m_layout.shape;
  m_tile.source = m_layout.source;
  m_tile.variations = m_layout.variations;
  m_tile.packed = m_layout.packed;
  m_tile.product = m_layout.product;
  m_tile.term_bytes = m_layout.term_bytes;
  m_tile.has_vector_terms = m_layout.has_vector_terms;
  m_tile.lane = axis_of (m_layout.lane);
  for (unsigned d : m_layout.rows)
    m_tile.rows.push_back (axis_of (d));
  for (unsigned d : m_whole.terms)
    m_tile.terms.push_back (axis_of (d));
  add_statements ();
  nest outer = outer_loops ();

  candidate result;
  result.note ("register tiles of " + std::to_string (m_tile.shape.rows) + "x"
               + std::to_string (m_tile.shape.lanes ()));
  if (m_tile.source != operand_source::in_place)
    {
      const std::optional<index_expr> required = size_panels (result);
      if (!required)
        return std::nullopt;
      result.steps.push_back ({ requirement_step{ *required, {} } });
      result.note ("packing");
    }
  if (m_tile.product && m_tile.product->instruction.operand_bytes < 4)
    result.note ("dot products");

  branch_step some;
  some.condition = has_cells ();
  some.then.push_back (
      { contraction_step{ std::make_shared<contraction_tile> (m_tile) } });
  if (some.condition.is (1))
    append (result.steps, std::move (some.then));
  else
    result.steps.push_back ({ std::move (some) });
  return outer.around (std::move (result));
}

} // namespace

std::optional<candidate>
tile_contraction (const contraction &whole, const contraction_layout &layout,
                  const ast_context &where)
{
  return tile_builder (whole, layout, where).build ();
}

} // namespace peepx::loops
