#include "loops/schedule/lanes/domains.h"

#include "loops/schedule/ast/nest.h"

namespace peepx::loops
{
namespace
{

std::int64_t
factor_in (const constraint &one, unsigned dimension)
{
  const isl::val factor = isl_aff_get_coefficient_val (one.function.get (),
                                                       isl_dim_in, dimension);
  return factor ? isl_val_get_num_si (factor.get ()) : 0;
}

/* How little the gap between LOW and HIGH looks like the width of a window,
   among the constraints ALL: 0 if it is constant, 2 if it grows with the range
   of the lanes, as the side of an image does, and otherwise 1.  */
unsigned
unlikeness (const constraint &low, const constraint &high,
            const std::vector<constraint> &all, unsigned d)
{
  const isl::aff gap
      = isl_aff_add (low.function.copy (), high.function.copy ());
  unsigned grade = 0;
  for (int p = 0; p < isl_aff_dim (gap.get (), isl_dim_param); p++)
    {
      auto has_parameter = [&] (const isl::aff &function) {
        return isl_aff_involves_dims (function.get (), isl_dim_param, p, 1)
               == isl_bool_true;
      };
      if (has_parameter (gap))
        grade = std::max (
            grade, 1U
                       + std::any_of (all.begin (), all.end (),
                                      [&] (const constraint &one) {
                                        return factor_in (one, 0)
                                               && !factor_in (one, d)
                                               && has_parameter (one.function);
                                      }));
    }
  return grade;
}

/* How far the window along dimension D of STMT slides for each lane.  The
   borders of an image are two parallel constraints as well.  */
std::int64_t
slide_of (const poly_stmt &stmt, unsigned d)
{
  std::tuple<unsigned, bool, std::int64_t> best{ 3, false, 0 };
  for (const isl::basic_set &piece : pieces_of (stmt.domain))
    {
      const std::vector<constraint> all = constraints_of (piece);
      for (const constraint &low : all)
        for (const constraint &high : all)
          if (factor_in (low, d) == 1 && factor_in (high, d) == -1
              && factor_in (low, 0) == -factor_in (high, 0))
            best = std::min (best,
                             { unlikeness (low, high, all, d),
                               factor_in (high, 0) != 0, factor_in (high, 0) });
    }
  return std::get<2> (best);
}

/* The lanes for which SOME has a point, or a few more.  */
isl::set
lanes_of (const isl::set &some)
{
  return isl_set_remove_dims (isl_set_remove_divs (some.copy ()), isl_dim_set,
                              1, isl_set_dim (some.get (), isl_dim_set) - 1);
}

/* The lanes from some value on, and those up to some value.  */
struct interval
{
  isl::set from, to;

