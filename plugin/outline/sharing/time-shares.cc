#include "outline/sharing/time-shares.h"

#include <profile.h>
#include <sreal.h>

#include "support/options.h"

namespace peepx::sharing
{
namespace
{

const tuning slowdown{ "outline-slowdown-percent", 4, 0, 1000,
                       "at -Os, how many more instructions a loop or a "
                       "function may execute for the sake of shared code" };

/* The instructions of a callee that is not known, and the most that a known one
   or an inner loop counts for: it may itself be slowed by as much.  */
constexpr double usual_callee = 20, longest_callee = 60;

/* How many times as much a function that only directs work may slow down.  */
constexpr double leniency = 6;

/* Of the functions seen so far, by DECL_UID.  GCC compiles callees first.  */
std::unordered_map<unsigned, double> function_times;

double
time_of_callee (tree callee)
{
  const auto known = callee ? function_times.find (DECL_UID (callee))
                            : function_times.end ();
  return known == function_times.end () ? usual_callee : known->second;
}

struct work
{
  double time = 0;
  unsigned calls = 0;

  void add_call (tree callee, unsigned arguments)
  {
    time += 1 + arguments + time_of_callee (callee);
    calls++;
  }
};

work
work_of (basic_block block)
{
  work found;
  if (block->flags & BB_RTL)
    {
      rtx_insn *insn;
      FOR_BB_INSNS (block, insn)
        if (CALL_P (insn))
          found.add_call (get_call_fndecl (insn), 0);
        else
          found.time += active_insn_p (insn);
      return found;
    }
  for (auto at = gsi_start_nondebug_after_labels_bb (block); !gsi_end_p (at);
       gsi_next_nondebug (&at))
    if (const auto *call = dyn_cast<const gcall *> (gsi_stmt (at));
        call && !gimple_call_internal_p (call)
        && !is_inexpensive_builtin (gimple_call_fndecl (call)))
      found.add_call (gimple_call_fndecl (call), gimple_call_num_args (call));
    else
      found.time += !gimple_clobber_p (gsi_stmt (at));
  return found;
}

class loop *
loop_of (basic_block block)
{
  return current_loops ? block->loop_father : nullptr;
}

unsigned
number_of (const class loop *nest)
{
  return nest ? nest->num : 0;
}

/* How often BLOCK runs in one turn of NEST.  Without an estimate, always.  */
double
frequency_in (basic_block block, const class loop *nest)
{
  const profile_count turns = number_of (nest) && nest->header
                                  ? nest->header->count
                                  : ENTRY_BLOCK_PTR_FOR_FN (cfun)->count;
  if (!block->count.initialized_p () || !turns.nonzero_p ())
    return 1;
  return block->count.to_sreal_scale (turns).to_double ();
}

/* The instructions in one turn of each loop, by its number.  */
std::map<unsigned, double>
times_of_turns ()
{
  std::map<unsigned, double> times;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    {
      class loop *nest = loop_of (block);
      times[number_of (nest)]
          += frequency_in (block, nest) * work_of (block).time;
      if (number_of (nest) && nest->header == block)
        times[number_of (loop_outer (nest))]
            += std::min (1.0, frequency_in (block, loop_outer (nest)))
               * usual_callee;
    }
  return times;
}

/* Whether a loop of the unit leads to NODE, through up to DEPTH calls.  */
bool
is_called_from_loop (const cgraph_node *node, unsigned depth)
{
  constexpr unsigned most_callers = 8;
  unsigned seen = 0;
  for (const cgraph_edge *call = node->callers; call; call = call->next_caller)
    {
      const_basic_block block
          = call->call_stmt ? gimple_bb (call->call_stmt) : nullptr;
      if (++seen > most_callers || (block && bb_loop_depth (block) > 0)
          || (depth > 1 && is_called_from_loop (call->caller, depth - 1)))
        return true;
    }
  return false;
}

/* Code that mostly calls other code, and that no known loop runs, seldom takes
   much of a program's time.  */
bool
only_directs_work ()
{
  double calls = 0;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    if (number_of (loop_of (block)) == 0)
      calls += frequency_in (block, nullptr) * work_of (block).calls;
  return calls >= 1.5
         && !is_called_from_loop (cgraph_node::get (cfun->decl), 3);
}

/* Whether time in BLOCK is known not to matter.  */
bool
is_seldom_run (basic_block block)
{
  const profile_count count = block->count.ipa ();
  if (profile_info && count.initialized_p ())
    return !maybe_hot_count_p (cfun, count);
  const node_frequency runs = cgraph_node::get (cfun->decl)->frequency;
  return runs == NODE_FREQUENCY_UNLIKELY_EXECUTED
         || (runs == NODE_FREQUENCY_EXECUTED_ONCE
             && number_of (loop_of (block)) == 0);
}

} // namespace

block_shares
time_shares ()
{
  if (optimize_size > 1 || options ().stress)
    return {};
  const bool finds_loops = current_ir_type () != IR_GIMPLE && !current_loops;
  if (finds_loops)
    loop_optimizer_init (AVOID_CFG_MODIFICATIONS);
  std::map<unsigned, double> times = times_of_turns ();
  function_times[DECL_UID (cfun->decl)] = std::min (times[0], longest_callee);
  if (only_directs_work ())
    times[0] *= leniency;
  block_shares shares;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    if (const class loop *nest = loop_of (block); !is_seldom_run (block))
      {
        const double share = frequency_in (block, nest)
                             / std::max (times[number_of (nest)], 1.0);
        shares[block]
            = { number_of (nest), uint32_t (1e6 * std::min (share, 1.0)) };
      }
  if (finds_loops)
    {
      loop_optimizer_finalize ();
      free_dominance_info (CDI_DOMINATORS);
    }
  return shares;
}

uint32_t
time_allowed ()
{
  return slowdown.get () * 10000;
}

} // namespace peepx::sharing
