#include "loops/schedule/lanes/sharing.h"

namespace peepx::loops
{
namespace
{

/* Subscript D of ONE, on the loops up to LANE; null if others move it.  */
isl::aff
outer_subscript (const use &one, unsigned d, unsigned lane)
{
  isl::aff all = isl_multi_aff_get_at (one.place->subscripts.get (), d);
  const unsigned inner = one.stmt->depth () - lane - 1;
  if (isl_aff_involves_dims (all.get (), isl_dim_in, lane + 1, inner)
      != isl_bool_false)
    return {};
  return isl_aff_drop_dims (all.release (), isl_dim_in, lane + 1, inner);
}

/* Whether one subscript plainly tells the lanes apart, as j does in a[j][k] and
   a[j][k - 1].  */
bool
has_lane_subscript (const std::vector<use> &uses, unsigned lane)
{
  for (unsigned d = 0; d < uses.front ().place->target->rank; d++)
    if (const isl::aff first = outer_subscript (uses.front (), d, lane);
        first && isl_aff_dim (first.get (), isl_dim_div) == 0
        && isl_aff_involves_dims (first.get (), isl_dim_in, lane, 1)
               == isl_bool_true
        && std::all_of (uses.begin (), uses.end (), [&] (const use &one) {
             const isl::aff own = outer_subscript (one, d, lane);
             return own
                    && isl_aff_plain_is_equal (own.get (), first.get ())
                           == isl_bool_true;
           }))
      return true;
  return false;
}

/* The pairs of instances that meet through A and B, in one run of LANE.  */
isl::map
meetings_within (const use &a, const use &b, unsigned lane)
{
  isl::map pairs = conflicts (*a.stmt, *a.place, *b.stmt, *b.place);
  for (unsigned d = 0; d < lane; d++)
    pairs = isl_map_equate (pairs.release (), isl_dim_in, d, isl_dim_out, d);
  return pairs;
}

bool
lanes_never_meet (const std::vector<use> &uses, unsigned lane)
{
  if (has_lane_subscript (uses, lane))
    return true;
  for (const use &store : uses)
    for (const use &other : uses)
      if (store.is_store && (!other.is_store || &store <= &other))
        {
          const isl::map pairs = meetings_within (store, other, lane);
          for (auto *order : { isl_map_order_lt, isl_map_order_gt })
            if (!isl::is_empty (isl::map (order (pairs.copy (), isl_dim_in,
                                                 lane, isl_dim_out, lane))))
              return false;
        }
  return true;
}

/* Whether each statement that touches the array keeps to the one cell that it
   stores to, and no other statement touches that.  */
bool
has_cell_for_each_statement (const std::vector<use> &uses, unsigned lane)
{
  for (const use &one : uses)
    if (!one.place->is_same_cell (one.stmt->write ()))
      return false;
  for (const use &a : uses)
    for (const use &b : uses)
      if (a.is_store && b.is_store && &a < &b
          && !isl::is_empty (meetings_within (a, b, lane)))
        return false;
  return true;
}

/* The operation by which STMT adds to its cell, if all that it does to the old
   value is to pass it through such operations: plus, for s = s + a - b.  */
std::optional<opcode>
combiner_of (const poly_stmt &stmt)
{
  constexpr opcode associative[]
      = { opcode::plus,    opcode::min,     opcode::max,
          opcode::bit_and, opcode::bit_ior, opcode::bit_xor };
  std::optional<opcode> found;
  std::vector<bool> carries;
  for (const node &one : stmt.nodes)
    {
      const auto carriers
          = std::count_if (one.operands.begin (), one.operands.end (),
                           [&] (unsigned n) -> bool { return carries[n]; });
      carries.push_back (
          carriers
          || (one.kind == node_kind::read
              && stmt.reads[one.index].is_same_cell (stmt.write ())));
      if (!carriers)
        continue;
      const auto own = one.code == opcode::minus && carries[one.operands[0]]
                           ? opcode::plus
                           : one.code;
      if (carriers > 1 || (found && own != found)
          || !std::count (std::begin (associative), std::end (associative),
                          own))
        return std::nullopt;
      found = own;
    }
  return stmt.guard && carries[*stmt.guard] ? std::nullopt : found;
}

/* The same for all USES, if each lane can keep a part of the result.  */
std::optional<opcode>
common_combiner (const std::vector<use> &uses, unsigned lane)
{
  const std::optional<opcode> first = combiner_of (*uses.front ().stmt);
  for (const use &one : uses)
    {
      const scalar_type &type = one.place->type ();
      const bool is_free
          = type.kind == type_kind::real
                ? one.stmt->rules.may_reassociate && first == opcode::plus
                : type.is_integral () && type.kind != type_kind::boolean;
      if (!is_free || !one.place->is_same_cell (one.stmt->write ())
          || (one.stmt->guard && one.place->is_in_memory ())
          || combiner_of (*one.stmt) != first)
        return std::nullopt;
      for (unsigned d = lane; d < one.stmt->depth (); d++)
        if (one.place->moves_with (d))
          return std::nullopt;
    }
  return first;
}

/* The home of an array of which each lane uses the same cells.  */
std::optional<lane_home>
home_in_common (const std::vector<use> &uses, unsigned lane)
{
  lane_home home;
  const poly_stmt &first = *uses.front ().stmt;
  if (first.write ().target == uses.front ().place->target
      && !reduces_along (first, lane))
    {
      home.where = lane_home::place::buffer;
      home.is_private = true;
      return home;
    }
  if (!has_cell_for_each_statement (uses, lane))
    return std::nullopt;
  if (const auto combiner = common_combiner (uses, lane))
    {
      home.where = lane_home::place::parts;
      home.combiner = *combiner;
      return home;
    }
  for (const use &one : uses)
    if (one.stmt->depth () > lane + 1)
      return std::nullopt;
  home.where = lane_home::place::shared;
  return home;
}

std::optional<lane_home>
home_for (const std::vector<use> &uses, unsigned lane)
{
  lane_home home;
  if (std::none_of (uses.begin (), uses.end (),
                    [] (const use &one) { return one.is_store; }))
    return home;
  if (std::none_of (uses.begin (), uses.end (), [&] (const use &one) {
        return one.place->moves_with (lane);
      }))
    return home_in_common (uses, lane);
  if (!uses.front ().place->is_in_memory ())
    home.where = lane_home::place::variables;
  else if (!lanes_never_meet (uses, lane))
    return std::nullopt;
  return home;
}

/* Whether node M of A has the value of node N of B, whatever the two store.  */
bool
is_same_value (const poly_stmt &a, unsigned m, const poly_stmt &b, unsigned n)
{
  const node &x = a.nodes[m], &y = b.nodes[n];
  if (x.kind != y.kind || x.type != y.type || x.code != y.code
      || x.kind == node_kind::iterator)
    return false;
  if (x.kind == node_kind::read)
    return a.reads[x.index].is_same_cell (b.reads[y.index])
           && a.reads[x.index].target != a.write ().target;
  return x.index == y.index
         && std::equal (x.operands.begin (), x.operands.end (),
                        y.operands.begin (), y.operands.end (),
                        [&] (unsigned p, unsigned q) {
                          return is_same_value (a, p, b, q);
                        });
}

/* Whether the guard of B is that of A, compared with false.  */
bool
negates (const scop &model, const poly_stmt &b, const poly_stmt &a)
{
  const node &test = b.nodes[*b.guard];
  if (test.code != opcode::eq || *b.guard > 24)
    return false;
  const node &other = b.nodes[test.operands[1]];
  return other.kind == node_kind::constant
         && model.constants[other.index] == "0"
         && is_same_value (a, *a.guard, b, test.operands[0]);
}

/* Whether one of the statements at FIRST and after it stores to a cell wherever
   the other does not, as the arms of an `if' do.  */
bool
are_arms (const scop &model, const group &stmts, std::size_t first)
{
  if (first + 1 >= stmts.size ())
    return false;
  const poly_stmt &a = stmts[first], &b = stmts[first + 1];
  return a.guard && b.guard && a.loops == b.loops
         && a.write ().is_same_cell (b.write ())
         && (negates (model, a, b) || negates (model, b, a))
         && isl_set_is_equal (a.domain.get (), b.domain.get ())
                == isl_bool_true;
}

} // namespace

std::vector<use>
uses_of (const scop &model, const group &stmts, const array &target)
{
  std::vector<use> all;
  for (const poly_stmt &stmt : stmts)
    {
      for (unsigned n = 0; n < stmt.nodes.size (); n++)
        if (const node &one = stmt.nodes[n];
            one.kind == node_kind::read
            && stmt.reads[one.index].target == &target)
          all.push_back ({ &stmt, &stmt.reads[one.index], false,
                           stmt.reads[one.index].is_guarded });
      if (stmt.write ().target != &target)
        continue;
      const std::size_t at = &stmt - stmts.data ();
      const bool is_last_arm = at > 0 && are_arms (model, stmts, at - 1);
      all.push_back (
          { &stmt, &stmt.write (), true,
            stmt.guard && !is_last_arm && !are_arms (model, stmts, at),
            is_last_arm });
    }
  return all;
}

std::optional<std::vector<lane_home>>
find_sharing (const scop &model, const group &stmts, unsigned lane)
{
  std::vector<lane_home> homes;
  for (const array &each : model.arrays)
    if (auto home = home_for (uses_of (model, stmts, each), lane))
      homes.push_back (std::move (*home));
    else
      return std::nullopt;
  return homes;
}

} // namespace peepx::loops
