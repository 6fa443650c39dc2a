/* The markers by which an `omp simd' loop finds its per-lane variables.  The
   new code runs such a loop as if on a single lane:

     .GOMP_SIMD_VF (...)                                  1
     .GOMP_SIMD_LANE (...), .GOMP_SIMD_LAST_LANE (...)    0

   Every access to a per-lane variable then has a fixed address, and
   arrays/memory.cc makes a scalar of it again.  */

#include "loops/extract/idioms/idioms.h"
#include "loops/query/statements.h"

namespace peepx::loops::modelling
{

namespace
{

class simd_lanes : public source_idiom
{
public:
  using source_idiom::source_idiom;
  std::optional<evolution> value_of (tree name) override;
};

std::optional<evolution>
simd_lanes::value_of (tree name)
{
  const gimple *stmt = SSA_NAME_DEF_STMT (name);
  if (!is_simd_marker (stmt))
    return std::nullopt;
  return evolution{ gimple_call_internal_p (stmt, IFN_GOMP_SIMD_VF), true };
}

} // namespace

std::unique_ptr<idiom>
make_simd_lanes (const idiom_environment &around)
{
  return std::make_unique<simd_lanes> (around);
}

} // namespace peepx::loops::modelling
