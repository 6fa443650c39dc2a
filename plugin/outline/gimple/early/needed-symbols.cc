/* A value is "unknown" if it comes from outside the unit: from a caller, a
   callee or memory.  A block is "reached" if unknown values can steer control
   to it.  Both spread forwards in one sweep, callers first.  Whatever the sweep
   misses only leaves a symbol in doubt.  */

#include "support/gcc.h"

#include <gimple-range.h>
#include <ipa-utils.h>

#include "outline/gimple/early/inlining.h"
#include "outline/gimple/early/needed-symbols.h"
#include "support/new-function.h"

namespace peepx::outline
{
namespace
{

/* How many stores a load looks back over, and how many conditions.  */
constexpr unsigned max_stores = 100, max_conditions = 8;

/* What reached calls pass to a function.  */
struct inputs
{
  std::set<unsigned> unknown_arguments;
  bool is_memory_unknown = false;
};

using reached_functions = std::unordered_map<cgraph_node *, inputs>;

/* Whether GCC knows nothing of what CALL does.  */
bool
is_opaque_call (gimple *call)
{
  if (!is_gimple_call (call) || gimple_call_internal_p (call)
      || !gimple_vdef (call))
    return false;
  tree callee = gimple_call_fndecl (call);
  if (!callee)
    return false;
  const cgraph_node *node = cgraph_node::get (callee);
  return lookup_attribute ("noipa", DECL_ATTRIBUTES (callee))
         || (!fndecl_built_in_p (callee) && !(node && node->definition));
}

/* Whether code that GCC cannot see might write OBJECT.  */
bool
may_change_unseen (tree object)
{
  if (!DECL_P (object))
    return TREE_CODE (object) == MEM_REF;
  if (!is_global_var (object) || TREE_READONLY (object))
    return false;
  if (TREE_PUBLIC (object) && !flag_whole_program)
    return true;
  ipa_ref *ref;
  if (varpool_node *node = varpool_node::get (object))
    for (unsigned i = 0; node->iterate_referring (i, ref); i++)
      if (ref->use != IPA_REF_LOAD)
        return true;
  return false;
}

/* What OPERAND was loaded from, conversions aside; or null.  */
tree
source_in_memory (tree operand)
{
  while (TREE_CODE (operand) == SSA_NAME)
    {
      gimple *definition = SSA_NAME_DEF_STMT (operand);
      if (gimple_assign_load_p (definition))
        return gimple_assign_rhs1 (definition);
      if (!gimple_assign_cast_p (definition))
        break;
      operand = gimple_assign_rhs1 (definition);
    }
  return NULL_TREE;
}

/* Whether a condition on the way to LOAD says more of what it reads than that
   it differs from some number.  */
bool
was_tested (gimple *load)
{
  basic_block block = gimple_bb (load);
  for (unsigned i = 0; i < max_conditions && single_pred_p (block); i++)
    {
      edge arc = single_pred_edge (block);
      block = arc->src;
      auto *cond = safe_dyn_cast<gcond *> (gsi_stmt (gsi_last_bb (block)));
      tree tested
          = cond ? source_in_memory (gimple_cond_lhs (cond)) : NULL_TREE;
      if (tested && operand_equal_p (tested, gimple_assign_rhs1 (load), 0)
          && gimple_cond_code (cond)
                 != (arc->flags & EDGE_TRUE_VALUE ? NE_EXPR : EQ_EXPR))
        return true;
    }
  return false;
}

/* Whether inlining could tell a callee something of the range of NAME.  */
bool
may_be_bounded (tree name)
{
  gimple *definition = SSA_NAME_DEF_STMT (name);
  if (!SSA_NAME_IS_DEFAULT_DEF (name) && !gimple_vuse (definition))
    return true;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, name)
    if (is_a<gcond *> (USE_STMT (use)) || is_a<gswitch *> (USE_STMT (use)))
      return true;
  return false;
}

/* Whether OPERAND is more than a value from outside, conversions aside.  */
bool
is_computed (tree operand)
{
  return TREE_CODE (operand) == SSA_NAME && !source_in_memory (operand)
         && is_gimple_assign (SSA_NAME_DEF_STMT (operand))
         && !gimple_assign_cast_p (SSA_NAME_DEF_STMT (operand));
}

/* Whether STMT gives each of its results for some values of unknown operands,
   in a way that ranges can follow.  GCC knows much of a product, say, that a
   range does not tell: that it is even.  */
bool
keeps_freedom (gimple *stmt)
{
  const tree_code code = gimple_assign_rhs_code (stmt);
  tree result = gimple_assign_lhs (stmt);
  if (TREE_CODE (TREE_TYPE (result)) == BOOLEAN_TYPE)
    return true;
  if (code == BIT_AND_EXPR || code == BIT_IOR_EXPR)
    {
      /* A test of flags, or of two values against zero.  */
      gimple *user;
      use_operand_p use;
      return single_imm_use (result, &use, &user) && is_a<gcond *> (user)
             && integer_zerop (gimple_cond_rhs (user))
             && !is_computed (gimple_assign_rhs1 (stmt))
             && (code == BIT_AND_EXPR
                 || TREE_CODE (gimple_assign_rhs2 (stmt)) == SSA_NAME)
             && !is_computed (gimple_assign_rhs2 (stmt));
    }
  return gimple_assign_single_p (stmt) || CONVERT_EXPR_CODE_P (code)
         || ((code == PLUS_EXPR || code == POINTER_PLUS_EXPR)
             && CONSTANT_CLASS_P (gimple_assign_rhs2 (stmt)));
}

/* Sweeps the current function.  */
class sweep
{
public:
  sweep (symbol_doubts &doubts, reached_functions &functions, cgraph_node *node,
         phase when);
  sweep (const sweep &) = delete;
  ~sweep ();

