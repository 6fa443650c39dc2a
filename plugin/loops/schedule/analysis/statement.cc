#include "loops/schedule/analysis/statement.h"

#include <algorithm>
#include <climits>
#include <tuple>

namespace peepx::loops
{
namespace
{

/* Steps up to this many bytes still use most of each cache line.  */
constexpr std::int64_t short_step_bytes = 32;

/* The factor of DIMENSION in FUNCTION, unless a division hides it.  */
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

std::vector<reference>
references_to (const scop &scop, const std::vector<access> &accesses)
{
  std::vector<reference> all;
  for (const access &each : accesses)
    {
      isl_multi_aff *subscripts = each.subscripts.copy ();
      subscripts = isl_multi_aff_reset_tuple_id (subscripts, isl_dim_in);
      subscripts = isl_multi_aff_reset_tuple_id (subscripts, isl_dim_out);
      all.push_back (
          { &scop.arrays[each.array], subscripts, {}, each.is_guarded });
    }
  return all;
}

/* REFERENCE is const where STMT is.  */
template <typename Reference, typename Stmt>
std::vector<Reference *>
list_references (Stmt &stmt)
{
  std::vector<Reference *> all;
  for (auto *list : { &stmt.writes, &stmt.may_writes, &stmt.reads })
    for (Reference &place : *list)
      all.push_back (&place);
  return all;
}

isl::multi_aff
identity_on (const isl::set &domain)
{
  return isl_multi_aff_identity_on_domain_space (
      isl_set_get_space (domain.get ()));
}

/* Negates the iterators of the loops that count down.  */
void
count_upwards (const scop &scop, poly_stmt &stmt)
{
  isl::multi_aff old = identity_on (stmt.domain);
  for (unsigned d = 0; d < stmt.depth (); d++)
    if (scop.loops[stmt.loops[d]].counts_down)
      old = isl_multi_aff_set_at (old.release (), d,
                                  isl_aff_neg (stmt.coordinate (d).release ()));
  stmt.change_coordinates (old);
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
      /* A subscript that stays the same needs no stride.  */
      if (factor == 0)
        continue;
      std::optional<std::int64_t> pitch;
      if (target->kind == storage::memory)
        pitch = target->strides[d];
      /* Expansion can lay a temporary out as it likes, so assume the best.  */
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

/* A step that is not known is a row of unknown length, as a rule.  */
bool
reference::jumps_along (unsigned dimension) const
{
  auto step = step_along (dimension);
  return !step || std::abs (*step) > short_step_bytes / element_bytes ();
}

bool
reference::is_unexpanded () const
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

std::vector<const reference *>
poly_stmt::references () const
{
  return list_references<const reference> (*this);
}

std::vector<reference *>
poly_stmt::references ()
{
  return list_references<reference> (*this);
}

isl::map
poly_stmt::touches (const reference &place) const
{
  return isl_map_intersect_domain (
      isl_map_from_multi_aff (place.subscripts.copy ()), domain.copy ());
}

isl::aff
poly_stmt::coordinate (unsigned dimension) const
{
  return isl_aff_var_on_domain (
      isl_local_space_from_space (isl_set_get_space (domain.get ())),
      isl_dim_set, dimension);
}

std::vector<bool>
poly_stmt::nodes_moving_with (unsigned dimension) const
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
poly_stmt::guard_moves_with (unsigned dimension) const
{
  return guard && nodes_moving_with (dimension)[*guard];
}

void
poly_stmt::change_coordinates (const isl::multi_aff &old)
{
  auto move = [&] (isl::aff &function) {
    /* Only the pullback of a tuple aligns parameters.  */
    isl::multi_aff moved = isl_multi_aff_pullback_multi_aff (
        isl_multi_aff_from_aff (function.release ()), old.copy ());
    function = isl_multi_aff_get_at (moved.get (), 0);
  };
  domain = isl_set_preimage_multi_aff (domain.release (), old.copy ());
  for (reference *place : references ())
    {
      place->subscripts = isl_multi_aff_pullback_multi_aff (
          place->subscripts.release (), old.copy ());
      if (place->slot)
        move (place->slot);
    }
  std::for_each (counters.begin (), counters.end (), move);
}

/* This is how a loop that has been placed leaves the statement:

     { [t, i] : 0 <= i < t }               [%33] -> { [i] : 0 <= i < %33 }  */
void
poly_stmt::fix (unsigned dimension, const isl::aff &value)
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
statements_of (const scop &scop)
{
  group stmts;
  for (const statement &statement : scop.statements)
    {
      poly_stmt next;
      next.origin = &statement - scop.statements.data ();
      /* Constraints that the check confirms would come back as tests in the
         new loops.  */
      next.domain = isl_set_coalesce (isl_set_gist_params (
          isl_set_reset_tuple_id (statement.domain.copy ()),
          scop.assumed.context.copy ()));
      if (isl::is_empty (next.domain))
        continue;
      next.loops = statement.loops;
      next.own_depth = next.depth ();
      next.is_simd = !next.loops.empty ()
                     && scop.loops[next.loops.back ()].is_declared_independent;
      next.reads = references_to (scop, statement.reads);
      next.writes = references_to (scop, statement.writes);
      next.may_writes = references_to (scop, statement.may_writes);
      next.nodes = statement.nodes;
      /* After a change of coordinates a counter of the source is no longer
         one dimension, so each becomes a function.  */
      for (node &node : next.nodes)
        if (node.kind == node_kind::iterator)
          {
            next.counters.push_back (next.coordinate (node.index));
            node.index = next.counters.size () - 1;
          }
      next.value = statement.value;
      next.guard = statement.guard;
      next.rules = scop.rules;
      count_upwards (scop, next);
      stmts.push_back (std::move (next));
    }
  return stmts;
}

unsigned
depth_of (const group &stmts)
{
  unsigned depth = 0;
  for (const poly_stmt &one : stmts)
    depth = std::max (depth, one.depth ());
  return depth;
}

unsigned
common_loops (const poly_stmt &a, const poly_stmt &b)
{
  return std::mismatch (a.loops.begin (), a.loops.end (), b.loops.begin (),
                        b.loops.end ())
             .first
         - a.loops.begin ();
}

unsigned
common_loops (const group &stmts)
{
  unsigned shared = stmts.front ().depth ();
  for (const poly_stmt &stmt : stmts)
    shared = std::min (shared, common_loops (stmts.front (), stmt));
  return shared;
}

/* Borders are thin whatever their depth, so they come last.  */
const poly_stmt &
dominant (const group &stmts)
{
  auto weight = [] (const poly_stmt &one) {
    return std::tuple (!one.is_border, one.own_depth, one.reads.size ());
  };
  return *std::max_element (stmts.begin (), stmts.end (),
                            [&] (const poly_stmt &a, const poly_stmt &b) {
                              return weight (a) < weight (b);
                            });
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

bool
has_unexpanded_temporary (const group &stmts)
{
  return std::any_of (stmts.begin (), stmts.end (), [] (const poly_stmt &stmt) {
    return stmt.write ().is_unexpanded ();
  });
}

bool
reduces_along (const poly_stmt &stmt, unsigned dimension)
{
  return !stmt.write ().moves_with (dimension)
         && std::any_of (stmt.reads.begin (), stmt.reads.end (),
                         [&] (const reference &read) {
                           return read.is_same_cell (stmt.write ());
                         });
}

std::vector<unsigned>
reduction_dimensions (const poly_stmt &stmt, unsigned count)
{
  std::vector<unsigned> found;
  for (unsigned d = 0; d < count; d++)
    if (reduces_along (stmt, d))
      found.push_back (d);
  return found;
}

bool
has_simd_sum (const group &stmts)
{
  return std::any_of (stmts.begin (), stmts.end (), [] (const poly_stmt &stmt) {
    return stmt.is_simd && stmt.depth () > 0
           && stmt.write ().type ().is_floating ()
           && reduces_along (stmt, stmt.depth () - 1);
  });
}

bool
is_reorderable (const poly_stmt &stmt)
{
  return !stmt.write ().type ().is_floating () || stmt.rules.may_reassociate
         || stmt.is_simd;
}

} // namespace peepx::loops
