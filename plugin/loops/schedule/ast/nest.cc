#include "loops/schedule/ast/nest.h"

namespace peepx::loops
{
namespace
{

using op = index_expr::op;

/* The instances from which a nest of DEPTH loops repays the start of a team of
   threads.  The new code counts them each time that it gets there.  A single
   loop runs over the strips of a fusion, so each of its instances is a row.  */
std::int64_t
instances_for_a_team (const environment &env, unsigned depth)
{
  if (env.ignores_sizes)
    return 8;
  return depth == 1 ? 1 << 8 : depth == 2 ? 1 << 16 : 1 << 19;
}

/* Folds ONE into ALL by CODE.  */
void
combine (std::optional<index_expr> &all, op code, const index_expr &one)
{
  all = all ? index_expr::binary (code, *all, one) : one;
}

/* The values of DIMENSION in DOMAIN, or a few more.  An exact projection
   could need divisions.  A loop over too many values is still right, as the
   domains inside it keep their constraints.  */
isl::set
projection (const isl::set &domain, unsigned dimension)
{
  int after = isl_set_dim (domain.get (), isl_dim_set) - dimension - 1;
  isl_set *rest = isl_set_remove_divs (domain.copy ());
  rest = isl_set_remove_dims (rest, isl_dim_set, dimension + 1, after);
  return isl_set_remove_dims (rest, isl_dim_set, 0, dimension);
}

/* The tightest cheap bounds of PIECES, within HULL.  A hull has only the
   constraints that all pieces share:

     0 <= i < n  or  0 <= i < m            from 0 to max (n - 1, m - 1)  */
bounds
narrowed (symbol_table &symbols, bounds hull,
          const std::vector<isl::basic_set> &pieces)
{
  std::optional<index_expr> low, high;
  for (const isl::basic_set &piece : pieces)
    {
      auto own = bounds_of (symbols, piece);
      if (!own)
        return hull;
      combine (low, op::min, own->low);
      combine (high, op::max, own->high);
    }
  return { index_expr::binary (op::max, hull.low, low.value_or (hull.low)),
           index_expr::binary (op::min, hull.high, high.value_or (hull.high)) };
}

} // namespace

std::optional<bounds>
bounds_of (symbol_table &symbols, const isl::basic_set &set)
{
  std::optional<index_expr> low, high;
  for (const constraint &one : constraints_of (set))
    {
      isl::val factor
          = isl_aff_get_coefficient_val (one.function.get (), isl_dim_in, 0);
      int sign = isl_val_sgn (factor.get ());
      if (sign == 0)
        continue;
      /* The constraint is tight where the dimension equals -REST.  */
      isl::aff rest = isl_aff_scale_down_val (
          isl_aff_set_coefficient_si (one.function.copy (), isl_dim_in, 0, 0),
          isl_val_abs (factor.copy ()));
      isl::aff edge = sign > 0 ? isl_aff_neg (rest.copy ()) : rest.copy ();
      if (sign > 0 || one.is_equality)
        combine (low, op::max,
                 symbols.translate (isl::aff (isl_aff_ceil (edge.copy ()))));
      if (sign < 0 || one.is_equality)
        combine (high, op::min, symbols.translate (edge));
    }
  if (!low || !high)
    return std::nullopt;
  return bounds{ *low, *high };
}

index_expr
points_in (const std::vector<bounds> &sides, std::int64_t longest,
           std::int64_t most)
{
  index_expr one = index_expr::constant (1), points = one;
  auto clamped = [&] (const index_expr &e, std::int64_t limit) {
    return index_expr::binary (op::min, index_expr::binary (op::max, e, one),
                               index_expr::constant (limit));
  };
  for (const bounds &side : sides)
    points = clamped (
        index_expr::binary (op::multiply, points,
                            clamped (side.high - side.low + one, longest)),
        most);
  return points;
}

isl::set
within (const symbol_table &symbols, const isl::set &domain, unsigned dimension,
        span strip)
{
  isl::aff at = isl_aff_var_on_domain (
      isl_local_space_from_space (isl_set_get_space (domain.get ())),
      isl_dim_set, dimension);
  auto at_most = [] (const isl::aff &a, const isl::aff &b) {
    return isl_pw_aff_le_set (isl_pw_aff_from_aff (a.copy ()),
                              isl_pw_aff_from_aff (b.copy ()));
  };
  return isl_set_intersect (
      domain.copy (),
      isl_set_intersect (at_most (symbols.value_on (domain, strip.first), at),
                         at_most (at, symbols.value_on (domain, strip.last))));
}

/* Bounds that take in every instance, and tells the context that the symbols
   in BOUND lie between them.  */
bounds
nest::range (unsigned dimension, const std::vector<symbol> &bound)
{
  symbol_table &symbols = *where.symbols;
  isl::set values = projection (inside.stmts.front ().domain, dimension);
  for (const poly_stmt &stmt : inside.stmts)
    values = isl_set_union (values.release (),
                            projection (stmt.domain, dimension).release ());
  values = isl_set_coalesce (
      isl_set_intersect_params (values.release (), where.context.copy ()));
  values = isl_set_remove_divs (isl_set_gist_params (
      isl_set_remove_redundancies (values.release ()), where.context.copy ()));
  std::vector<isl::basic_set> pieces = pieces_of (values);
  isl::basic_set hull
      = isl_basic_set_remove_divs (isl_set_simple_hull (values.copy ()));

  std::optional<bounds> found = bounds_of (symbols, hull);
  if (!found)
    {
      /* Pieces with unlike bounds, such as I < N and I < M.  */
      /* Beyond any counter, and yet clear of overflow.  */
      std::int64_t far = std::int64_t (1) << (where.env->target.index_bits - 4);
      if (std::any_of (pieces.begin (), pieces.end (),
                       [&] (auto &p) { return !bounds_of (symbols, p); }))
        symbols.fail ();
      /* From 1 to 0: the loop never runs.  */
      if (pieces.empty ())
        return { index_expr::constant (1), {} };
      return narrowed (
          symbols, { index_expr::constant (-far), index_expr::constant (far) },
          pieces);
    }
  /* The loop does not test the constraints on parameters alone.  */
  isl::set tested = isl_set_universe (isl_set_get_space (values.get ()));
  for (const constraint &one : constraints_of (hull))
    if (one.involves_dimension ())
      tested = isl_set_intersect (
          tested.release (),
          (one.is_equality ? isl_pw_aff_zero_set : isl_pw_aff_nonneg_set) (
              isl_pw_aff_from_aff (one.function.copy ())));
  for (symbol name : bound)
    where.context = isl_set_intersect (
        where.context.release (),
        isl_set_params (
            within (symbols, tested, 0, { name, name }).release ()));
  return pieces.size () > 1 ? narrowed (symbols, *found, pieces) : *found;
}

/* Whether the box around the dominant statement has enough points.  */
index_expr
nest::has_work_for_a_team ()
{
  unsigned depth = depth_of (inside.stmts);
  const std::int64_t enough = instances_for_a_team (*where.env, depth);
  std::vector<bounds> sides;
  nest main (inside.subgraph ({ unsigned (&dominant (inside.stmts)
                                          - inside.stmts.data ()) }),
             where);
  for (unsigned d = 0; d < depth; d++)
    sides.push_back (main.range (d, {}));
  return index_expr::binary (op::at_most, index_expr::constant (enough),
                             points_in (sides, 1 << 10, enough));
}

/* If a loop over DIMENSION is to run on threads, the condition for that.  Loops
   inside it then get none.  */
std::optional<index_expr>
nest::takes_threads (unsigned dimension)
{
  if (!where.wants_threads || !inside.is_parallel (dimension))
    return std::nullopt;
  /* What a thread leaves in its variables, or in its errno, is lost.  */
  for (const poly_stmt &stmt : inside.stmts)
    if (constant_extent (stmt.domain, dimension) == 1
        || std::any_of (stmt.nodes.begin (), stmt.nodes.end (),
                        [] (const node &one) { return one.sets_errno; })
        || (stmt.write ().target->kind == storage::temporary
            && !(stmt.write ().is_unexpanded ()
                 && stmt.write ().moves_with (dimension))))
      return std::nullopt;
  where.wants_threads = false;
  m_has_threads = true;
  return has_work_for_a_team ();
}

symbol
nest::add_loop (unsigned dimension)
{
  loop_step loop;
  loop.counter = where.symbols->fresh ();
  auto [low, high] = range (dimension, { loop.counter });
  loop.low = low;
  loop.high = high;
  loop.uses_threads = takes_threads (dimension);
  for (poly_stmt &stmt : inside.stmts)
    stmt.domain = within (*where.symbols, stmt.domain, dimension,
                          { loop.counter, loop.counter });
  inside.enter (dimension);
  add_step ({ loop });
  return loop.counter;
}

/* Unlike add_loop, this drops no dependence: two instances in one strip must
   still be ordered by the loops inside.  */
span
nest::add_strips (unsigned dimension, std::int64_t size, std::int64_t grain)
{
  symbol_table &symbols = *where.symbols;
  strips_step strips;
  strips.strip.first = symbols.fresh ();
  strips.strip.last = symbols.fresh ();
  auto [low, high]
      = range (dimension, { strips.strip.first, strips.strip.last });
  strips.low = low;
  strips.high = high;
  strips.size = size;
  strips.grain = grain;
  strips.uses_threads = takes_threads (dimension);
  for (poly_stmt &stmt : inside.stmts)
    stmt.domain = within (symbols, stmt.domain, dimension, strips.strip);
  assume_at_most (strips.strip.first, strips.strip.last);
  add_step ({ strips });
  return strips.strip;
}

span
nest::subdivide (unsigned dimension, span whole, std::int64_t size)
{
  strips_step strips;
  strips.strip.first = where.symbols->fresh ();
  strips.strip.last = where.symbols->fresh ();
  strips.low = index_expr::variable (whole.first);
  strips.high = index_expr::variable (whole.last);
  strips.size = size;
  for (poly_stmt &stmt : inside.stmts)
    stmt.domain = within (*where.symbols, stmt.domain, dimension, strips.strip);
  assume_at_most (whole.first, strips.strip.first);
  assume_at_most (strips.strip.first, strips.strip.last);
  assume_at_most (strips.strip.last, whole.last);
  add_step ({ strips });
  return strips.strip;
}

/* What isl knows of the ends of strips it need not test in the code.  */
void
nest::assume_at_most (symbol low, symbol high)
{
  where.context = isl_set_intersect (
      where.context.release (),
      isl_pw_aff_le_set (
          isl_pw_aff_from_aff (where.symbols->value (low).release ()),
          isl_pw_aff_from_aff (where.symbols->value (high).release ())));
}

/* A layer that is no loop, such as a reserve_step, goes before the code
   inside it.  */
code
inside_layers (const code &layers, code body)
{
  for (auto layer = layers.rbegin (); layer != layers.rend (); ++layer)
    {
      step outer = *layer;
      if (auto *loop = std::get_if<loop_step> (&outer.action))
        loop->body = std::exchange (body, {});
      else if (auto *strips = std::get_if<strips_step> (&outer.action))
        strips->body = std::exchange (body, {});
      body.insert (body.begin (), std::move (outer));
    }
  return body;
}

candidate
nest::around (candidate body) const
{
  body.steps = inside_layers (m_layers, std::move (body.steps));
  if (m_has_threads)
    body.note ("threads");
  return body;
}

} // namespace peepx::loops
