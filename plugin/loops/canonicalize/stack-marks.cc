/* The scope of a variable-length array saves the stack pointer and restores it.
   Where the length has turned out to be a constant, nothing moves it any more:

     for (...)                              for (...)
       {                                      {
         p = __builtin_stack_save ();           float sums[4];
         float sums[4];                         ...
         ...                                  }
         __builtin_stack_restore (p);
       }

   GCC deletes such calls too, but only after this pass.  */

#include "loops/canonicalize/rewrites.h"
#include "loops/query/loop-tree.h"

namespace peepx::loops
{
namespace
{

/* The calls of __builtin_stack_save in LOOP itself; none if it or a loop inside
   it moves the stack pointer.  */
std::vector<gimple *>
needless_saves (loop_p loop)
{
  std::vector<gimple *> saves;
  for (basic_block bb : blocks_of (loop))
    for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
      if (auto *call = dyn_cast<gcall *> (gsi_stmt (gsi)))
        {
          if (gimple_call_flags (call) & ECF_MAY_BE_ALLOCA)
            return {};
          if (bb->loop_father == loop && gimple_call_lhs (call)
              && gimple_call_builtin_p (call, BUILT_IN_STACK_SAVE))
            saves.push_back (call);
        }
  return saves;
}

/* The calls that restore what SAVE gives; none if anything else uses that, or
   if one lies outside the loop.  */
std::vector<gimple *>
restores_of (gimple *save)
{
  std::vector<gimple *> restores;
  imm_use_iterator uses;
  use_operand_p use = nullptr;
  if (TREE_CODE (gimple_call_lhs (save)) != SSA_NAME)
    return {};
  FOR_EACH_IMM_USE_FAST (use, uses, gimple_call_lhs (save))
    if (gimple *user = USE_STMT (use); !is_gimple_debug (user))
      {
        if (!gimple_call_builtin_p (user, BUILT_IN_STACK_RESTORE)
            || !flow_bb_inside_loop_p (gimple_bb (save)->loop_father,
                                       gimple_bb (user)))
          return {};
        restores.push_back (user);
      }
  return restores;
}

} // namespace

void
drop_stack_marks (rewrite_log &log)
{
  for (loop_p loop : loops_list (cfun, 0))
    if (is_in_nest (loop))
      for (gimple *save : needless_saves (loop))
        if (const std::vector<gimple *> restores = restores_of (save);
            !restores.empty () && log.claim (gimple_location (save)))
          {
            std::for_each (restores.begin (), restores.end (),
                           delete_statement);
            delete_statement (save);
          }
}

} // namespace peepx::loops
