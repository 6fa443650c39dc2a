#include "support/gcc.h"

#include "outline/gimple/addressing.h"
#include "outline/gimple/expansion.h"
#include "outline/gimple/linkage.h"
#include "outline/gimple/table-output.h"
#include "outline/gimple/tail-chains.h"
#include "support/pass.h"

namespace peepx::outline
{
namespace
{

/* What is kept from the expansion of a function until its code is out.  */
struct pending_output
{
  std::vector<tree> tables;
};

void
before_pass (void *event, void *pending)
{
  const auto *pass = static_cast<opt_pass *> (event);
  if (pass->type != RTL_PASS || strcmp (pass->name, "expand") != 0)
    return;
  static_cast<pending_output *> (pending)->tables = claim_tables ();
  keep_callers_on_stack ();
  /* GCC gives no landing pad to a function that is only called directly.  */
  if (is_body (cfun->decl) && current_addressing ().veneers_need_landing_pad)
    cgraph_node::get (cfun->decl)->address_taken = true;
}

void
after_function (void *, void *pending)
{
  write_tables (
      std::exchange (static_cast<pending_output *> (pending)->tables, {}));
}

} // namespace

void
register_expansion_callbacks ()
{
  /* GCC keeps its callbacks, and so their data, until it exits.  */
  auto *pending = new pending_output;
  register_callback (plugin_name, PLUGIN_PASS_EXECUTION, before_pass, pending);
  register_callback (plugin_name, PLUGIN_ALL_PASSES_END, after_function,
                     pending);
}

} // namespace peepx::outline
