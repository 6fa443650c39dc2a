#include "loops/schedule/lanes/shape.h"

#include "loops/schedule/lanes/forms.h"
#include "loops/schedule/lanes/homes.h"

#include <set>

namespace peepx::loops
{
namespace
{

/* Chains that keep the arithmetic units busy.  */
constexpr unsigned busy_chains = 8;
/* For operands on their way.  */
constexpr unsigned spare_registers = 4;

unsigned
free_registers (const lanes_step &strips, const machine &target)
{
  return std::max (target.register_count (*strips.widest, strips.width),
                   spare_registers + 2)
         - spare_registers;
}

/* How many vectors suit LOOP, which is innermost.  */
unsigned
vectors_for (const loop_step &loop, const lanes_step &strips,
             const machine &target)
{
  unsigned kept = 0, chains = 0, streams = 0;
  for (const held_cell &one : held_cells (loop))
    if (varies (strips, one.place))
      {
        kept++;
        chains += one.is_written;
      }
  each_run (loop.body, [&] (const run_step &run) {
    streams += moves_with (located (run.what->write, run), loop.counter);
  });
  /* Stores are slow enough to hide a short chain.  */
  const unsigned wanted = streams  ? 4
                          : chains ? (busy_chains + chains - 1) / chains
                                   : 2;
  return std::max (
      std::min (free_registers (strips, target) / std::max (kept, 1U), wanted),
      2U);
}

/* What the assignments of a body ask of its strips.  */
struct demands
{
  /* No iteration may run twice, so vectors cannot overlap.  */
  bool is_exact = false;
  /* Each lane takes a register for its row, or instructions of its own.  */
  bool has_scalar_lanes = false;
  /* Some value, in an inner loop or not, is computed lane by lane.  */
  bool has_scalar_values = false;
};

demands
demands_of (const lanes_step &strips, const machine &target, const scop &model)
{
  demands found;
  each_run (strips.body, [&] (const run_step &run) {
    const lane_home::place home = home_of (strips, run.what->write);
    const std::vector<lane_form> forms = forms_of (target, strips, run);
    found.has_scalar_values
        |= std::count (forms.begin (), forms.end (), lane_form::scalars) > 0;
    found.is_exact |= home == lane_home::place::shared
                      || home == lane_home::place::parts
                      || (home == lane_home::place::unmoved && run.what->guard
                          && forms[*run.what->guard] != lane_form::uniform);
  });
  each_inner_loop (strips.body, [&] (const loop_step &loop) {
    each_run (loop.body, [&] (const run_step &run) {
      const std::vector<lane_form> forms = forms_of (target, strips, run);
      found.has_scalar_lanes
          |= std::count (forms.begin (), forms.end (), lane_form::scalars) > 0;
      for (const cell &place : cells_of (run))
        found.has_scalar_lanes
            |= home_of (strips, place) == lane_home::place::unmoved
               && moves_with (place, loop.counter)
               && std::abs (step_along (model, place, strips.lane).value_or (2))
                      > 1;
    });
  });
  return found;
}

/* Whether an iteration that runs again stores what it stored before: it reads
   from the arrays that it writes only what it has just put there.  The
   generator itself keeps such lanes from the cells that all share.  */
bool
is_repeatable (const lanes_step &strips)
{
  std::set<unsigned> written;
  each_run (strips.body, [&] (const run_step &run) {
    const cell &place = run.what->write;
    const lane_home &home = strips.homes[place.array];
    if (home.where == lane_home::place::parts
        || (place.where == cell::place::memory && !home.is_private
            && home.where != lane_home::place::shared))
      written.insert (place.array);
  });
  std::vector<cell> fresh;
  auto is_safe = [&] (const cell &place) {
    return !written.count (place.array)
           || std::any_of (fresh.begin (), fresh.end (), [&] (const cell &one) {
                return is_same_cell (one, place);
              });
  };
  bool all_are_safe = true;
  for (const step &one : strips.body)
    {
      each_run ({ one }, [&] (const run_step &run) {
        const std::vector<cell> cells = cells_of (run);
        all_are_safe &= std::all_of (cells.begin () + 1, cells.end (), is_safe);
      });
      if (const auto *run = std::get_if<run_step> (&one.action);
          run && !run->what->guard)
        fresh.push_back (located (run->what->write, *run));
    }
  return all_are_safe;
}

unsigned
most_vectors (const lanes_step &strips, const machine &target,
              const demands &asked)
{
  if (!has_loop (strips.body))
    return 1;
  unsigned vectors = busy_chains;
  each_inner_loop (strips.body, [&] (const loop_step &loop) {
    vectors = std::min (vectors, vectors_for (loop, strips, target));
  });
  if (asked.has_scalar_lanes)
    vectors = std::min (vectors, strips.width == 1 ? 4 : 8 / strips.width);
  if (const auto reach = constant_value (strips.high - strips.low))
    vectors = std::min<std::int64_t> (
        vectors, (*reach + (asked.is_exact ? 1 : strips.width)) / strips.width);
  return std::max (vectors, 1U);
}

} // namespace

void
choose_width (lanes_step &strips, const machine &target, const group &stmts,
              unsigned lane)
{
  strips.widest = dominant (stmts).write ().target->element;
  for (const poly_stmt &stmt : stmts)
    for (const node &one : stmt.nodes)
      if ((one.kind == node_kind::read
           || (!one.operands.empty ()
               && (one.type->is_floating () || !strips.widest->is_floating ())))
          && one.type->bytes > strips.widest->bytes
          && !target.vector_widths (*one.type).empty ())
        strips.widest = one.type;
  const auto extent = constant_extent (dominant (stmts).domain, lane);
  strips.width = 1;
  for (unsigned width : target.vector_widths (*strips.widest))
    if (width <= extent.value_or (width))
      strips.width = std::max (strips.width, width);
}

unsigned
jam_factor (const lanes_step &strips, const machine &target, const group &stmts,
            const isl::id &lane)
{
  const poly_stmt &main = dominant (stmts);
  if (main.depth () != 2 || strips.width == 1)
    return 1;
  auto is_in_lanes = [&] (const reference &place) {
    const int at = isl_multi_aff_find_dim_by_id (place.subscripts.get (),
                                                 isl_dim_param, lane.get ());
    return at >= 0
           && isl_multi_aff_involves_dims (place.subscripts.get (),
                                           isl_dim_param, at, 1)
                  == isl_bool_true;
  };
  std::vector<const reference *> kept;
  bool shares = false;
  for (const poly_stmt &stmt : stmts)
    if (common_loops (stmt, main) == 2)
      for (const reference *place : stmt.references ())
        {
          auto is_same = [&] (const reference *other) {
            return other->is_same_cell (*place);
          };
          if (is_in_lanes (*place) && place->moves_with (1))
            shares |= !place->moves_with (0);
          else if (is_in_lanes (*place) && place->moves_with (0)
                   && std::none_of (kept.begin (), kept.end (), is_same))
            kept.push_back (place);
        }
  if (!shares || kept.empty ()
      || constant_extent (main.domain, 0).value_or (busy_chains) < busy_chains)
    return 1;
  /* Each copy has at least two vectors.  */
  const unsigned fit = free_registers (strips, target) / 2 / kept.size ();
  return fit >= 4 ? 4 : fit >= 2 ? 2 : 1;
}

unsigned
choose_shapes (lanes_step &strips, const machine &target, const scop &model,
               const index_expr &lane_bytes, unsigned room)
{
  const demands asked = demands_of (strips, target, model);
  const unsigned most = most_vectors (strips, target, asked);
  std::vector<unsigned> counts = { most };
  /* Wide strips would waste most of their work on a few iterations.  */
  if (most > (asked.is_exact ? 2 : 4))
    counts.push_back (asked.is_exact ? 1 : 2);
  const auto known_bytes = constant_value (lane_bytes);
  std::int64_t narrowest = 16;
  for (unsigned a = 0; a < strips.homes.size (); a++)
    if (strips.homes[a].where == lane_home::place::buffer)
      narrowest
          = std::min<std::int64_t> (narrowest, model.arrays[a].element->bytes);
  for (unsigned vectors : counts)
    {
      const unsigned lanes = vectors * strips.width;
      const std::int64_t limit = std::min<std::int64_t> (
          room / lanes, (most_buffer_cells - 1) * narrowest);
      strip_shape shape{ vectors, asked.is_exact              ? lanes
                                  : vectors != counts.back () ? lanes / 2 + 1
                                                              : strips.width };
      if (!known_bytes)
        shape.fits = index_expr::binary (index_expr::op::at_most, lane_bytes,
                                         index_expr::constant (limit));
      if (vectors == counts.back () && shape.least == lanes && strips.width > 1
          && is_repeatable (strips))
        shape.least_to_step_back = std::max (
            asked.has_scalar_values ? lanes * 3 / 4 : lanes / 4, 2U);
      if (known_bytes.value_or (64) <= limit)
        strips.shapes.push_back (shape);
    }
  if (!known_bytes || strips.shapes.empty ())
    return room;
  return *known_bytes * strips.shapes.front ().vectors * strips.width;
}

} // namespace peepx::loops
