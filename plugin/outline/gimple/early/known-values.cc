#include "support/gcc.h"

#include "outline/gimple/early/known-values.h"
#include "outline/gimple/legality/statements.h"
#include "support/new-function.h"

namespace peepx::outline
{
namespace
{

/* Visits each argument of CALL that CALLEE uses, and its name there.  */
template <typename Visitor>
void
for_each_argument (gimple *call, cgraph_node *callee, Visitor visit)
{
  function *fn = DECL_STRUCT_FUNCTION (callee->decl);
  tree formal = DECL_ARGUMENTS (callee->decl);
  for (unsigned i = 0; formal && i < gimple_call_num_args (call);
       i++, formal = DECL_CHAIN (formal))
    if (tree received = ssa_default_def (fn, formal))
      visit (gimple_call_arg (call, i), received);
}

tree
callee_of (gimple *stmt)
{
  return is_gimple_call (stmt) ? gimple_call_fndecl (stmt) : NULL_TREE;
}

/* The function that STMT calls, if it could be inlined.  */
cgraph_node *
inlinable_callee (gimple *stmt)
{
  cgraph_node *node
      = callee_of (stmt) ? cgraph_node::get (callee_of (stmt)) : nullptr;
  if (node)
    node = node->ultimate_alias_target ();
  return node && has_ssa_body (node) && !DECL_UNINLINABLE (node->decl)
             ? node
             : nullptr;
}

/* Before the first optimizer, a constant is returned through a name.  */
bool
is_constant (tree operand)
{
  if (TREE_CODE (operand) == SSA_NAME
      && gimple_assign_single_p (SSA_NAME_DEF_STMT (operand)))
    operand = gimple_assign_rhs1 (SSA_NAME_DEF_STMT (operand));
  return is_gimple_min_invariant (operand);
}

bool
is_constant_check (gimple *stmt)
{
  tree callee = callee_of (stmt);
  return callee
         && (fndecl_built_in_p (callee, BUILT_IN_CONSTANT_P)
             || fndecl_built_in_p (callee, BUILT_IN_OBJECT_SIZE)
             || fndecl_built_in_p (callee, BUILT_IN_DYNAMIC_OBJECT_SIZE)
             || lookup_attribute ("error", DECL_ATTRIBUTES (callee))
             || lookup_attribute ("warning", DECL_ATTRIBUTES (callee)));
}

} // namespace
/* Spreads from the sources along uses, into callees and out to callers, until
   nothing is added.  */

known_values::known_values ()
{
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (has_ssa_body (node))
      for_each_statement (DECL_STRUCT_FUNCTION (node->decl),
                          [&] (gimple *stmt) { find_source (stmt, node); });

  std::unordered_set<cgraph_node *> affected;
  while (!m_pending.empty ())
    {
      const auto [name, owner] = m_pending.back ();
      m_pending.pop_back ();
      affected.insert (owner);
      imm_use_iterator uses;
      use_operand_p use;
      FOR_EACH_IMM_USE_FAST (use, uses, name)
        follow (name, USE_STMT (use), owner);
    }
  for (cgraph_node *each : affected)
    keep_guarded_calls (each);
}

/* Whether GCC may come to know that VARIABLE keeps its initial value.  */
bool
known_values::is_never_written (tree variable)
{
  if (!VAR_P (variable) || !is_global_var (variable)
      || (TREE_PUBLIC (variable) && !flag_lto && !flag_whole_program))
    return false;
  const auto [known, is_new] = m_never_written.try_emplace (variable, true);
  ipa_ref *ref;
  if (varpool_node *node = varpool_node::get (variable); node && is_new)
    for (unsigned i = 0; known->second && node->iterate_referring (i, ref); i++)
      known->second = ref->use == IPA_REF_LOAD || TREE_READONLY (variable);
  return known->second;
}

/* Worked out once for each callee, since it may have thousands of calls.  */
const known_values::callee_facts &
known_values::facts_of (cgraph_node *callee)
{
  const auto [known, is_new] = m_callees.try_emplace (callee);
  callee_facts &facts = known->second;
  if (is_new)
    for_each_statement (
        DECL_STRUCT_FUNCTION (callee->decl), [&] (gimple *stmt) {
          facts.only_computes &= !gimple_vuse (stmt) || is_a<greturn *> (stmt);
          if (auto *leave = dyn_cast<greturn *> (stmt))
            if (tree result = gimple_return_retval (leave))
              facts.returns_constant |= is_constant (result);
          facts.checks_constants |= is_constant_check (stmt);
        });
  return facts;
}

/* Notes a value that STMT yields and that GCC may come to know: one that it
   loads from a variable which is never written, or gets from a callee that
   inlining will fold.  */
void
known_values::find_source (gimple *stmt, cgraph_node *owner)
{
  if (gimple_assign_load_p (stmt))
    {
      if (!gimple_has_volatile_ops (stmt)
          && ZERO_SSA_OPERANDS (stmt, SSA_OP_USE)
          && is_never_written (get_base_address (gimple_assign_rhs1 (stmt))))
        add_name (gimple_assign_lhs (stmt), owner);
    }
  else if (gimple_call_builtin_p (stmt, BUILT_IN_NORMAL))
    keep_guards_of_builtin (as_a<gcall *> (stmt));
  else if (cgraph_node *callee = inlinable_callee (stmt))
    {
      for_each_argument (stmt, callee, [&] (tree actual, tree received) {
        if (TREE_CODE (actual) == ADDR_EXPR
            && auto_var_p (get_base_address (TREE_OPERAND (actual, 0))))
          keep_constant_stores (received);
      });
      unsigned constants = 0;
      for (unsigned i = 0; i < gimple_call_num_args (stmt); i++)
        constants += is_gimple_min_invariant (gimple_call_arg (stmt, i));
      const callee_facts &facts = facts_of (callee);
      if (facts.checks_constants && constants > 0)
        m_staying.insert (stmt);
      if (facts.returns_constant
          || (facts.only_computes && constants == gimple_call_num_args (stmt)))
        add_name (gimple_call_lhs (stmt), owner);
    }
}

/* GCC warns of a size or a number that may be too large for a library function,
   and of a pointer used after realloc, unless it sees the test that rules this
   out.  */
void
known_values::keep_guards_of_builtin (gcall *call)
{
  if (gimple_call_builtin_p (call, BUILT_IN_REALLOC) && gimple_call_lhs (call))
    keep_tests_of (gimple_call_lhs (call));
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (tree actual = gimple_call_arg (call, i);
        INTEGRAL_TYPE_P (TREE_TYPE (actual)) && gimple_vdef (call))
      keep_tests_of (actual);
}

/* Keeps the conditions on OPERAND and on what it is converted or offset from.
 */
void
known_values::keep_tests_of (tree operand)
{
  while (TREE_CODE (operand) == SSA_NAME && m_guarded.insert (operand).second)
    {
      imm_use_iterator uses;
      use_operand_p use;
      FOR_EACH_IMM_USE_FAST (use, uses, operand)
        if (is_a<gcond *> (USE_STMT (use)))
          m_staying.insert (USE_STMT (use));
      gimple *definition = SSA_NAME_DEF_STMT (operand);
      if (!is_gimple_assign (definition) || gimple_vuse (definition))
        return;
      operand = gimple_assign_rhs1 (definition);
    }
}

/* POINTER leads to a caller's variable, and inlining would reveal to the caller
   what is stored there.  */
void
known_values::keep_constant_stores (tree pointer)
{
  if (!m_pointers_to_locals.insert (pointer).second)
    return;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, pointer)
    if (gimple *user = USE_STMT (use);
        gimple_assign_single_p (user) && gimple_store_p (user)
        && is_constant (gimple_assign_rhs1 (user)))
      m_staying.insert (user);
}

