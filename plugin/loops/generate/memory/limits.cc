#include "loops/generate/memory/limits.h"

#include "loops/generate/memory/pool.h"
#include "support/environment.h"
#include "support/options.h"

/* Its header is not one that a plugin can include.  */
bool can_compare_and_swap_p (machine_mode, bool);

namespace peepx::loops
{
namespace
{

const tuning stack_bytes{
  "loops-stack-bytes", 0, 0, 1 << 20,
  "if not 0, stack for a nest's packed operands and expanded scalars"
};

/* The part of a slot that is left for the sums of a tile.  */
constexpr unsigned staging_bytes = 4096;

/* Kernels are built without floating point, and their .bss is real memory.
   AArch64's tiny code model reaches only 1 MiB.  */
bool
can_afford_pool ()
{
#ifdef TARGET_OUTLINE_ATOMICS
  if (aarch64_cmodel == AARCH64_CMODEL_TINY
      || aarch64_cmodel == AARCH64_CMODEL_TINY_PIC)
    return false;
#endif
  return is_hosted () && have_insn_for (PLUS, SFmode);
}

} // namespace

/* Only x86 defines TARGET_PREFER_AVX128.  */
bool
is_hosted ()
{
#ifdef TARGET_PREFER_AVX128
  if (ix86_cmodel == CM_KERNEL)
    return false;
#endif
  return !is_firmware ();
}

bool
buffers_are_pooled ()
{
  return stack_bytes.get () == 0 && can_afford_pool ()
         && can_compare_and_swap_p (SImode, false)
         && builtin_decl_explicit_p (BUILT_IN_ATOMIC_EXCHANGE_4);
}

unsigned
buffer_bytes ()
{
  if (buffers_are_pooled ())
    return slot_bytes () - staging_bytes;
  /* Stays well under the limits that the user has asked to be warned of.  */
  constexpr HOST_WIDE_INT spills = 2048;
  const HOST_WIDE_INT limit
      = std::min<HOST_WIDE_INT> (warn_frame_larger_than_size, warn_stack_usage);
  return std::clamp<HOST_WIDE_INT> (limit - spills, 0, stack_bytes.get ());
}

HOST_WIDE_INT
stack_allowance ()
{
  /* Whoever grants buffers grants the spills and tiles that go with them.  */
  const long buffers = stack_bytes.get ();
  return (is_hosted () ? 2048 : 256) + buffers + std::min (buffers, 4096L);
}

} // namespace peepx::loops
