/* Two buffers that change places on each trip of a loop.

     for (t...) {                    for (t...)
       for (i...) v[i] = f (u[i]);     for (i...)
       swap (u, v);                      w[1 - t % 2][i] = f (w[t % 2][i]);
     }

   They are one array, whose outer stride is the distance between them.  That
   its cells are distinct then means that the buffers do not overlap.

   The pointers may live in memory, as those of two vectors do, or a number that
   flips may choose the buffer.  */

#include "loops/model/draft.h"

namespace peepx::loops::modelling
{

namespace
{

/* The PHI beside PHI whose value that takes on the next trip, or null.  */
gphi *
successor (gphi *phi)
{
  tree next = PHI_ARG_DEF_FROM_EDGE (
      phi, loop_latch_edge (gimple_bb (phi)->loop_father));
  if (TREE_CODE (next) != SSA_NAME
      || gimple_bb (SSA_NAME_DEF_STMT (next)) != gimple_bb (phi))
    return nullptr;
  return dyn_cast<gphi *> (SSA_NAME_DEF_STMT (next));
}

/* The steps in which buffers of what POINTER is declared to point to lie apart,
   or 0.  */
int64_t
spacing_unit (tree pointer)
{
  if (!POINTER_TYPE_P (TREE_TYPE (pointer)))
    return 0;
  tree cell = part_type (strip_array_types (TREE_TYPE (TREE_TYPE (pointer))));
  if (TREE_CODE (cell) == RECORD_TYPE && COMPLETE_TYPE_P (cell))
    return TYPE_ALIGN_UNIT (cell);
  return INTEGRAL_TYPE_P (cell) || SCALAR_FLOAT_TYPE_P (cell)
             ? int_size_in_bytes (cell)
             : 0;
}

/* The integer that STMT is computed from, if its other operand is constant.  */
tree
sole_input (gimple *stmt)
{
  if (!is_gimple_assign (stmt)
      || (gimple_assign_single_p (stmt)
          && !gimple_assign_ssa_name_copy_p (stmt))
      || gimple_num_ops (stmt) > 3
      || !INTEGRAL_TYPE_P (TREE_TYPE (gimple_assign_lhs (stmt))))
    return NULL_TREE;
  return SINGLE_SSA_TREE_OPERAND (stmt, SSA_OP_USE);
}

/* The PHI of a loop header from which a few operations with constants give
   VALUE, or null.  */
gphi *
source_phi (tree value)
{
  for (int steps = 0; value && TREE_CODE (value) == SSA_NAME && steps < 5;
       steps++)
    {
      gimple *stmt = SSA_NAME_DEF_STMT (value);
      if (auto *phi = dyn_cast<gphi *> (stmt))
        return bb_loop_header_p (gimple_bb (phi)) ? phi : nullptr;
      value = sole_input (stmt);
    }
  return nullptr;
}

/* The constant that VALUE is when its source_phi is START, or null.  */
tree
value_from (tree value, tree start)
{
  if (TREE_CODE (value) == SSA_NAME)
    {
      gimple *stmt = SSA_NAME_DEF_STMT (value);
      if (gimple_code (stmt) == GIMPLE_PHI)
        return value_from (start, start);
      const tree_code code = gimple_assign_rhs_code (stmt);
      const bool is_unary = gimple_num_ops (stmt) == 2;
      tree a = value_from (gimple_assign_rhs1 (stmt), start);
      tree b = is_unary ? a : value_from (gimple_assign_rhs2 (stmt), start);
      if (!a || !b)
        return NULL_TREE;
      if (code == SSA_NAME)
        return a;
      value = is_unary ? fold_unary (code, TREE_TYPE (value), a)
                       : fold_binary (code, TREE_TYPE (value), a, b);
    }
  return value && TREE_CODE (value) == INTEGER_CST && !TREE_OVERFLOW (value)
             ? value
             : NULL_TREE;
}

/* The constants that PHI holds on even and on odd trips, or nulls.  */
std::pair<tree, tree>
toggled_values (gphi *phi)
{
  loop_p loop = gimple_bb (phi)->loop_father;
  tree even = PHI_ARG_DEF_FROM_EDGE (phi, loop_preheader_edge (loop));
  tree next = PHI_ARG_DEF_FROM_EDGE (phi, loop_latch_edge (loop));
  if (TREE_CODE (even) != INTEGER_CST || !INTEGRAL_TYPE_P (TREE_TYPE (even)))
    return {};
  if (gphi *other = successor (phi); other && successor (other) == phi)
    {
      tree odd = PHI_ARG_DEF_FROM_EDGE (other, loop_preheader_edge (loop));
      return { even, TREE_CODE (odd) == INTEGER_CST ? odd : NULL_TREE };
    }
  tree odd = source_phi (next) == phi ? value_from (next, even) : NULL_TREE;
  tree again = odd ? value_from (next, odd) : NULL_TREE;
  return { even, again && tree_int_cst_equal (again, even) ? odd : NULL_TREE };
}

/* A store of a pointer that has been loaded.  */
struct pointer_move
{
  gassign *load;
  gassign *store;
};

/* Those that LOOP itself makes on every trip, in order.  */
std::vector<pointer_move>
pointer_moves (const std::vector<basic_block> &blocks, loop_p loop)
{
  std::vector<pointer_move> moves;
  for (basic_block bb : blocks)
    if (bb->loop_father == loop
        && dominated_by_p (CDI_DOMINATORS, loop->latch, bb))
      for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
        if (auto *store = dyn_cast<gassign *> (gsi_stmt (gsi));
            store && gimple_store_p (store))
          if (tree value = gimple_assign_rhs1 (store);
              TREE_CODE (value) == SSA_NAME
              && POINTER_TYPE_P (TREE_TYPE (value)))
            if (gimple *load = SSA_NAME_DEF_STMT (value);
                gimple_assign_load_p (load)
                && flow_bb_inside_loop_p (loop, gimple_bb (load)))
              moves.push_back ({ as_a<gassign *> (load), store });
  return moves;
}

} // namespace

/* 0 or 1: the parity of the trip of LOOP that comes TRIPS_ON after this.  */
std::optional<polynomial>
analysis::parity_of (loop_p loop, int trips_on)
{
  const loop_model &model = model_of (loop);
  auto trips = affine ((polynomial::of (model.iterator) - model.start)
                           * model.direction,
                       depth (loop), nullptr);
  if (!trips)
    return std::nullopt;
  const polynomial parity = piecewise_symbol (
      isl_pw_aff_mod_val (trips->release (), isl_val_int_from_si (ctx (), 2)),
      loop);
  return trips_on % 2 == 0 ? parity : -parity + 1;
}

/* The address NEAR where IS_FAR is 0, and FAR where it is 1.  */
std::optional<evolution>
analysis::either (const polynomial &near, const polynomial &far, int64_t unit,
                  const std::optional<polynomial> &is_far)
{
  const polynomial distance = far - near;
  if (!is_far || varies (near) || varies (far) || involves_row_table (near)
      || involves_row_table (far) || distance.is_too_large ())
    return std::nullopt;
  if (distance.degree () == 0)
    {
      m_buffer_sizes.insert (std::abs (distance.constant_term ()));
      return evolution{ near + *is_far * distance, true };
    }

  for (const auto &[symbols, factor] : distance.terms ())
    if (symbols.size () == 1 && factor > 0
        && (*this)[symbols[0]].kind == symbol_kind::pointer)
      m_swapped.insert (symbols[0]);
  return evolution{ near + *is_far * derived_parameter (distance, unit) * unit,
                    true };
}

/* The value of PHI, in a loop header, if it is one of two swapped pointers.  */
std::optional<evolution>
analysis::evolve_swapped (gphi *phi)
{
  gphi *first = phi, *second = successor (phi);
  if (!second || second == phi || successor (second) != phi)
    return std::nullopt;
  if (SSA_NAME_VERSION (gimple_phi_result (first))
      > SSA_NAME_VERSION (gimple_phi_result (second)))
    std::swap (first, second);
  loop_p loop = gimple_bb (phi)->loop_father;
  const int64_t unit = spacing_unit (gimple_phi_result (first));
  auto start_of = [&] (gphi *each) {
    return evolve (PHI_ARG_DEF_FROM_EDGE (each, loop_preheader_edge (loop)),
                   loop_outer (loop));
  };
  const auto near = unit > 0 ? start_of (first) : std::nullopt;
  const auto far = near ? start_of (second) : std::nullopt;
  if (!far)
    return std::nullopt;
  return either (near->value, far->value, unit, parity_of (loop, phi != first));
}

/* The value of PHI, at a join, if it takes two pointers in turn, as in
   t % 2 ? a : b.  */
std::optional<evolution>
analysis::evolve_alternating (gphi *phi)
{
  basic_block bb = gimple_bb (phi);
  loop_p loop = bb->loop_father;
  const int64_t unit = spacing_unit (gimple_phi_result (phi));
  if (unit <= 0 || gimple_phi_num_args (phi) != 2 || !m_has_modelled_control
      || depth (loop) == 0)
    return std::nullopt;
  std::array<polynomial, 2> choices;
  for (unsigned i = 0; i < 2; i++)
    if (const auto found = evolve (gimple_phi_arg_def (phi, i), loop))
      choices[i] = found->value;
    else
      return std::nullopt;
  const polynomial distance = choices[1] - choices[0];
  if (distance.terms ().empty () || varies (choices[0]) || varies (choices[1]))
    return std::nullopt;

  /* The PHI for the other buffer must agree on which is the far one.  */
  const unsigned far = distance.terms ().begin ()->second > 0;
  const auto taken = entered_by (phi, EDGE_PRED (bb, far));
  for (int trips_on = 0; taken && trips_on < 2; trips_on++)
    if (const auto is_far = parity_of (loop, trips_on))
      if (const isl::set points
          = isl_set_intersect (where ({ *is_far, NE_EXPR }, phi)->release (),
                               runs (bb).domain.copy ());
          isl_set_is_equal (points.get (), taken->get ()) == isl_bool_true)
        return either (choices[!far], choices[far], unit, is_far);
  return std::nullopt;
}

/* The value of NAME if it flips between two constants, as in now = 1 - now.  */
std::optional<evolution>
analysis::evolve_toggled (tree name)
{
  gphi *phi = source_phi (name);
  if (!phi || !contains (gimple_bb (phi))
      || !flow_bb_inside_loop_p (gimple_bb (phi)->loop_father,
                                 gimple_bb (SSA_NAME_DEF_STMT (name))))
    return std::nullopt;
  auto [even, odd] = toggled_values (phi);
  if (!odd || !(even = value_from (name, even))
      || !(odd = value_from (name, odd)) || !tree_fits_shwi_p (even)
      || !tree_fits_shwi_p (odd))
    return std::nullopt;
  const polynomial first = tree_to_shwi (even), second = tree_to_shwi (odd);
  const auto parity = parity_of (gimple_bb (phi)->loop_father, 0);
  if (!parity)
    return std::nullopt;
  return evolution{ first + *parity * (second - first), true };
}

/* What LOAD reads when the region begins.  STORE changes that, as may
   OTHER_STORE if the two pointers are one.  */
std::optional<polynomial>
analysis::first_value (gassign *load, gassign *store, gassign *other_store)
{
  tree name = gimple_assign_lhs (load);
  if (m_swapped_loads.count (name) == 0)
    {
      if (m_facts.representatives.count (SSA_NAME_VERSION (name)) != 0
          || representative (name) != name)
        return std::nullopt;
      m_loads.back ().known_stores = { store, other_store };
      m_swapped_loads.insert (name);
    }
  return symbol_for (name);
}

/* What LOAD reads, if that is one of two pointers in memory that an outermost
   loop swaps.  */
std::optional<analysis::swapped_load>
analysis::find_swap (gassign *load)
{
  if (depth (loop_of (load)) == 0)
    return std::nullopt;
  loop_p loop = superloop_at_depth (loop_of (load),
                                    loop_depth (m_region.parent ()) + 1);
  if (!model_of (loop).body)
    return std::nullopt;
  auto cell = [this] (gassign *stmt) -> std::optional<polynomial> {
    const auto place
        = address_of (gimple_store_p (stmt) ? gimple_assign_lhs (stmt)
                                            : gimple_assign_rhs1 (stmt),
                      stmt);
    if (!place || varies (place->bytes))
      return std::nullopt;
    return place->bytes;
  };

  const std::vector<pointer_move> moves = pointer_moves (m_blocks, loop);
  const auto wanted = moves.empty () ? std::nullopt : cell (load);
  for (auto a = moves.begin (); wanted && a != moves.end (); ++a)
    for (auto b = a + 1; b != moves.end (); ++b)
      {
        const auto near = cell (a->load), far = cell (b->load);
        if (!near || !far || near == far || !(near == cell (b->store))
            || !(far == cell (a->store)) || !(wanted == near || wanted == far)
            || gimple_uid (b->load) > gimple_uid (a->store))
          continue;
        const auto first = first_value (a->load, b->store, a->store);
        const auto second = first_value (b->load, a->store, b->store);
        if (!first || !second)
          return std::nullopt;
        const bool is_far = wanted == far;
        const bool is_after
            = gimple_uid (load) > gimple_uid (is_far ? a->store : b->store);
        return swapped_load{ loop, *first, *second, is_far != is_after };
      }
  return std::nullopt;
}

std::optional<evolution>
analysis::evolve_swapped_load (gassign *load)
{
  const int64_t unit = spacing_unit (gimple_assign_lhs (load));
  const auto swap
      = m_has_modelled_control && unit > 0 ? find_swap (load) : std::nullopt;
  if (!swap)
    return std::nullopt;
  return either (swap->near, swap->far, unit,
                 parity_of (swap->loop, swap->trips_on));
}

/* The value of STMT, if it subtracts two swapped pointers as the size () of a
   vector does.  That is assumed to give the same on even and on odd trips.  */
std::optional<evolution>
analysis::evolve_swapped_size (gassign *stmt)
{
  if (gimple_assign_rhs_code (stmt) != POINTER_DIFF_EXPR)
    return std::nullopt;
  auto swap_of = [&] (tree pointer) -> std::optional<swapped_load> {
    if (!is_defined_inside (pointer) || spacing_unit (pointer) <= 0
        || !gimple_assign_load_p (SSA_NAME_DEF_STMT (pointer)))
      return std::nullopt;
    auto swap = find_swap (as_a<gassign *> (SSA_NAME_DEF_STMT (pointer)));
    if (!swap || !flow_bb_inside_loop_p (swap->loop, gimple_bb (stmt)))
      return std::nullopt;
    if (swap->trips_on != 0)
      std::swap (swap->near, swap->far);
    return swap;
  };
  tree last = gimple_assign_rhs1 (stmt);
  const auto end = swap_of (last);
  const auto start = end ? swap_of (gimple_assign_rhs2 (stmt)) : std::nullopt;
  if (!start)
    return std::nullopt;

  const int64_t unit
      = std::max<int64_t> (int_size_in_bytes (TREE_TYPE (TREE_TYPE (last))), 1);
  const polynomial even = derived_parameter (end->near - start->near, unit);
  const polynomial odd = derived_parameter (end->far - start->far, unit);
  exclude (
      isl_pw_aff_non_zero_set (affine (even - odd, 0, nullptr)->release ()));
  m_has_swapped_size = true;
  /* The sizes of both vectors get one name.  */
  const bool is_first
      = even.terms ().begin ()->first < odd.terms ().begin ()->first;
  return evolution{ (is_first ? even : odd) * unit, true };
}

} // namespace peepx::loops::modelling
