/* The pass `constants' shortens the ways in which code names a number, an
   address or a place in its function.  */

#include "constants/branches/branches.h"
#include "constants/targets/target.h"
#include "constants/values/values.h"
#include "support/pass.h"

#include <dce.h>

namespace peepx::constants
{
namespace
{

/* A naked function has no code of GCC's to speak of.  */
bool
is_for_size (function *fn)
{
  return optimize_function_for_size_p (fn) && traits ().is_known
         && !lookup_attribute ("naked", DECL_ATTRIBUTES (fn->decl));
}

/* Other targets put much of an address into the access itself.  */
unsigned
share_bases (function *fn)
{
  if (!is_for_size (fn) || !traits ().has_literal_pools)
    return 0;
  if (share_address_bases (fn))
    delete_trivially_dead_insns (get_insns (), max_reg_num ());
  return 0;
}

/* A call of setjmp returns again with other values in the registers.  */
unsigned
shorten_values (function *fn)
{
  if (!is_for_size (fn) || fn->calls_setjmp)
    return 0;
  df_analyze ();
  if (reuse_held_values (fn))
    {
      df_note_add_problem ();
      run_fast_dce ();
      df_analyze ();
    }
  add_helper_registers (fn);
  return TODO_df_finish;
}

unsigned
shorten_jumps (function *fn)
{
  /* GCC cannot reorder a function again once it has split off a cold part.  */
  if (!is_for_size (fn) || !flag_reorder_blocks || crtl->has_bb_partition)
    return 0;
  lift_short_blocks (fn);
  place_blocks (fn);
  relay_far_jumps (fn);
  df_analyze ();
  return TODO_df_finish;
}

unsigned
shorten_tables (function *fn)
{
  if (is_for_size (fn) && traits ().has_wide_tables && !crtl->has_bb_partition)
    narrow_jump_tables (fn);
  return 0;
}

} // namespace
} // namespace peepx::constants

namespace peepx
{

/* constants.rules says where these go among GCC's passes.  */

opt_pass *
make_constants_bases_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::constants, RTL_PASS,
                             "peepx-constants-bases", constants::share_bases);
}

opt_pass *
make_constants_values_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::constants, RTL_PASS,
                             "peepx-constants-values",
                             constants::shorten_values);
}

opt_pass *
make_constants_tables_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::constants, RTL_PASS,
                             "peepx-constants-tables",
                             constants::shorten_tables);
}

opt_pass *
make_constants_jumps_pass (gcc::context *context)
{
  return make_function_pass (context, pass_id::constants, RTL_PASS,
                             "peepx-constants-jumps", constants::shorten_jumps);
}

} // namespace peepx
