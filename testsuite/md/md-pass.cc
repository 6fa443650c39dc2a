// GCC's peephole2 pass once more, just before GCC's own, with only the patterns
// under test.  build-plugin takes the pass from GCC's source.

// clang-format off
#include "gcc-plugin.h"
#include "backend.h"
#include "target.h"
#include "rtl.h"
#include "tree.h"
#include "cfghooks.h"
#include "df.h"
#include "memmodel.h"
#include "tm_p.h"
#include "insn-config.h"
#include "regs.h"
#include "emit-rtl.h"
#include "recog.h"
#include "cfgrtl.h"
#include "cfgcleanup.h"
#include "tree-pass.h"
#include "function-abi.h"
#include "context.h"
#include "tm-constrs.h"
// clang-format on

// GCC's build works this out from the longest pattern.
#undef MAX_INSNS_PER_PEEP2
#define MAX_INSNS_PER_PEEP2 17

#include "patterns.inc"

int plugin_is_GPL_compatible;

namespace
{

const pass_data peephole_data
    = { RTL_PASS, "peephole2", OPTGROUP_NONE, TV_NONE, 0, 0,
        0,        0,           TODO_df_finish };

class peephole_pass : public rtl_opt_pass
{
public:
  peephole_pass () : rtl_opt_pass (peephole_data, g) {}

  bool gate (function *) override { return optimize > 0 && flag_peephole2; }

  unsigned execute (function *) override
  {
    peephole2_optimize ();
    return 0;
  }
};

} // namespace

int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *)
{
  register_pass_info place
      = { new peephole_pass, "peephole2", 1, PASS_POS_INSERT_BEFORE };
  register_callback (plugin->base_name, PLUGIN_PASS_MANAGER_SETUP, nullptr,
                     &place);
  return 0;
}
