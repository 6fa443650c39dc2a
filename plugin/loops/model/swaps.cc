/* Two buffers that change places on each trip of a loop.

     for (t...) {                    for (t...)
       for (i...) v[i] = f (u[i]);     for (i...)
       swap (u, v);                      w[1 - t % 2][i] = f (w[t % 2][i]);
     }

   They are one array, whose outer stride is the distance between them.  That
   its cells are distinct then means that the buffers do not overlap.  */

#include "loops/model/analysis.h"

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

/* The size of the numbers that POINTER is declared to point to, or 0.  */
int64_t
cell_size (tree pointer)
{
  if (!POINTER_TYPE_P (TREE_TYPE (pointer)))
    return 0;
  tree cell = strip_array_types (TREE_TYPE (TREE_TYPE (pointer)));
  return INTEGRAL_TYPE_P (cell) || SCALAR_FLOAT_TYPE_P (cell)
             ? int_size_in_bytes (cell)
             : 0;
}

} // namespace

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
  const int64_t unit = cell_size (gimple_phi_result (first));
  auto start_of = [&] (gphi *each) {
    return evolve (PHI_ARG_DEF_FROM_EDGE (each, loop_preheader_edge (loop)),
                   loop_outer (loop));
  };
  const auto near = unit > 0 ? start_of (first) : std::nullopt;
  const auto far = near ? start_of (second) : std::nullopt;
  if (!far || varies (near->value) || varies (far->value)
      || involves_row_table (near->value) || involves_row_table (far->value))
    return std::nullopt;
  const polynomial distance = far->value - near->value;
  const loop_model &model = model_of (loop);
  auto trips = affine ((polynomial::of (model.iterator) - model.start)
                           * model.direction,
                       depth (loop), phi);
  if (!trips || distance.degree () == 0 || distance.is_too_large ())
    return std::nullopt;

  for (const auto &[symbols, factor] : distance.terms ())
    if (symbols.size () == 1 && factor > 0
        && (*this)[symbols[0]].kind == symbol_kind::pointer)
      m_swapped.insert (symbols[0]);
  const polynomial parity = piecewise_symbol (
      isl_pw_aff_mod_val (trips->release (), isl_val_int_from_si (ctx (), 2)),
      loop);
  const polynomial half = phi == first ? parity : -parity + 1;
  return evolution{
    near->value + half * derived_parameter (distance, unit) * unit, true
  };
}

} // namespace peepx::loops::modelling
