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

/* GCC has no event for the start of expansion, only one for every pass.  */
void
before_pass (void *event, void *tables)
{
  const auto *pass = static_cast<opt_pass *> (event);
  if (pass->type != RTL_PASS || strcmp (pass->name, "expand") != 0)
    return;
  static_cast<table_writer *> (tables)->claim ();
  keep_callers_on_stack ();
  /* GCC gives no landing pad to a function that is only called directly.  */
  if (sharing::is_gimple_body (cfun->decl)
      && current_addressing ().veneers_need_landing_pad)
    cgraph_node::get (cfun->decl)->address_taken = true;
}

void
after_function (void *, void *tables)
{
  static_cast<table_writer *> (tables)->write ();
}

} // namespace

void
register_expansion_callbacks ()
{
  /* GCC keeps its callbacks, and so their data, until it exits.  */
  auto *tables = new table_writer;
  register_callback (plugin_name, PLUGIN_PASS_EXECUTION, before_pass, tables);
  register_callback (plugin_name, PLUGIN_ALL_PASSES_END, after_function,
                     tables);
}

} // namespace peepx::outline
