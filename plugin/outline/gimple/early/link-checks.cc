#include "support/gcc.h"

#include "outline/gimple/early/link-checks.h"
#include "outline/gimple/early/needed-symbols.h"

namespace peepx::outline
{
namespace
{

/* Whether any call of DECL that remains is reported.  */
bool
is_diagnosed (tree decl)
{
  return lookup_attribute ("error", DECL_ATTRIBUTES (decl))
         || lookup_attribute ("warning", DECL_ATTRIBUTES (decl));
}

/* What a system header declares, or a class, or the compiler itself, is taken
   to exist.  */
bool
may_exist_nowhere (const symtab_node *symbol)
{
  tree decl = symbol->decl;
  return !symbol->definition && !DECL_WEAK (decl) && !DECL_ARTIFICIAL (decl)
         && !DECL_IN_SYSTEM_HEADER (decl) && !DECL_IS_UNDECLARED_BUILTIN (decl)
         && !(TREE_CODE (decl) == FUNCTION_DECL && fndecl_built_in_p (decl))
         && TREE_CODE (TREE_TYPE (decl)) != METHOD_TYPE;
}

/* Whether SYMBOL is called as the classic checks are, which test the optimizers
   to their limits: with no arguments and for no result.  */
bool
looks_like_check (symtab_node *symbol)
{
  auto *callee = dyn_cast<cgraph_node *> (symbol);
  gcall *call
      = callee && callee->callers ? callee->callers->call_stmt : nullptr;
  return call && gimple_call_num_args (call) == 0 && !gimple_call_lhs (call);
}

} // namespace

/* Every undefined symbol is in doubt at first.  The users of those that stay so
   are the functions in which a call may have to vanish.  */
function_set
may_decide_link_checks (phase when)
{
  function_set found;
  symbol_doubts doubts;
  symtab_node *symbol;
  FOR_EACH_SYMBOL (symbol)
  if (is_diagnosed (symbol->decl))
    found.merge (users_of (symbol));
  else if (may_exist_nowhere (symbol) && !users_of (symbol).empty ())
    doubts[symbol->decl] = when == phase::early && looks_like_check (symbol)
                               ? proof::unconditional_use
                               : proof::undecidable_path;
  remove_needed_symbols (doubts, when);
  for (const auto &[decl, wanted] : doubts)
    found.merge (users_of (symtab_node::get (decl)));
  add_joined_functions (found);
  return found;
}

} // namespace peepx::outline