  isl::set both () const
  {
    return isl_set_intersect (from.copy (), to.copy ());
  }
};

/* Whether LANES, for some sizes, are enough to be worth a strip.  */
bool
can_be_long (const isl::set &lanes)
{
  const isl::multi_aff later = isl_multi_aff_add_constant_val (
      isl_multi_aff_identity_on_domain_space (isl_set_get_space (lanes.get ())),
      isl_val_int_from_si (isl_set_get_ctx (lanes.get ()), 7));
  return !isl::is_empty (isl::set (isl_set_intersect (
      isl_set_preimage_multi_aff (lanes.copy (), later.copy ()),
      lanes.copy ())));
}

/* INSIDE without the lanes of UNWANTED, if those lie at the ends of ALL.  */
std::optional<interval>
without (interval inside, const isl::set &unwanted, const isl::set &all)
{
  const isl::set lanes
      = isl_set_gist (lanes_of (unwanted).release (), all.copy ());
  for (const isl::basic_set &piece :
       pieces_of (isl_set_coalesce (lanes.copy ())))
    {
      std::vector<constraint> edges;
      for (const constraint &one : constraints_of (piece))
        if (one.involves_dimension ())
          edges.push_back (one);
      if (edges.empty ())
        return std::nullopt;
      /* A single lane may be at either end.  */
      isl::aff edge = edges.front ().function;
      std::int64_t factor = factor_in (edges.front (), 0);
      auto beyond = [&] (const isl::aff &limit) -> isl::set {
        return isl_pw_aff_pos_set (
            isl_pw_aff_from_aff (isl_aff_neg (limit.copy ())));
      };
      if (edges.front ().is_equality
          && isl::is_empty (isl::set (
              isl_set_intersect (beyond (edge).release (), all.copy ()))))
        {
          edge = isl_aff_neg (edge.release ());
          factor = -factor;
        }
      isl::set &side = factor < 0 ? inside.from : inside.to;
      side = isl_set_intersect (side.release (), beyond (edge).release ());
    }
  const isl::set left
      = isl_set_intersect (inside.both ().release (), all.copy ());
  return can_be_long (left) ? std::optional (inside) : std::nullopt;
}

/* The instances of STMTS in LANES.  */
group
restricted (const group &stmts, const isl::set &lanes, const ast_context &where)
{
  group some;
  for (poly_stmt stmt : stmts)
    {
      stmt.domain = isl_set_coalesce (isl_set_intersect (
          stmt.domain.release (),
          isl_set_add_dims (lanes.copy (), isl_dim_set, stmt.depth () - 1)));
      if (!isl::is_empty (isl::set (isl_set_intersect_params (
              stmt.domain.copy (), where.context.copy ()))))
        some.push_back (std::move (stmt));
    }
  return some;
}

} // namespace

bool
anchor_windows (group &stmts)
{
  bool has_window = false;
  for (const poly_stmt &stmt : stmts)
    for (unsigned d = 1; d < stmt.depth (); d++)
      if (const std::int64_t slide = slide_of (stmt, d))
        for (poly_stmt &other : stmts)
          if (common_loops (stmt, other) > d)
            {
              has_window = true;
              other.change_coordinates (isl_multi_aff_set_at (
                  isl_multi_aff_identity_on_domain_space (
                      isl_set_get_space (other.domain.get ())),
                  d,
                  isl_aff_set_coefficient_si (other.coordinate (d).release (),
                                              isl_dim_in, 0, slide)));
            }
  return has_window;
}

/* Each convex piece of a domain is to have all its instances in the lanes
   inside, or failing that none.  The dominant statement chooses first.  */
std::optional<bordered_loop>
split_off_borders (const group &stmts, const ast_context &where)
{
  std::vector<isl::basic_set> pieces = pieces_of (dominant (stmts).domain);
  isl::set all = lanes_of (dominant (stmts).domain);
  for (const poly_stmt &stmt : stmts)
    if (&stmt != &dominant (stmts))
      {
        const std::vector<isl::basic_set> more = pieces_of (stmt.domain);
        pieces.insert (pieces.end (), more.begin (), more.end ());
        all = isl_set_union (all.release (), lanes_of (stmt.domain).release ());
      }
  all = isl_set_intersect_params (
      isl_set_from_basic_set (isl_set_simple_hull (all.release ())),
      where.context.copy ());
  const isl::set any = isl_set_universe (isl_set_get_space (all.get ()));
  std::optional<interval> inside = interval{ any, any };
  for (const isl::basic_set &piece : pieces)
    {
      const isl::set own = isl_set_from_basic_set (piece.copy ());
      const int inner = isl_set_dim (own.get (), isl_dim_set) - 1;
      const isl::set full = isl_set_intersect (
          isl_set_drop_constraints_involving_dims (own.copy (), isl_dim_set, 0,
                                                   1),
          isl_set_add_dims (all.copy (), isl_dim_set, inner));
      if (isl_set_is_bounded (full.get ()) != isl_bool_true)
        return std::nullopt;
      const auto whole = without (
          *inside, isl_set_subtract (full.copy (), own.copy ()), all);
      if (inside = whole ? whole : without (*inside, own, all); !inside)
        return std::nullopt;
    }
  return bordered_loop{
    restricted (stmts, isl_set_complement (inside->from.copy ()), where),
    restricted (stmts, inside->both (), where),
    restricted (stmts,
                isl_set_subtract (inside->from.copy (), inside->to.copy ()),
                where)
  };
}

bool
enter_lanes (lanes_step &strips, group &stmts, ast_context &where)
{
  nest around ({ stmts, {} }, where);
  strips.lane = around.add_loop (0);
  const candidate alone = around.around ({});
  strips.low = std::get<loop_step> (alone.steps.front ().action).low;
  strips.high = std::get<loop_step> (alone.steps.front ().action).high;
  const isl::set &in_range = around.where.context;
  auto for_any_lane = [&] (const isl::set &some) -> isl::set {
    return isl_set_coalesce (isl_set_project_out_param_id (
        isl_set_intersect_params (some.copy (), in_range.copy ()),
        where.symbols->id (strips.lane).copy ()));
  };
  where.context = for_any_lane (in_range);
  for (poly_stmt &stmt : stmts)
    {
      stmt.fix (0, where.symbols->value (strips.lane));
      const isl::set any = for_any_lane (stmt.domain);
      if (!isl::is_subset (
              isl_set_intersect_params (any.copy (), in_range.copy ()),
              stmt.domain))
        return false;
      stmt.domain = any;
    }
  return true;
}

} // namespace peepx::loops
