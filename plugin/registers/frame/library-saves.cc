#include "support/gcc.h"

#include "registers/frame/library-saves.h"
#include "support/gate.h"

namespace peepx::registers
{

#ifdef MASK_SAVE_RESTORE

namespace
{

/* GCC's hook takes no argument that could carry this.  */
void (*reorganize_by_target) ();

bool
body_names_stack_pointer ()
{
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (NONJUMP_INSN_P (insn) && !prologue_epilogue_contains (insn)
        && reg_mentioned_p (stack_pointer_rtx, PATTERN (insn)))
      return true;
  return false;
}

void
reorganize_with_guard ()
{
  const auto flags = target_flags;
  if (pass_enabled (pass_id::registers, current_function_decl)
      && body_names_stack_pointer ())
    target_flags &= ~MASK_SAVE_RESTORE;
  reorganize_by_target ();
  target_flags = flags;
}

} // namespace

void
guard_library_saves ()
{
  reorganize_by_target
      = std::exchange (targetm.machine_dependent_reorg, reorganize_with_guard);
}

#else

void
guard_library_saves ()
{
}

#endif

} // namespace peepx::registers
