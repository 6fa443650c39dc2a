#include "loops/generate/commit/commit.h"

#include "loops/generate/commit/callbacks.h"
#include "loops/generate/commit/counters.h"
#include "loops/generate/commit/frame-sizes.h"
#include "loops/generate/commit/late-check.h"
#include "loops/generate/function/declaration.h"
#include "loops/generate/memory/limits.h"
#include "support/options.h"

namespace peepx::loops
{
namespace
{

using frame_map = std::map<tree, frame_size>;

std::vector<tree>
functions_of (const version &one)
{
  std::vector<tree> all = { one.function };
  all.insert (all.end (), one.thread_functions.begin (),
              one.thread_functions.end ());
  return all;
}

std::vector<tree>
functions_of (const std::vector<new_code> &nests)
{
  std::vector<tree> all;
  for (const new_code &nest : nests)
    for (const version &one : nest.versions)
      for (tree function : functions_of (one))
        all.push_back (function);
  return all;
}

/* Leaves the call of ONE unreachable, and its check with it.  */
void
bypass (const version &one)
{
  gimple_cond_make_true (one.first_test);
  update_stmt (one.first_test);
}

/* Takes out each version that IS_TOO_LARGE, and returns whether any was.  */
bool
withdraw (std::vector<new_code> &nests,
          const std::function<bool (const version &)> &is_too_large)
{
  bool found = false;
  for (new_code &nest : nests)
    {
      std::vector<version> kept;
      for (version &one : nest.versions)
        if (is_too_large (one))
          {
            found = true;
            bypass (one);
            /* They are not in the unit, so only the call refers to them.  */
            for (tree function : functions_of (one))
              cgraph_node::get (function)->remove ();
          }
        else
          kept.push_back (std::move (one));
      nest.versions = std::move (kept);
    }
  return found;
}

/* The stack that a call of ONE takes.  The calling thread is one of a team.  */
HOST_WIDE_INT
stack_of (const version &one, const frame_map &frames)
{
  HOST_WIDE_INT deepest = 0;
  for (tree function : one.thread_functions)
    deepest = std::max (deepest, frames.at (function).total);
  return frames.at (one.function).total + deepest;
}

/* Whether ONE keeps to the allowance, and draws no warning that the current
   function does not draw with the frame PLAIN.  */
bool
fits (const version &one, const frame_map &frames, const frame_size &plain)
{
  const frame_size &caller = frames.at (cfun->decl);
  const HOST_WIDE_INT callee = stack_of (one, frames);
  const HOST_WIDE_INT extra = caller.total + callee - plain.total;
  if (dump_file)
    fprintf (dump_file, "%s takes %ld bytes of stack, %ld more than before\n",
             get_name (one.function), long (callee), long (extra));
  /* Where plain GCC warns already, there is nothing to keep.  */
  auto stays_under
      = [] (HOST_WIDE_INT limit, HOST_WIDE_INT before, HOST_WIDE_INT after) {
          return before > limit || after <= limit;
        };
  return extra <= stack_allowance ()
         && stays_under (warn_stack_usage, plain.usage, caller.usage + callee)
         && stays_under (
             warn_frame_larger_than_size, plain.locals,
             std::max (caller.locals, frames.at (one.function).locals));
}

/* Withdraws versions until the others fit.  Returns the stack that the deepest
   of their calls takes, or nothing in a copy of the compiler.  */
std::optional<HOST_WIDE_INT>
fit_to_stack (std::vector<new_code> &nests)
{
  using outcome = measurement::outcome;
  /* With every check bypassed, the function is as it was without the pass.  */
  const measurement plain = measure_frames ({}, [&] {
    for (const new_code &nest : nests)
      std::for_each (nest.versions.begin (), nest.versions.end (), bypass);
  });
  if (plain.status == outcome::in_copy)
    return std::nullopt;

  /* The caller's frame changes with each version that goes, so it alone is
     measured again.  What cannot be measured is not known to be safe.  */
  frame_map frames;
  for (bool has_changed = true; has_changed && !functions_of (nests).empty ();)
    {
      const measurement ours = measure_frames (
          frames.empty () ? functions_of (nests) : std::vector<tree> (), [] {});
      if (ours.status == outcome::in_copy)
        return std::nullopt;
      for (const auto &[function, size] : ours.frames)
        frames[function] = size;
      has_changed = withdraw (nests, [&] (const version &one) {
        return plain.status == outcome::failed || ours.status == outcome::failed
               || !fits (one, frames, plain.frames.at (cfun->decl));
      });
    }
  HOST_WIDE_INT deepest = 0;
  for (const new_code &nest : nests)
    for (const version &one : nest.versions)
      deepest = std::max (deepest, stack_of (one, frames));
  return deepest;
}

/* The stack that ONE may take, if its caller's growth is not measured.  That
   computes and passes the arguments, and saves registers round the call.  */
HOST_WIDE_INT
room_for (const version &one)
{
  return stack_allowance () - 256
         - 16 * list_length (DECL_ARGUMENTS (one.function));
}

/* Whether ONE can be left to the late check.  That sees one frame alone, and
   comes too late to withdraw a function that is likely to be too large.  */
bool
is_likely_to_fit (const version &one)
{
  return one.thread_functions.empty () && one.operand_bytes <= room_for (one);
}

/* Whether every version of NESTS is likely to have room, or is found to.  */
bool
leave_room (const std::vector<new_code> &nests)
{
  new_code large;
  for (const new_code &nest : nests)
    std::remove_copy_if (nest.versions.begin (), nest.versions.end (),
                         std::back_inserter (large.versions), is_likely_to_fit);
  if (large.versions.empty ())
    return true;
  const measurement ours
      = measure_callees (functions_of (std::vector{ large }));
  return ours.status == measurement::outcome::done
         && std::all_of (large.versions.begin (), large.versions.end (),
                         [&] (const version &one) {
                           return stack_of (one, ours.frames) <= room_for (one);
                         });
}

/* Measuring compiles everything twice, so it is skipped where nobody asks for
   the figures and there is room to spare.  Sanitizers and unrolling upset the
   guess at the caller.  */
bool
must_measure (const std::vector<new_code> &nests)
{
  return !is_hosted () || !can_check_late ()
         || warn_frame_larger_than_size < HOST_WIDE_INT_MAX || flag_sanitize
         || flag_unroll_loops || !leave_room (nests);
}

void
check_frames_late (const std::vector<new_code> &nests)
{
  for (const new_code &nest : nests)
    for (const version &one : nest.versions)
      check_frame_late (one, room_for (one));
  update_ssa (TODO_update_ssa_only_virtuals);
}

} // namespace

bool
commit (std::vector<new_code> &nests)
{
  std::optional<HOST_WIDE_INT> bytes = 0;
  if (must_measure (nests))
    bytes = fit_to_stack (nests);
  else
    check_frames_late (nests);
  if (!bytes)
    return false;
  std::vector<tree> functions = functions_of (nests);
  for (new_code &nest : nests)
    if (options ().count && !nest.versions.empty ())
      if (tree counter = count_outcomes (nest))
        functions.push_back (counter);
  std::for_each (functions.begin (), functions.end (), add_function);
  if (!functions.empty ())
    note_generated_callees (functions, *bytes);
  return true;
}

} // namespace peepx::loops
