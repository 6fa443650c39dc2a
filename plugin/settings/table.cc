#include "settings/table.h"

#include "peepx-config.h"

namespace peepx::settings
{
namespace
{

enum instruction_sets
{
  none = 0,
  thumb1 = 1,
  thumb2 = 2,
  riscv = 4,
  x86 = 8,
  aarch64 = 16,
  all = 31
};

enum class pace
{
  same,
  /* More instructions are executed, so it is for -Oz alone.  */
  slower,
  /* It stands in for such a row at -Os.  */
  milder
};

struct row
{
  const char *flag;
  pace speed;
  unsigned default_for = none;
  /* Whether the optimizers may then learn less about values.  */
  bool weakens = false;
};

/* No flag here changes what a program means, or the ABI.  The search tries them
   in this order, so those that save most come first.

   Tail calls are not among them, since a program may need those to bound its
   stack.  No trial checks a default, so none may lead to a call of the library.
 */
constexpr row rows[] = {
  { "-fira-algorithm=priority", pace::same },
  { "-fno-expensive-optimizations", pace::same },
  { "-fno-tree-dominator-opts", pace::slower },
  { "-fno-if-conversion", pace::same },
  { "-fno-tree-coalesce-vars", pace::same },
  { "-fno-tree-ter", pace::same },
  { "-fno-ivopts", pace::slower },
  { "-fno-thread-jumps", pace::slower },
  { "-fno-cse-follow-jumps", pace::same },
  { "-fno-tree-forwprop", pace::same },
  { "-fno-reorder-blocks", pace::same },
  { "-fno-tree-reassoc", pace::same },
  { "-fno-tree-vrp", pace::same },
  { "-fschedule-insns", pace::same },
  { "-fno-caller-saves", pace::slower, riscv | x86 },
  { "-fno-move-loop-invariants", pace::slower, all },
  { "-fno-if-conversion2", pace::same },
  { "-fno-gcse", pace::same },
  { "-fno-tree-sink", pace::same },
  { "-fira-region=all", pace::same },
  { "-fno-tree-loop-im", pace::slower },
  { "-fno-code-hoisting", pace::same },
  { "-fno-tree-ch", pace::slower },
  { "-fno-rerun-cse-after-loop", pace::same },
  { "-fno-forward-propagate", pace::same },
  { "-fno-ssa-phiopt", pace::same },
  { "--param=gcse-unrestricted-cost=0", pace::same },
  { "-flive-range-shrinkage", pace::same },
  { "-fno-crossjumping", pace::same },
  { "-fno-cprop-registers", pace::same },
  { "--param=max-jump-thread-duplication-stmts=3", pace::slower, all, true },
  { "--param=max-jump-thread-duplication-stmts=7", pace::milder, all, true },
  { "--param=case-values-threshold=12", pace::slower, riscv | x86 },
  { "-fno-tree-tail-merge", pace::same, all },
  { "-fno-schedule-insns2", pace::same, thumb2 },
  { "-fno-shrink-wrap", pace::slower, x86 | aarch64 },
  { "-fno-tree-scev-cprop", pace::slower },
  { "--param=max-completely-peel-times=2", pace::slower },
};
static_assert (std::size (rows) <= row_set ().size ());

unsigned
current_instruction_set ()
{
#ifdef TARGET_THUMB1
  return TARGET_THUMB1 ? thumb1 : TARGET_THUMB2 ? thumb2 : none;
#else
  const std::string_view back_end = PEEPX_BACKEND;
  return back_end == "riscv"     ? riscv
         : back_end == "i386"    ? x86
         : back_end == "aarch64" ? aarch64
                                 : none;
#endif
}

} // namespace

size_t
row_count ()
{
  return std::size (rows);
}

const char *
flag_of (size_t row)
{
  return rows[row].flag;
}

std::string
flags_of (row_set chosen)
{
  std::string text;
  for (size_t i = 0; i < row_count (); i++)
    if (chosen[i])
      text += (text.empty () ? "" : " ") + std::string (rows[i].flag);
  return text;
}

row_set
allowed_rows ()
{
  row_set allowed;
  for (size_t i = 0; i < row_count (); i++)
    allowed[i]
        = rows[i].speed != (optimize_size > 1 ? pace::milder : pace::slower);
  return allowed;
}

row_set
default_rows ()
{
  row_set on;
  for (size_t i = 0; i < row_count (); i++)
    on[i] = rows[i].default_for & current_instruction_set ();
  return on & allowed_rows ();
}

row_set
weakening_rows ()
{
  row_set weak;
  for (size_t i = 0; i < row_count (); i++)
    weak[i] = rows[i].weakens;
  return weak;
}

} // namespace peepx::settings
