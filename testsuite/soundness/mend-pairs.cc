// GCC's reader of __RTL functions takes every register for a single one, so
// that nothing sees the second word of a pair.  This plugin counts them anew.

#include <gcc-plugin.h>
#include <backend.h>
#include <rtl.h>
#include <df.h>
#include <memmodel.h>
#include <emit-rtl.h>
#include <regs.h>
#include <rtl-iter.h>
#include <tree-pass.h>

int plugin_is_GPL_compatible;

static void
count_registers (rtx_insn *insn)
{
  subrtx_var_iterator::array_type array;
  FOR_EACH_SUBRTX_VAR (at, array, PATTERN (insn), NONCONST)
    if (rtx x = *at;
        REG_P (x)
        && REG_NREGS (x) != hard_regno_nregs (REGNO (x), GET_MODE (x)))
      {
        set_mode_and_regno (x, GET_MODE (x), REGNO (x));
        df_insn_rescan (insn);
      }
}

int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *)
{
  const auto before_pass = [] (void *, void *) {
    if (cfun && (cfun->curr_properties & PROP_rtl) && reload_completed)
      for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
        if (INSN_P (insn))
          count_registers (insn);
  };
  register_callback (plugin->base_name, PLUGIN_PASS_EXECUTION, before_pass,
                     nullptr);
  return 0;
}
