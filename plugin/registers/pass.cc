/* The stages of the pass `registers'.  registers.rules says where each runs. */

#include "support/pass.h"

#include "registers/frame/align.h"
#include "registers/frame/drop.h"
#include "registers/frame/epilogue.h"
#include "registers/frame/library-saves.h"
#include "registers/frame/survey.h"
#include "registers/order/sink.h"
#include "registers/rtl/reassign.h"

namespace peepx
{
namespace
{

/* Of the function that is being allocated.  */
std::optional<registers::frame_survey> surveyed_frame;

void
before_allocation ()
{
  registers::drop_unused_frame ();
  registers::sink_computations ();
  surveyed_frame = registers::survey_frame ();
}

void
after_allocation ()
{
  if (const auto survey = std::exchange (surveyed_frame, std::nullopt))
    registers::reassign_registers (&*survey);
}

void
after_prologue ()
{
  registers::reassign_registers (nullptr);
  registers::fold_frame_into_pops ();
}

template <void (*run) ()>
opt_pass *
make_registers_stage (gcc::context *context, opt_pass_type type,
                      const char *name)
{
  return make_function_pass (context, pass_id::registers, type, name,
                             [] (function *) { return run (), 0u; });
}

} // namespace

opt_pass *
make_registers_align_pass (gcc::context *context)
{
  return make_registers_stage<registers::align_small_locals> (
      context, GIMPLE_PASS, "peepx-registers-align");
}

opt_pass *
make_registers_promote_pass (gcc::context *context)
{
  return make_registers_stage<registers::promote_frame> (
      context, RTL_PASS, "peepx-registers-promote");
}

opt_pass *
make_registers_prepare_pass (gcc::context *context)
{
  return make_registers_stage<before_allocation> (context, RTL_PASS,
                                                  "peepx-registers-prepare");
}

opt_pass *
make_registers_early_pass (gcc::context *context)
{
  return make_registers_stage<after_allocation> (context, RTL_PASS,
                                                 "peepx-registers-early");
}

opt_pass *
make_registers_late_pass (gcc::context *context)
{
  registers::guard_library_saves ();
  return make_registers_stage<after_prologue> (context, RTL_PASS,
                                               "peepx-registers-late");
}

} // namespace peepx
