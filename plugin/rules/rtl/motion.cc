#include "rules/rtl/motion.h"

#include "support/options.h"

namespace peepx::rules
{

static const tuning max_gap{
  "rules-max-gap", 6, 0, 64,
  "unrelated instructions that may lie between the first two of a match"
};

// Whether nothing may move past S, nor S past anything.  Beyond the obvious,
// that is any insn that moves the stack or frame pointer: an access that
// crossed it might touch stack that an interrupt is free to overwrite.
static bool
is_barrier (const step &s)
{
  const_rtx pattern = PATTERN (s.insn);
  return !NONJUMP_INSN_P (s.insn) || recog_memoized (s.insn) < 0
         || RTX_FRAME_RELATED_P (s.insn)
         || TEST_HARD_REG_BIT (s.writes, STACK_POINTER_REGNUM)
         || (frame_pointer_needed
             && TEST_HARD_REG_BIT (s.writes, HARD_FRAME_POINTER_REGNUM))
         || GET_CODE (pattern) == TRAP_IF || volatile_refs_p (pattern)
         || insn_could_throw_p (s.insn);
}

// Whether A and B do the same in either order.
static bool
commute (const step &a, const step &b)
{
  return !hard_reg_set_intersect_p (a.writes, b.reads | b.writes)
         && !hard_reg_set_intersect_p (a.reads, b.writes)
         && !may_store_into (a.insn, PATTERN (b.insn))
         && !may_store_into (b.insn, PATTERN (a.insn));
}

std::vector<partner>
partners_of (const std::vector<step> &steps, std::size_t first)
{
  std::vector<partner> found;
  const step &a = steps[first];
  // The flags and vector registers are left out.  So many insns touch the flags
  // that they would make partners of all.
  const HARD_REG_SET involved
      = (a.reads | a.writes) & reg_class_contents[GENERAL_REGS];
  const std::size_t end
      = std::min<std::size_t> (steps.size (), first + max_gap.get () + 2);

  // The insns before CHECKED are known not to be barriers.
  std::size_t checked = first;
  for (std::size_t second = first + 2; second < end; second++)
    {
      const step &b = steps[second];
      if (!hard_reg_set_intersect_p (involved, b.reads))
        continue;
      for (; checked < second; checked++)
        if (is_barrier (steps[checked]))
          return found;
      const auto passes_the_gap = [&] (const step &mover) {
        return std::all_of (&steps[first + 1], &b, [&] (const step &other) {
          return commute (mover, other);
        });
      };
      if (passes_the_gap (a))
        found.push_back ({ second, motion::first_sinks });
      else if (passes_the_gap (b) && !is_barrier (b))
        found.push_back ({ second, motion::second_rises });
    }
  return found;
}

} // namespace peepx::rules
