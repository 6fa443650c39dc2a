#include "loops/schedule/registers/ragged.h"

namespace peepx::loops
{
namespace
{

/* The masks come from differences of lanes, which a signed byte must hold.  */
constexpr unsigned most_ragged_lanes = 128;

/* A panel is filled for rows whose turn has not come, so what STMT reads must
   have its value already.  */
bool
has_fixed_operands (const dependence_graph &band, const poly_stmt &stmt)
{
  for (const reference &read : stmt.reads)
    for (const poly_stmt &writer : band.stmts)
      if (read.target == writer.write ().target
          && !read.is_same_cell (stmt.write ()))
        return false;
  return true;
}

long
factor_of (const isl::aff &function, unsigned dimension)
{
  return isl_val_get_num_si (
      isl::val (
          isl_aff_get_coefficient_val (function.get (), isl_dim_in, dimension))
          .get ());
}

} // namespace

std::optional<squared_domain>
square_off (symbol_table &symbols, const dependence_graph &band, unsigned at,
            const tile_design &design)
{
  const poly_stmt &stmt = band.stmts[at];
  const roles &parts = design.parts;
  const std::vector<isl::basic_set> pieces = pieces_of (stmt.domain);
  if (!parts.packs () || design.shape.width == 1
      || design.shape.lanes () > most_ragged_lanes || pieces.size () != 1
      || isl_basic_set_dim (pieces.front ().get (), isl_dim_div) != 0
      || !has_fixed_operands (band, stmt))
    return std::nullopt;

  auto without = [&] (unsigned dimension) {
    return isl_set_eliminate (stmt.domain.copy (), isl_dim_set, dimension, 1);
  };
  /* The source must compute all that is packed: each lane is some row's, and
     each row has some lane.  */
  isl::set points
      = isl_set_intersect (without (*parts.row), without (*parts.lane));
  std::optional<index_expr> first, last;
  for (const constraint &one : constraints_of (pieces.front ()))
    {
      auto factor = [&] (unsigned d) { return factor_of (one.function, d); };
      const long by_lane = factor (*parts.lane);
      if (by_lane == 0 || factor (*parts.row) == 0 || factor (parts.depth) != 0)
        {
          points = isl_set_intersect (
              points.release (),
              (one.is_equality ? isl_pw_aff_zero_set : isl_pw_aff_nonneg_set) (
                  isl_pw_aff_from_aff (one.function.copy ())));
          continue;
        }
      std::optional<index_expr> &end = by_lane > 0 ? first : last;
      if (end || one.is_equality || std::abs (by_lane) != 1)
        return std::nullopt;
      end = symbols.translate (isl::aff (isl_aff_set_coefficient_si (
                one.function.copy (), isl_dim_in, *parts.lane, 0)))
            * -by_lane;
    }
  if (!first && !last)
    return std::nullopt;
  return squared_domain{ points, { first, last } };
}

} // namespace peepx::loops
