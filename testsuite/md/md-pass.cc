// GCC's peephole2 pass once more, just before GCC's own, with only the patterns
// under test.  build-plugin takes the pass from GCC's source.
//
// Combine cannot be copied so, since it needs numbers for the insns that it
// makes.  A small pass in its stead merges chains of insns and splits them.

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

// The source of the only set of REG, if USER is its only use and could as well
// compute it.
rtx
mergeable_source (rtx reg, rtx_insn *user)
{
  if (!REG_P (reg) || HARD_REGISTER_P (reg)
      || DF_REG_DEF_COUNT (REGNO (reg)) != 1
      || DF_REG_USE_COUNT (REGNO (reg)) != 1)
    return NULL_RTX;
  for (rtx_insn *insn = user; (insn = prev_nonnote_nondebug_insn_bb (insn));)
    if (rtx set = single_set (insn); set && SET_DEST (set) == reg)
      return OBJECT_P (SET_SRC (set)) || side_effects_p (SET_SRC (set))
                     || modified_between_p (SET_SRC (set), insn, user)
                 ? NULL_RTX
                 : SET_SRC (set);
  return NULL_RTX;
}

rtx
merged (rtx x, rtx_insn *user, int depth)
{
  if (rtx source = depth > 0 ? mergeable_source (x, user) : NULL_RTX)
    return merged (source, user, depth - 1);
  if (!UNARY_P (x) && !BINARY_P (x))
    return x;
  x = shallow_copy_rtx (x);
  for (int i = 0; i < GET_RTX_LENGTH (GET_CODE (x)); i++)
    XEXP (x, i) = merged (XEXP (x, i), user, depth);
  if (COMMUTATIVE_P (x)
      && swap_commutative_operands_p (XEXP (x, 0), XEXP (x, 1)))
    std::swap (XEXP (x, 0), XEXP (x, 1));
  return x;
}

// SET is tried as it is, with a register to spare, and with the flags.
rtx_insn *
split_merged (rtx set, rtx_insn *insn)
{
  if (rtx_insn *result = split_insns (set, insn))
    return result;
  rtx both = gen_rtx_PARALLEL (
      VOIDmode,
      gen_rtvec (
          2, set,
          gen_rtx_CLOBBER (VOIDmode, gen_reg_rtx (GET_MODE (SET_DEST (set))))));
  if (rtx_insn *result = split_insns (both, insn))
    return result;
  if (GET_CODE (PATTERN (insn)) != PARALLEL)
    return nullptr;
  XVECEXP (both, 0, 1) = XVECEXP (PATTERN (insn), 0, 1);
  return split_insns (both, insn);
}

const pass_data merge_data
    = { RTL_PASS, "merge", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, TODO_df_finish };

class merge_pass : public rtl_opt_pass
{
public:
  merge_pass () : rtl_opt_pass (merge_data, g) {}

  bool gate (function *) override { return optimize > 0; }

  unsigned execute (function *) override
  {
    for (rtx_insn *insn = get_insns (), *next; insn; insn = next)
      {
        next = NEXT_INSN (insn);
        rtx set = NONJUMP_INSN_P (insn) ? single_set (insn) : NULL_RTX;
        for (int depth = 1;
             set && GET_MODE (SET_DEST (set)) != BLKmode && depth <= 3; depth++)
          if (rtx_insn *result
              = split_merged (gen_rtx_SET (SET_DEST (set),
                                           merged (SET_SRC (set), insn, depth)),
                              insn))
            {
              unshare_all_rtl_in_chain (result);
              emit_insn_before (result, insn);
              delete_insn (insn);
              break;
            }
      }
    return 0;
  }
};

} // namespace

int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *)
{
  register_pass_info places[]
      = { { new merge_pass, "combine", 1, PASS_POS_INSERT_BEFORE },
          { new peephole_pass, "peephole2", 1, PASS_POS_INSERT_BEFORE } };
  for (register_pass_info &place : places)
    register_callback (plugin->base_name, PLUGIN_PASS_MANAGER_SETUP, nullptr,
                       &place);
  return 0;
}
