/* What each of the plugin's GCC passes has in common.  */

#pragma once

#include "support/gate.h"

namespace peepx
{

/* The name under which callbacks are registered.  */
inline constexpr char plugin_name[] = "peepx";

/* Describes a GCC pass.  NAME, such as "peepx-loops", names its dump.  */
pass_data describe_pass (opt_pass_type type, const char *name,
                         unsigned properties_required);

/* While it lives, -ftime-report charges PASS.  */
class pass_timer
{
public:
  explicit pass_timer (pass_id pass);
  pass_timer (const pass_timer &) = delete;
  ~pass_timer ();
};

/* Makes a GCC pass that calls RUN, under a timer, on each function for which
   PASS is enabled.  RUN returns TODO flags.  TYPE is GIMPLE_PASS, for SSA
   form, or RTL_PASS.  */
opt_pass *make_function_pass (gcc::context *, pass_id pass, opt_pass_type type,
                              const char *name, unsigned (*run) (function *));

/* Puts the stages of the policy rules into GCC's pipeline.  */
void register_stages ();

} // namespace peepx
