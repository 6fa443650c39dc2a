/* Two local pointers that are swapped at the end of each trip.  The swap leaves
   no statement, only two PHIs that feed each other:

     u = PHI <a, v>         u is a + (t % 2) * (b - a)
     v = PHI <b, u>         v is a + (1 - t % 2) * (b - a)  */

#include "loops/extract/idioms/two-buffers.h"

namespace peepx::loops::modelling
{

namespace
{

class swapped_pointers : public two_buffers
{
public:
  using two_buffers::two_buffers;
  std::optional<evolution> value_of (tree name) override;
};

/* Both PHIs must agree on which buffer is the near one, so the older name
   decides.  */
std::optional<evolution>
swapped_pointers::value_of (tree name)
{
  auto *phi = dyn_cast<gphi *> (SSA_NAME_DEF_STMT (name));
  if (!phi || gimple_bb (phi) != gimple_bb (phi)->loop_father->header)
    return std::nullopt;
  gphi *first = phi, *second = successor (phi);
  if (!second || second == phi || successor (second) != phi)
    return std::nullopt;
  if (SSA_NAME_VERSION (gimple_phi_result (first))
      > SSA_NAME_VERSION (gimple_phi_result (second)))
    std::swap (first, second);
  loop_p loop = gimple_bb (phi)->loop_father;
  const int64_t unit = spacing_unit (gimple_phi_result (first));
  auto start_of = [&] (gphi *each) {
    return m_evolver.evolve (
        PHI_ARG_DEF_FROM_EDGE (each, loop_preheader_edge (loop)),
        loop_outer (loop));
  };
  const auto near = unit > 0 ? start_of (first) : std::nullopt;
  const auto far = near ? start_of (second) : std::nullopt;
  if (!far)
    return std::nullopt;
  return either (near->value, far->value, unit, parity_of (loop, phi != first));
}

} // namespace

std::unique_ptr<idiom>
make_swapped_pointers (const idiom_environment &around)
{
  return std::make_unique<swapped_pointers> (around);
}

} // namespace peepx::loops::modelling