  void run ();

private:
  bool is_unknown (tree operand) const
  {
    return TREE_CODE (operand) == SSA_NAME
           && m_unknown[SSA_NAME_VERSION (operand)];
  }
  bool is_reached (edge arc) const { return m_reached_edges.count (arc); }
  bool enters (basic_block block);
  bool merges_unknown (gphi *phi) const;
  bool reads_unknown (gimple *reader, tree reference) const;
  bool yields_unknown (gimple *stmt) const;
  bool can_take (edge arc);
  void pass_inputs (gcall *call);
  void note_uses (gimple *stmt, bool is_unconditional);

  symbol_doubts &m_doubts;
  reached_functions &m_functions;
  const bool m_is_root, m_is_memory_unknown;
  /* By SSA version, and by block index.  */
  std::vector<bool> m_unknown, m_reached;
  std::unordered_set<edge> m_reached_edges;
  gimple_ranger *m_ranges = nullptr;
};

sweep::sweep (symbol_doubts &doubts, reached_functions &functions,
              cgraph_node *node, phase when)
    : m_doubts (doubts), m_functions (functions),
      m_is_root (is_always_emitted (node)),
      m_is_memory_unknown (m_is_root || functions[node].is_memory_unknown),
      m_unknown (num_ssa_names), m_reached (last_basic_block_for_fn (cfun))
{
  unsigned index = 0;
  for (tree formal = DECL_ARGUMENTS (node->decl); formal;
       formal = DECL_CHAIN (formal), index++)
    if (tree name = ssa_default_def (cfun, formal))
      m_unknown[SSA_NAME_VERSION (name)]
          = m_is_root || functions[node].unknown_arguments.count (index);
  calculate_dominance_info (CDI_DOMINATORS);
  calculate_dominance_info (CDI_POST_DOMINATORS);
  /* Later, the early optimizers have acted on all that ranges tell.  */
  if (when == phase::unoptimized)
    m_ranges = enable_ranger (cfun);
}

sweep::~sweep ()
{
  if (m_ranges)
    disable_ranger (cfun);
  free_dominance_info (CDI_POST_DOMINATORS);
  free_dominance_info (CDI_DOMINATORS);
}

/* BLOCK is reached along an edge that is, or because control cannot avoid it
   once its dominator is.  */
bool
sweep::enters (basic_block block)
{
  basic_block above = get_immediate_dominator (CDI_DOMINATORS, block);
  bool reached = m_reached[above->index]
                 && dominated_by_p (CDI_POST_DOMINATORS, above, block);
  for (edge arc : block->preds)
    reached |= is_reached (arc);
  return m_reached[block->index] = reached;
}

bool
sweep::merges_unknown (gphi *phi) const
{
  for (edge arc : gimple_bb (phi)->preds)
    if (is_reached (arc) && is_unknown (PHI_ARG_DEF_FROM_EDGE (phi, arc)))
      return true;
  return false;
}

/* Whether, on some path to READER, the last to write REFERENCE is unknown.
   Without a REFERENCE, any store counts.  */
bool
sweep::reads_unknown (gimple *reader, tree reference) const
{
  std::vector<tree> states = { gimple_vuse (reader) };
  for (size_t i = 0; i < states.size () && i < max_stores && states[i]; i++)
    {
      gimple *writer = SSA_NAME_DEF_STMT (states[i]);
      if (SSA_NAME_IS_DEFAULT_DEF (states[i]))
        {
          if (m_is_memory_unknown)
            return true;
        }
      else if (auto *phi = dyn_cast<gphi *> (writer))
        {
          for (edge arc : gimple_bb (phi)->preds)
            if (tree state = PHI_ARG_DEF_FROM_EDGE (phi, arc);
                is_reached (arc)
                && !std::count (states.begin (), states.end (), state))
              states.push_back (state);
        }
      else if (reference && !stmt_may_clobber_ref_p (writer, reference))
        states.push_back (gimple_vuse (writer));
      else if (is_opaque_call (writer)
               || (reference && gimple_assign_single_p (writer)
                   && is_unknown (gimple_assign_rhs1 (writer))
                   && operand_equal_p (gimple_assign_lhs (writer), reference,
                                       0)))
        return true;
    }
  return false;
}

/* Whether the result of STMT may be anything, for all that GCC can come to
   know.  */
bool
sweep::yields_unknown (gimple *stmt) const
{
  if (gimple_call_builtin_p (stmt, BUILT_IN_EXPECT))
    return is_unknown (gimple_call_arg (stmt, 0));
  if (!is_gimple_assign (stmt))
    return is_opaque_call (stmt) || is_a<gasm *> (stmt);
  if (gimple_has_volatile_ops (stmt))
    return true;
  if (gimple_assign_load_p (stmt))
    {
      tree reference = gimple_assign_rhs1 (stmt);
      tree object = get_base_address (reference);
      return may_change_unseen (object)
             && (DECL_P (object) || is_unknown (TREE_OPERAND (object, 0)))
             && reads_unknown (stmt, reference) && !was_tested (stmt);
    }
  /* An operand that inlining may fix could fix the result, as zero does in a
     product.  */
  bool any = false;
  if (!keeps_freedom (stmt))
    return false;
  ssa_op_iter operands;
  tree operand;
  FOR_EACH_SSA_TREE_OPERAND (operand, stmt, operands, SSA_OP_USE)
    if (!(any = is_unknown (operand)))
      break;
  return any;
}

/* Whether GCC must assume that control may follow ARC from a reached block.  */
bool
sweep::can_take (edge arc)
{
  gimple *last = gsi_stmt (gsi_last_nondebug_bb (arc->src));
  if (auto *multiway = safe_dyn_cast<gswitch *> (last))
    {
      tree index = gimple_switch_index (multiway);
      int_range_max range;
      return is_unknown (index)
             && !(m_ranges && m_ranges->range_on_edge (range, arc, index)
                  && range.undefined_p ());
    }
  auto *cond = safe_dyn_cast<gcond *> (last);
  if (!cond)
    return !(arc->flags & EDGE_EH) || is_opaque_call (last);
  tree left = gimple_cond_lhs (cond), right = gimple_cond_rhs (cond);
  if (!(is_unknown (left) && (is_unknown (right) || CONSTANT_CLASS_P (right))))
    return false;
  int_range<2> outcome;
  return !(m_ranges && m_ranges->range_of_stmt (outcome, cond)
           && (outcome.undefined_p () || outcome.singleton_p ()));
}

/* Callers are swept first, so a callee learns here which of its inputs are
   unknown.  */
void
sweep::pass_inputs (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  cgraph_node *node = callee ? cgraph_node::get (callee) : nullptr;
  if (!node || !node->definition)
    return;
  inputs &passed = m_functions[node->function_symbol ()];
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (tree actual = gimple_call_arg (call, i);
        is_unknown (actual) && !may_be_bounded (actual))
      passed.unknown_arguments.insert (i);
  passed.is_memory_unknown
      = passed.is_memory_unknown || reads_unknown (call, NULL_TREE);
}

/* An address that is merely computed may yet be folded away.  */
void
sweep::note_uses (gimple *stmt, bool is_unconditional)
{
  if (!gimple_vdef (stmt) && !gimple_has_side_effects (stmt)
      && !gimple_assign_load_p (stmt))
    return;
  for (unsigned i = 0; i < gimple_num_ops (stmt); i++)
    if (tree operand = gimple_op (stmt, i))
      {
        if (TREE_CODE (operand) == ADDR_EXPR)
          operand = TREE_OPERAND (operand, 0);
        if (const auto doubt = m_doubts.find (get_base_address (operand));
            doubt != m_doubts.end ()
            && (is_unconditional || doubt->second == proof::undecidable_path))
          m_doubts.erase (doubt);
      }
}

void
sweep::run ()
{
  basic_block entry = ENTRY_BLOCK_PTR_FOR_FN (cfun);
  m_reached_edges.insert (single_succ_edge (entry));
  std::vector<int> order (n_basic_blocks_for_fn (cfun));
  order.resize (pre_and_rev_post_order_compute (nullptr, order.data (), false));
  for (size_t i = 0; i < order.size () && !m_doubts.empty (); i++)
    {
      basic_block block = BASIC_BLOCK_FOR_FN (cfun, order[i]);
      if (!enters (block))
        continue;
      const bool is_unconditional
          = m_is_root
            && dominated_by_p (CDI_POST_DOMINATORS, single_succ (entry), block);
      for (auto at = gsi_start_nonvirtual_phis (block); !gsi_end_p (at);
           gsi_next_nonvirtual_phi (&at))
        m_unknown[SSA_NAME_VERSION (gimple_phi_result (at.phi ()))]
            = merges_unknown (at.phi ());
      for (auto at = gsi_start_nondebug_bb (block); !gsi_end_p (at);
           gsi_next_nondebug (&at))
        {
          gimple *stmt = gsi_stmt (at);
          note_uses (stmt, is_unconditional);
          if (auto *call = dyn_cast<gcall *> (stmt))
            pass_inputs (call);
          if (tree name = SINGLE_SSA_TREE_OPERAND (stmt, SSA_OP_DEF))
            m_unknown[SSA_NAME_VERSION (name)] = yields_unknown (stmt);
        }
      for (edge arc : block->succs)
        if (can_take (arc))
          m_reached_edges.insert (arc);
    }
}

} // namespace

void
remove_needed_symbols (symbol_doubts &doubts, phase when)
{
  if (doubts.empty ())
    return;
  reached_functions functions;
  std::vector<cgraph_node *> order (symtab->cgraph_count);
  order.resize (ipa_reverse_postorder (order.data ()));
  for (cgraph_node *node : order)
    if (!doubts.empty () && has_ssa_body (node)
        && (is_always_emitted (node) || functions.count (node)))
      {
        const function_scope scope (node->decl);
        sweep (doubts, functions, node, when).run ();
      }
}

} // namespace peepx::outline