void
known_values::add_name (tree name, cgraph_node *owner)
{
  if (!name || TREE_CODE (name) != SSA_NAME || !m_names.insert (name).second)
    return;
  m_staying.insert (SSA_NAME_DEF_STMT (name));
  m_pending.emplace_back (name, owner);
}

/* Passes what may be known of NAME on through USER.  */
void
known_values::follow (tree name, gimple *user, cgraph_node *owner)
{
  if (auto *phi = dyn_cast<gphi *> (user))
    add_name (gimple_phi_result (phi), owner);
  else if (is_gimple_assign (user) && !gimple_vuse (user))
    add_name (gimple_assign_lhs (user), owner);
  else if (is_a<gcond *> (user) || is_a<gswitch *> (user))
    m_staying.insert (user);
  else if (is_a<greturn *> (user))
    {
      for (cgraph_edge *call = owner->callers; call; call = call->next_caller)
        if (call->call_stmt && has_ssa_body (call->caller))
          add_name (gimple_call_lhs (call->call_stmt), call->caller);
    }
  else if (gimple_call_builtin_p (user, BUILT_IN_EXPECT)
           || gimple_call_builtin_p (user, BUILT_IN_EXPECT_WITH_PROBABILITY))
    add_name (gimple_call_lhs (user), owner);
  else if (cgraph_node *callee = inlinable_callee (user))
    {
      m_staying.insert (user);
      for_each_argument (user, callee, [&] (tree actual, tree received) {
        if (actual == name)
          add_name (received, callee);
      });
    }
}

/* Keeps the calls that control reaches only through conditions that stay.  */
void
known_values::keep_guarded_calls (cgraph_node *node)
{
  const function_scope scope (node->decl);
  std::vector<bool> is_open (last_basic_block_for_fn (cfun));
  std::vector<basic_block> pending = { ENTRY_BLOCK_PTR_FOR_FN (cfun) };
  while (!pending.empty ())
    {
      basic_block block = pending.back ();
      pending.pop_back ();
      gimple *last = gsi_stmt (gsi_last_nondebug_bb (block));
      const bool guards = last && is_ctrl_stmt (last) && must_stay (last);
      for (edge arc : block->succs)
        if (!is_open[arc->dest->index]
            && !(guards && single_pred_p (arc->dest)))
          {
            is_open[arc->dest->index] = true;
            pending.push_back (arc->dest);
          }
    }
  for_each_statement (DECL_STRUCT_FUNCTION (node->decl), [&] (gimple *stmt) {
    if (is_gimple_call (stmt) && !is_open[gimple_bb (stmt)->index])
      m_staying.insert (stmt);
  });
}

} // namespace peepx::outline
