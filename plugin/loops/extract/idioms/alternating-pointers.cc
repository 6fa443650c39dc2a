/* Two pointers that are chosen in turn by a branch.

     u = t % 2 ? b : a;        u is a + (t % 2) * (b - a)

   The condition may be written in any way: it is compared, as a set, with the
   even trips and with the odd ones.  */

#include "loops/extract/idioms/two-buffers.h"
#include "loops/query/statements.h"

namespace peepx::loops::modelling
{

namespace
{

class alternating_pointers : public two_buffers
{
public:
  using two_buffers::two_buffers;
  std::optional<evolution> value_of (tree name) override;
};

/* NAME must be the result of a PHI at a join where there really is a
   choice.  */
std::optional<evolution>
alternating_pointers::value_of (tree name)
{
  auto *phi = dyn_cast<gphi *> (SSA_NAME_DEF_STMT (name));
  if (!phi || gimple_bb (phi) == gimple_bb (phi)->loop_father->header
      || m_graph.only_live_edge (gimple_bb (phi)) || degenerate_phi_value (phi))
    return std::nullopt;
  basic_block bb = gimple_bb (phi);
  loop_p loop = bb->loop_father;
  const int64_t unit = spacing_unit (gimple_phi_result (phi));
  if (unit <= 0 || gimple_phi_num_args (phi) != 2 || !m_domains.is_complete
      || m_graph.depth (loop) == 0)
    return std::nullopt;
  std::array<polynomial, 2> choices;
  for (unsigned i = 0; i < 2; i++)
    if (const auto found = m_evolver.evolve (gimple_phi_arg_def (phi, i), loop))
      choices[i] = found->value;
    else
      return std::nullopt;
  const polynomial distance = choices[1] - choices[0];
  if (distance.terms ().empty () || m_symbols.varies (choices[0])
      || m_symbols.varies (choices[1]))
    return std::nullopt;

  /* The PHI for the other buffer must agree on which is the far one.  */
  const unsigned far = distance.terms ().begin ()->second > 0;
  const auto taken = m_conditions.entered_by (phi, EDGE_PRED (bb, far));
  for (int trips_on = 0; taken && trips_on < 2; trips_on++)
    if (const auto is_far = parity_of (loop, trips_on))
      if (const isl::set points = isl_set_intersect (
              m_symbols.where ({ *is_far, NE_EXPR }, phi)->release (),
              m_domains.runs (bb).domain.copy ());
          isl_set_is_equal (points.get (), taken->get ()) == isl_bool_true)
        return either (choices[!far], choices[far], unit, is_far);
  return std::nullopt;
}

} // namespace

std::unique_ptr<idiom>
make_alternating_pointers (const idiom_environment &around)
{
  return std::make_unique<alternating_pointers> (around);
}

} // namespace peepx::loops::modelling
