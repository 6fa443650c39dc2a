#include "support/gcc.h"

#include "outline/gimple/targets/addressing.h"
#include "outline/gimple/expansion.h"
#include "outline/gimple/rewrite/table-output.h"
#include "outline/gimple/legality/tail-chains.h"
#include "support/pass.h"

namespace peepx::outline
{
namespace
{

/* What lasts from the expansion of a function to its end.  */
struct function_state
{
  table_writer tables;
  /* Bits that target_flags is to get back.  */
  int suspended_flags = 0;
};

/* GCC has no event for the start of expansion, only one for every pass.  */
void
before_pass (void *event, void *data)
{
  const auto *pass = static_cast<opt_pass *> (event);
  if (pass->type != RTL_PASS || strcmp (pass->name, "expand") != 0)
    return;
  auto &state = *static_cast<function_state *> (data);
  state.tables.claim ();
  /* A leaf in RAM must not come to call libgcc, in flash, for its frame.  */
  if (const int flag = current_addressing ().saves_by_library;
      flag && was_leaf_before_outlining ())
    {
      state.suspended_flags = flag;
      target_flags &= ~flag;
    }
  keep_callers_on_stack ();
  /* GCC gives no landing pad to a function that is only called directly.  */
  if (sharing::is_gimple_body (cfun->decl)
      && current_addressing ().veneers_need_landing_pad)
    cgraph_node::get (cfun->decl)->address_taken = true;
}

void
after_function (void *, void *data)
{
  auto &state = *static_cast<function_state *> (data);
  target_flags |= std::exchange (state.suspended_flags, 0);
  state.tables.write ();
}

} // namespace

void
register_expansion_callbacks ()
{
  /* GCC keeps its callbacks, and so their data, until it exits.  */
  auto *state = new function_state;
  register_callback (plugin_name, PLUGIN_PASS_EXECUTION, before_pass, state);
  register_callback (plugin_name, PLUGIN_ALL_PASSES_END, after_function, state);
}

} // namespace peepx::outline
