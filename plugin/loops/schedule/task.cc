#include "loops/schedule/task.h"

namespace peepx::loops
{
namespace
{

/* Steps up to this many bytes still use most of each cache line.  */
constexpr std::int64_t short_step_bytes = 32;

std::optional<std::int64_t>
slope (const isl::aff &function, unsigned dimension)
{
  if (isl_aff_involves_dims (function.get (), isl_dim_in, dimension, 1)
      == isl_bool_false)
    return 0;
  isl::val factor
      = isl_aff_get_coefficient_val (function.get (), isl_dim_in, dimension);
  if (isl_aff_dim (function.get (), isl_dim_div) != 0
      || isl_val_is_int (factor.get ()) != isl_bool_true)
    return std::nullopt;
  return isl_val_get_num_si (factor.get ());
}

reference
reference_to (const scop &scop, const access &access)
{
  isl_multi_aff *subscripts = access.subscripts.copy ();
  subscripts = isl_multi_aff_reset_tuple_id (subscripts, isl_dim_in);
  subscripts = isl_multi_aff_reset_tuple_id (subscripts, isl_dim_out);
  return { &scop.arrays[access.array], subscripts, {} };
}

isl::multi_aff
identity_on (const isl::set &domain)
{
  return isl_multi_aff_identity_on_domain_space (
      isl_set_get_space (domain.get ()));
}

void
count_upwards (const scop &scop, task &task)
{
  isl::multi_aff old = identity_on (task.domain);
  for (unsigned d = 0; d < task.depth (); d++)
    if (scop.loops[task.loops[d]].counts_down)
      old = isl_multi_aff_set_at (old.release (), d,
                                  isl_aff_neg (task.coordinate (d).release ()));
  task.change_coordinates (old);
}

} // namespace

bool
reference::moves_with (unsigned dimension) const
{
  return isl_multi_aff_involves_dims (subscripts.get (), isl_dim_in, dimension,
                                      1)
         != isl_bool_false;
}

std::optional<std::int64_t>
reference::step_along (unsigned dimension) const
{
  if (slot)
    return slope (slot, dimension);
  std::int64_t total = 0;
  for (unsigned d = 0; d < target->rank; d++)
    {
      auto factor
          = slope (isl_multi_aff_get_at (subscripts.get (), d), dimension);
      if (factor == 0)
        continue;
      std::optional<std::int64_t> pitch;
      if (target->kind == storage::memory)
        pitch = target->strides[d].elements;
      else if (d + 1 == target->rank)
        pitch = 1;
      std::int64_t part;
      if (!factor || !pitch || __builtin_mul_overflow (*factor, *pitch, &part)
          || __builtin_add_overflow (total, part, &total))
        return std::nullopt;
    }
  return total;
}

bool
reference::is_contiguous_along (unsigned dimension) const
{
  return step_along (dimension) == 1;
}

bool
reference::jumps_along (unsigned dimension) const
{
  auto step = step_along (dimension);
  return !step || std::abs (*step) > short_step_bytes / element_bytes ();
}

bool
reference::lacks_room () const
{
  return target->kind == storage::temporary && !slot
         && isl_multi_aff_involves_dims (
                subscripts.get (), isl_dim_in, 0,
                isl_multi_aff_dim (subscripts.get (), isl_dim_in))
                != isl_bool_false;
}

bool
reference::is_same_cell (const reference &other) const
{
  return target == other.target
         && isl_multi_aff_plain_is_equal (subscripts.get (),
                                          other.subscripts.get ())
                == isl_bool_true;
}

unsigned
reference::element_bytes () const
{
  return int_size_in_bytes (target->element_type);
}

std::vector<const reference *>
task::references () const
{
  std::vector<const reference *> all = { &write };
  for (const reference &read : reads)
    all.push_back (&read);
  return all;
}

isl::map
task::touches (const reference &place) const
{
  return isl_map_intersect_domain (
      isl_map_from_multi_aff (place.subscripts.copy ()), domain.copy ());
}

isl::aff
task::coordinate (unsigned dimension) const
{
  return isl_aff_var_on_domain (
      isl_local_space_from_space (isl_set_get_space (domain.get ())),
      isl_dim_set, dimension);
}

std::vector<bool>
task::nodes_moving_with (unsigned dimension) const
{
  std::vector<bool> moves;
  for (const node &one : nodes)
    if (one.kind == node_kind::read)
      moves.push_back (reads[one.index].moves_with (dimension));
    else if (one.kind == node_kind::iterator)
      moves.push_back (isl_aff_involves_dims (counters[one.index].get (),
                                              isl_dim_in, dimension, 1)
                       != isl_bool_false);
    else
      moves.push_back (std::any_of (
          one.operands.begin (), one.operands.end (),
          [&] (unsigned operand) -> bool { return moves[operand]; }));
  return moves;
}

bool
task::guard_moves_with (unsigned dimension) const
{
  return guard && nodes_moving_with (dimension)[*guard];
}

void
task::change_coordinates (const isl::multi_aff &old)
{
  auto move = [&] (isl::aff &function) {
    /* Only the pullback of a tuple aligns parameters.  */
    isl::multi_aff moved = isl_multi_aff_pullback_multi_aff (
        isl_multi_aff_from_aff (function.release ()), old.copy ());
    function = isl_multi_aff_get_at (moved.get (), 0);
  };
  auto move_reference = [&] (reference &place) {
    place.subscripts = isl_multi_aff_pullback_multi_aff (
        place.subscripts.release (), old.copy ());
    if (place.slot)
      move (place.slot);
  };
  domain = isl_set_preimage_multi_aff (domain.release (), old.copy ());
  move_reference (write);
  std::for_each (reads.begin (), reads.end (), move_reference);
  std::for_each (counters.begin (), counters.end (), move);
}

void
task::fix (unsigned dimension, const isl::aff &value)
{
  domain = isl_set_align_params (domain.release (),
                                 isl_aff_get_domain_space (value.get ()));
  isl::multi_aff old = isl_multi_aff_drop_dims (identity_on (domain).release (),
                                                isl_dim_in, dimension, 1);
  isl::space rest = isl_multi_aff_get_domain_space (old.get ());
  isl_aff *fixed = isl_aff_align_params (value.copy (), rest.copy ());
  fixed
      = isl_aff_add_dims (isl_aff_from_range (fixed), isl_dim_in, depth () - 1);
  change_coordinates (isl_multi_aff_set_at (old.release (), dimension, fixed));
  loops.erase (loops.begin () + dimension);
  own_depth--;
}

group
tasks_of (const scop &scop)
{
  group tasks;
  for (const statement &statement : scop.statements)
    {
      task next;
      next.origin = &statement - scop.statements.data ();
      next.domain = isl_set_coalesce (isl_set_gist_params (
          isl_set_reset_tuple_id (statement.domain.copy ()),
          scop.context.copy ()));
      if (isl::is_empty (next.domain))
        continue;
      next.loops = statement.loops;
      next.own_depth = next.depth ();
      next.is_simd = !next.loops.empty ()
                     && scop.loops[next.loops.back ()].is_declared_independent;
      next.write = reference_to (scop, statement.write);
      for (const access &read : statement.reads)
        next.reads.push_back (reference_to (scop, read));
      next.nodes = statement.nodes;
      for (node &node : next.nodes)
        if (node.kind == node_kind::iterator)
          {
            next.counters.push_back (next.coordinate (node.index));
            node.index = next.counters.size () - 1;
          }
      next.value = statement.value;
      next.guard = statement.guard;
      next.location = statement.location;
      count_upwards (scop, next);
      tasks.push_back (std::move (next));
    }
  return tasks;
}

unsigned
depth_of (const group &tasks)
{
  unsigned depth = 0;
  for (const task &one : tasks)
    depth = std::max (depth, one.depth ());
  return depth;
}

unsigned
common_loops (const task &a, const task &b)
{
  return std::mismatch (a.loops.begin (), a.loops.end (), b.loops.begin (),
                        b.loops.end ())
             .first
         - a.loops.begin ();
}

unsigned
common_loops (const group &tasks)
{
  unsigned shared = tasks.front ().depth ();
  for (const task &task : tasks)
    shared = std::min (shared, common_loops (tasks.front (), task));
  return shared;
}

const task &
busiest (const group &tasks)
{
  auto weight = [] (const task &one) {
    return std::tuple (!one.is_border, one.own_depth, one.reads.size ());
  };
  return *std::max_element (
      tasks.begin (), tasks.end (),
      [&] (const task &a, const task &b) { return weight (a) < weight (b); });
}

std::optional<std::int64_t>
constant_extent (const isl::set &domain, unsigned dimension)
{
  isl::val low = isl_set_dim_min_val (domain.copy (), dimension);
  isl::val high = isl_set_dim_max_val (domain.copy (), dimension);
  isl::val extent = isl_val_sub (high.release (), low.release ());
  if (isl_val_is_int (extent.get ()) != isl_bool_true
      || isl_val_cmp_si (extent.get (), INT_MAX) >= 0)
    return std::nullopt;
  return isl_val_get_num_si (extent.get ()) + 1;
}

} // namespace peepx::loops
