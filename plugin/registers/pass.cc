/* The stages of the pass `registers'.  */

#include "support/pass.h"

#include "registers/frame/survey.h"
#include "registers/rtl/reassign.h"

namespace peepx
{
namespace
{

/* Of the function that is being allocated.  */
std::optional<registers::frame_survey> survey;

unsigned
before_allocation (function *)
{
  survey = registers::survey_frame ();
  return 0;
}

unsigned
after_allocation (function *)
{
  if (const auto found = std::exchange (survey, std::nullopt))
    if (!getenv ("NO_EARLY"))
    registers::reassign_registers (&*found);
  return 0;
}

unsigned
after_prologue (function *)
{
  if (!getenv ("NO_LATE"))
  registers::reassign_registers (nullptr);
  return 0;
}

} // namespace

opt_pass *
make_registers_frame_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::registers, RTL_PASS,
                             "peepx-registers-frame", before_allocation);
}

opt_pass *
make_registers_early_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::registers, RTL_PASS,
                             "peepx-registers-early", after_allocation);
}

opt_pass *
make_registers_late_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::registers, RTL_PASS,
                             "peepx-registers-late", after_prologue);
}

} // namespace peepx
