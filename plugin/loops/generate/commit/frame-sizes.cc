#include "loops/generate/commit/frame-sizes.h"

#include "loops/generate/commit/callbacks.h"
#include "loops/generate/function/declaration.h"
#include "support/compiler-copy.h"
#include "support/pass.h"

namespace peepx::loops
{
namespace
{

/* What goes through the pipe.  A declaration that is older than the fork has
   the same address in both processes.  */
struct frame_record
{
  tree function;
  frame_size size;
};

/* What the callbacks of the copy know.  */
struct trial
{
  int pipe;
  const opt_pass *loop_pass;
  tree caller;
  std::vector<tree> generated;
  bool has_measured_caller = false;
};

/* Runs before each pass of the copy.  */
void
report_frame (void *pass, void *data)
{
  trial &state = *static_cast<trial *> (data);
  if (!is_named (pass, "final") || !cfun->su)
    return;
  const std::optional<frame_size> frame = current_frame ();
  const frame_record record{ cfun->decl, frame.value_or (frame_size ()) };
  if (!frame || write (state.pipe, &record, sizeof record) != sizeof record)
    _exit (EXIT_FAILURE);
  state.has_measured_caller |= cfun->decl == state.caller;
}

[[noreturn]] void
compile_and_exit (const std::vector<tree> &generated)
{
  /* Too little may be left of the caller for it to become current again.  */
  set_cfun (nullptr);
  current_function_decl = NULL_TREE;
  for (tree function : generated)
    cgraph_node::get (function)->expand ();
  _exit (EXIT_SUCCESS);
}

/* Runs after each function.  GCC would get to the generated ones only at the
   end of the unit, so they are compiled here, straight after their caller.  */
void
finish_trial (void *, void *data)
{
  trial &state = *static_cast<trial *> (data);
  if (!std::exchange (state.has_measured_caller, false))
    return;
  compile_and_exit (state.generated);
}

/* Other functions may come before the caller is done.  They start no trial.  */
void
skip_loop_pass (void *runs, void *data)
{
  if (current_pass == static_cast<trial *> (data)->loop_pass)
    *static_cast<bool *> (runs) = false;
}

void
become_trial (int pipe, const std::vector<tree> &generated)
{
  inhibits_warnings () = true;
  ask_for_frame_size ();
  for (tree function : generated)
    add_function (function);
  /* It lives until the process ends.  */
  auto *state = new trial{ pipe, current_pass, cfun->decl, generated };
  register_callback (plugin_name, PLUGIN_PASS_EXECUTION, report_frame, state);
  register_callback (plugin_name, PLUGIN_ALL_PASSES_END, finish_trial, state);
  register_callback (plugin_name, PLUGIN_OVERRIDE_GATE, skip_loop_pass, state);
}

/* Forks, and has the copy run PREPARE.  It is to report on WANTED.  */
measurement
run_trial (const std::vector<tree> &generated, const std::vector<tree> &wanted,
           const std::function<void ()> &prepare)
{
  measurement result;
  int ends[2];
  if (pipe (ends) != 0)
    return result;
  const pid_t copy = fork_compiler ();
  if (copy == 0)
    {
      become_trial (ends[1], generated);
      prepare ();
      result.status = measurement::outcome::in_copy;
      return result;
    }
  /* The records alone tell whether the copy got to the end.  */
  close (ends[1]);
  for (frame_record record;
       read (ends[0], &record, sizeof record) == sizeof record;)
    result.frames[record.function] = record.size;
  close (ends[0]);
  if (copy > 0)
    waitpid (copy, nullptr, 0);
  auto is_known
      = [&] (tree function) { return result.frames.count (function); };
  if (std::all_of (wanted.begin (), wanted.end (), is_known))
    result.status = measurement::outcome::done;
  return result;
}

} // namespace

/* Back ends work out a frame's size only if asked, as by -fstack-usage.  */
void
ask_for_frame_size ()
{
  flag_stack_usage_info = true;
  if (!cfun->su)
    {
      cfun->su = ggc_cleared_alloc<stack_usage> ();
      cfun->su->static_stack_size = -1;
    }
}

std::optional<frame_size>
current_frame ()
{
  if (current_function_static_stack_size < 0)
    return std::nullopt;
  frame_size size{};
  size.locals = estimated_poly_value (get_frame_size ());
  size.usage = current_function_static_stack_size
               + estimated_poly_value (current_function_pushed_stack_size);
  if (current_function_allocates_dynamic_stack_space)
    size.usage += current_function_dynamic_stack_size;
  size.total = size.usage;
  /* GCC's figure leaves out the red zone, and the gap that aligning the stack
     pointer can open.  */
#ifdef RED_ZONE_SIZE
  size.total += cfun->machine->frame.red_zone_size;
#endif
  if (crtl->stack_realign_needed && !crtl->need_drap)
    size.total += crtl->stack_alignment_needed / BITS_PER_UNIT;
  return size;
}

measurement
measure_frames (const std::vector<tree> &generated,
                const std::function<void ()> &prepare)
{
  std::vector<tree> wanted = generated;
  wanted.push_back (cfun->decl);
  return run_trial (generated, wanted, prepare);
}

measurement
measure_callees (const std::vector<tree> &generated)
{
  return run_trial (generated, generated,
                    [&] { compile_and_exit (generated); });
}

} // namespace peepx::loops
