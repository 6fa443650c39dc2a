#include "support/gcc.h"

#include "outline/gimple/legality/calls.h"
#include "outline/gimple/legality/statements.h"
#include "outline/gimple/legality/tail-chains.h"
#include "outline/gimple/targets/costs.h"
#include "outline/sharing/names.h"

namespace peepx::outline
{
namespace
{

constexpr char inner_calls_attribute[] = "peepx inner calls";

/* Whether STMT at most hands a result on.  */
bool
may_follow_sibling_call (gimple *stmt)
{
  return !is_real (stmt) || is_a<greturn *> (stmt)
         || gimple_assign_copy_p (stmt) || gimple_assign_cast_p (stmt);
}

/* Whether CALL may give FN its result.  */
bool
may_give_result (gcall *call, function *fn)
{
  return gimple_call_lhs (call)
         || VOID_TYPE_P (TREE_TYPE (DECL_RESULT (fn->decl)));
}

bool
makes_inner_calls (tree body)
{
  return lookup_attribute (inner_calls_attribute, DECL_ATTRIBUTES (body));
}

/* Whether CALL goes to a body that needs the frame of the current function to
   stay.  */
bool
calls_framed_body (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  return callee && keeps_frame_pointer () && makes_inner_calls (callee);
}

/* The calls that GCC has marked as sibling calls in FN.  That is the last word:
   the front end marks a coroutine's hand-over whatever follows it.  */
std::vector<gcall *>
marked_calls (function *fn)
{
  std::vector<gcall *> found;
  for_each_statement (fn, [&] (gimple *stmt) {
    if (auto *call = dyn_cast<gcall *> (stmt);
        call && gimple_call_tail_p (call))
      found.push_back (call);
  });
  return found;
}

/* The calls after which FN only returns.  */
std::vector<gcall *>
calls_before_return (function *fn)
{
  std::vector<gcall *> found;
  std::vector<basic_block> waiting = { EXIT_BLOCK_PTR_FOR_FN (fn) };
  while (!waiting.empty ())
    {
      basic_block later = waiting.back ();
      waiting.pop_back ();
      for (edge arc : later->preds)
        {
          if (!single_succ_p (arc->src))
            continue;
          auto at = gsi_last_bb (arc->src);
          while (!gsi_end_p (at) && may_follow_sibling_call (gsi_stmt (at)))
            gsi_prev (&at);
          if (gsi_end_p (at))
            waiting.push_back (arc->src);
          else if (auto *call = dyn_cast<gcall *> (gsi_stmt (at));
                   call && may_give_result (call, fn))
            found.push_back (call);
        }
    }
  return found;
}

/* The calls of FN that are, or may yet become, sibling calls.  */
std::vector<gcall *>
final_calls (function *fn, const function_test &is_optimized)
{
  std::vector<gcall *> found = marked_calls (fn);
  /* The marks are made by one of the last optimizers.  */
  if (!is_optimized (fn->decl))
    for (gcall *call : calls_before_return (fn))
      found.push_back (call);
  return found;
}

/* Whether a chain can enter the current function, which is optimized, again. */
bool
may_be_jumped_to (const function_test &is_optimized)
{
  cgraph_node *node = cgraph_node::get (cfun->decl);
  if (!node->only_called_directly_p () || node->has_aliases_p ())
    return true;
  for (cgraph_edge *call = node->callers; call; call = call->next_caller)
    if (!call->call_stmt || gimple_call_tail_p (call->call_stmt)
        || !is_optimized (call->caller->decl))
      return true;
  return false;
}

/* Whether the function type TYPE has a calling convention of its own.  A jump
   between two conventions is often impossible.  */
bool
has_own_convention (tree type)
{
  for (tree each = TYPE_ATTRIBUTES (type); each; each = TREE_CHAIN (each))
    if (sets_convention (type, each))
      return true;
  return false;
}

/* Whether the current function keeps a variable in memory.  GCC has to assume
   that a body uses it, and so would not jump there.  */
bool
has_variable_in_memory ()
{
  unsigned i;
  tree variable;
  FOR_EACH_LOCAL_DECL (cfun, i, variable)
    if (auto_var_p (variable) && !is_gimple_reg (variable))
      return true;
  for (variable = DECL_ARGUMENTS (cfun->decl); variable;
       variable = DECL_CHAIN (variable))
    if (!is_gimple_reg (variable))
      return true;
  return cfun->calls_alloca;
}

/* Whether CALL surely passes nothing on the stack.  Only its own function may
   have room for that.  */
bool
has_register_arguments (gcall *call)
{
  unsigned registers = 0;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    registers += most_registers_for (TREE_TYPE (gimple_call_arg (call, i)));
  return registers <= current_target_costs ().argument_registers;
}

/* Whether nothing but the return follows CALL.  */
bool
precedes_return (gcall *call)
{
  gimple_stmt_iterator at = gsi_for_stmt (call);
  gsi_next (&at);
  for (int blocks = n_basic_blocks_for_fn (cfun); blocks > 0; blocks--)
    {
      for (; !gsi_end_p (at); gsi_next (&at))
        if (!may_follow_sibling_call (gsi_stmt (at)))
          return false;
      if (!single_succ_p (gsi_bb (at)))
        return false;
      basic_block next = single_succ (gsi_bb (at));
      if (next == EXIT_BLOCK_PTR_FOR_FN (cfun))
        return true;
      at = gsi_start_bb (next);
    }
  return false;
}

} // namespace

/* A function that nothing jumps to can only begin a chain.  If its sibling call
   became a real one, that would cost one frame, and not one for each turn.  */
std::unordered_map<gimple *, call_position>
tail_chains::final_calls_here ()
{
  constexpr unsigned max_depth = 32;
  std::unordered_map<gimple *, call_position> positions;
  if (!flag_optimize_sibling_calls)
    return positions;
  const bool may_recur
      = !cfun->after_inlining || may_be_jumped_to (m_is_optimized);
  for (gcall *call : final_calls (cfun, m_is_optimized))
    if (!calls_framed_body (call))
      positions[call] = may_recur && !ends_chain (call, max_depth)
                            ? call_position::chained
                            : call_position::final;
  return positions;
}

/* Whether every chain of sibling calls that begins with CALL comes to an end
   within DEPTH calls.  */
bool
tail_chains::ends_chain (gcall *call, unsigned depth)
{
  tree callee = gimple_call_fndecl (call);
  if (gimple_call_internal_p (call) || (callee && fndecl_built_in_p (callee)))
    return true;
  if (!callee || depth == 0)
    return false;
  /* Code that we cannot see may jump back to us, unless it is a library's.  */
  cgraph_node *node = cgraph_node::get (callee);
  availability seen = AVAIL_NOT_AVAILABLE;
  if (node)
    node = node->function_symbol (&seen);
  if (!node || !has_ssa_body (node)
      || (seen <= AVAIL_INTERPOSABLE && DECL_WEAK (callee)))
    return (gimple_call_flags (call) & ECF_LEAF)
           || DECL_IN_SYSTEM_HEADER (callee);
  /* A cycle meets the entry before it is settled.  */
  if (auto [known, is_new] = m_ends.emplace (node->decl, false); !is_new)
    return known->second;
  const std::vector<gcall *> next
      = final_calls (node->get_fun (), m_is_optimized);
  const bool ends = std::all_of (next.begin (), next.end (), [&] (gcall *each) {
    return ends_chain (each, depth - 1);
  });
  return m_ends[node->decl] = ends;
}

unsigned
most_registers_for (tree type)
{
  const unsigned words = CEIL (int_size_in_bytes (type), UNITS_PER_WORD);
  /* A pair may have to begin at an even register.  */
  return words + (words > 1);
}

bool
stays_jump_in_body (gcall *call)
{
  return has_register_arguments (call) && precedes_return (call)
         && !has_own_convention (gimple_call_fntype (call))
         && !has_own_convention (TREE_TYPE (cfun->decl))
         && !has_variable_in_memory ();
}

bool
keeps_frame_pointer ()
{
  /* AArch64 sets it to 2 where it wants frame records.  */
  return flag_omit_frame_pointer != 1;
}

void
mark_inner_calls (tree body)
{
  DECL_ATTRIBUTES (body) = tree_cons (get_identifier (inner_calls_attribute),
                                      NULL_TREE, DECL_ATTRIBUTES (body));
}

bool
was_leaf_before_outlining ()
{
  bool shares_code = sharing::is_gimple_body (cfun->decl);
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
      {
        auto *call = dyn_cast<gcall *> (gsi_stmt (at));
        if (!call || gimple_call_internal_p (call))
          continue;
        tree callee = gimple_call_fndecl (call);
        const bool is_body = callee && sharing::is_gimple_body (callee);
        if (is_body ? makes_inner_calls (callee)
                    : !gimple_call_tail_p (call)
                          && !is_inexpensive_builtin (callee))
          return false;
        shares_code |= is_body;
      }
  return shares_code;
}

void
keep_callers_on_stack ()
{
  if (keeps_frame_pointer ())
    for (gcall *call : marked_calls (cfun))
      if (calls_framed_body (call))
        gimple_call_set_tail (call, false);
}

} // namespace peepx::outline
