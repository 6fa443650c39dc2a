#include "support/gcc.h"

#include "outline/gimple/early/folding.h"
#include "outline/gimple/early/known-values.h"
#include "outline/gimple/legality/calls.h"
#include "outline/gimple/legality/functions.h"
#include "outline/gimple/legality/selections.h"
#include "outline/gimple/list/block-order.h"
#include "outline/gimple/list/listing.h"
#include "outline/sharing/survival.h"
#include "support/gate.h"
#include "support/new-function.h"

namespace peepx::outline
{
namespace
{

/* In statements.  */
constexpr position long_block = 500;

/* Gives equal things equal numbers, in order of first appearance.  */
class numbering
{
public:
  unsigned of_facts (const std::vector<HOST_WIDE_INT> &facts)
  {
    std::string bytes (reinterpret_cast<const char *> (facts.data ()),
                       facts.size () * sizeof facts[0]);
    return m_facts.try_emplace (std::move (bytes), m_facts.size () + 1)
        .first->second;
  }

  unsigned of_tree (tree node)
  {
    /* Equal constants need not be one node.  */
    if (TREE_CODE (node) == ADDR_EXPR
        || (CONSTANT_CLASS_P (node) && TREE_CODE (node) != INTEGER_CST))
      node = first_equal (node);
    return m_trees.try_emplace (node, m_trees.size () + 1).first->second;
  }

private:
  tree first_equal (tree constant)
  {
    std::vector<tree> &alike = m_constants[iterative_hash_expr (constant, 0)];
    for (tree known : alike)
      if (operand_equal_p (known, constant, 0)
          && types_compatible_p (TREE_TYPE (known), TREE_TYPE (constant)))
        return known;
    alike.push_back (constant);
    return constant;
  }

  std::unordered_map<std::string, unsigned> m_facts;
  std::unordered_map<tree, unsigned> m_trees;
  std::unordered_map<hashval_t, std::vector<tree>> m_constants;
};

/* The edges by which control leaves BLOCK for good, in the order that the
   shape of its last statement implies.  */
std::vector<edge>
choices (basic_block block, bool inverted)
{
  std::vector<edge> arcs;
  gimple *last = gsi_stmt (gsi_last_nondebug_bb (block));
  if (last && is_a<gcond *> (last))
    {
      arcs.resize (2);
      extract_true_false_edges_from_block (block, &arcs[inverted],
                                           &arcs[!inverted]);
    }
  else if (auto *multiway = safe_dyn_cast<gswitch *> (last))
    {
      std::unordered_set<edge> seen;
      for (unsigned i = 0; i < gimple_switch_num_labels (multiway); i++)
        if (edge arc = gimple_switch_edge (cfun, multiway, i);
            seen.insert (arc).second)
          arcs.push_back (arc);
    }
  else if (edge arc = find_fallthru_edge (block->succs))
    arcs.push_back (arc);
  return arcs;
}

/* Whether the program takes the address of a label of BLOCK, which then must
   stay in its function.  */
bool
has_forced_label (basic_block block)
{
  for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
    {
      auto *label = dyn_cast<glabel *> (gsi_stmt (at));
      if (!label || FORCED_LABEL (gimple_label_label (label)))
        return label != nullptr;
    }
  return false;
}

dominance
dominance_of (basic_block block)
{
  return { bb_dom_dfs_in (CDI_DOMINATORS, block),
           bb_dom_dfs_out (CDI_DOMINATORS, block) };
}

/* Appends the current function to a listing.  */
class function_lister
{
public:
  function_lister (listing &code, numbering &numbers, phase when,
                   const std::optional<known_values> &known,
                   tail_chains &chains)
      : m_code (code), m_numbers (numbers), m_phase (when), m_known (known),
        m_final_calls (chains.final_calls_here ()),
        m_definitions (num_ssa_names, nowhere),
        m_labels (last_basic_block_for_fn (cfun), nowhere)
  {
  }

  void run (cgraph_node *node);

private:
  entry &append (entry_kind kind, basic_block block, gimple *stmt = nullptr);
  void place_block (basic_block block, basic_block next, bool continues);
  void place_links (entry &from);
  unsigned arrival (edge arc);
  void connect_label (entry &label);
  void describe_entry (position at);
  bool suits_phase (gimple *stmt, description &what) const;
  bool shares_base (const value &what);
  void record (position at, description &what);
  void record_handler (entry &call);
  void record_uses (position at);
  void glue_selection (position branch);
  void count_live_names (position first, position end);

  listing &m_code;
  numbering &m_numbers;
  const phase m_phase;
  const std::optional<known_values> &m_known;
  const std::unordered_map<gimple *, call_position> m_final_calls;
  /* Asked once, since it looks at every variable.  */
  const bool m_would_gain_canary = would_gain_canary ();
  HOST_WIDE_INT m_sharing_class = 0;
  tally m_items;
  bool m_has_inner_call = false;
  std::map<unsigned, position> m_last_parameter_uses;
  /* Positions, by SSA version and by block index.  */
  std::vector<position> m_definitions, m_labels;
  std::unordered_map<edge, unsigned> m_links;
  std::set<HOST_WIDE_INT> m_device_windows;
};

/* Whether control reaches NEXT only by running off the end of BLOCK.  */
bool
continues_into (basic_block block, basic_block next)
{
  return next && single_pred_p (next) && single_pred (next) == block
         && (single_pred_edge (next)->flags & EDGE_FALLTHRU)
         && gsi_end_p (gsi_start_nonvirtual_phis (next))
         && !has_forced_label (next);
}

/* Two sweeps: an entry can be described only when all have their positions,
   since a PHI or a backward jump refers to later ones.  */
void
function_lister::run (cgraph_node *node)
{
  const position first = m_code.entries.size ();
  const size_t first_link = m_code.links.size ();
  m_code.functions.push_back (
      { node, first, 0, 0, current_target_costs (), current_addressing (),
        may_have_tables () && !node->get_comdat_group ()
            && !chosen_section (node),
        m_would_gain_canary, keeps_frame_pointer (),
        pass_enabled (pass_id::outline_machine, node->decl),
        survival_percent (node->decl), sharing::time_shares () });
  m_sharing_class = m_numbers.of_facts (sharing_class (node));

  std::vector<basic_block> order = structural_order ();
  order.push_back (nullptr);
  basic_block previous = ENTRY_BLOCK_PTR_FOR_FN (cfun);
  for (size_t i = 0; order[i]; previous = order[i++])
    place_block (order[i], order[i + 1], continues_into (previous, order[i]));
  const position end = m_code.functions.back ().end = m_code.entries.size ();
  append (entry_kind::barrier, previous);

  for (size_t i = first_link; i < m_code.links.size (); i++)
    m_code.links[i].to = m_labels[m_code.links[i].arc->dest->index];
  for (position at = first; at < end; at++)
    {
      describe_entry (at);
      record_uses (at);
    }
  for (position at = first; at < end; at++)
    if (m_code[at].kind == entry_kind::branch)
      glue_selection (at);
  count_live_names (first, end);
  if (dump_file && (dump_flags & TDF_DETAILS))
    {
      fprintf (dump_file, "items of %s:", node->asm_name ());
      m_items.dump (dump_file);
      fputc ('\n', dump_file);
    }
}

/* Adds an entry, and notes where the names that STMT defines are.  */
entry &
function_lister::append (entry_kind kind, basic_block block, gimple *stmt)
{
  entry &added = m_code.entries.emplace_back ();
  added.kind = kind;
  added.block = block;
  added.stmt = stmt;
  added.owner = m_code.functions.size () - 1;
  added.place = dominance_of (block);
  tree result = stmt ? gimple_get_lhs (stmt) : NULL_TREE;
  if (kind == entry_kind::phi)
    result = gimple_phi_result (stmt);
  if (stmt && is_a<gasm *> (stmt))
    {
      ssa_op_iter outputs;
      FOR_EACH_SSA_TREE_OPERAND (result, stmt, outputs, SSA_OP_DEF)
        m_definitions[SSA_NAME_VERSION (result)] = m_code.entries.size () - 1;
    }
  else if (result && TREE_CODE (result) == SSA_NAME)
    {
      added.result = result;
      m_definitions[SSA_NAME_VERSION (result)] = m_code.entries.size () - 1;
    }
  return added;
}

/* Lists BLOCK, which NEXT is to follow.  If it CONTINUES the block before, it
   gets no label: where GCC happened to split a block must not tell copies
   apart.  */
void
function_lister::place_block (basic_block block, basic_block next,
                              bool continues)
{
  if (!continues)
    {
      m_labels[block->index] = m_code.entries.size ();
      append (entry_kind::label, block);
    }
  for (auto at = gsi_start_nonvirtual_phis (block); !gsi_end_p (at);
       gsi_next_nonvirtual_phi (&at))
    append (entry_kind::phi, block, at.phi ());
  const position first = m_code.entries.size ();
  gimple *last = nullptr;
  for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
    if (gimple *stmt = gsi_stmt (at); is_real (stmt))
      append (entry_kind::plain, block, last = stmt);
    else if (gimple_clobber_p (stmt, CLOBBER_EOL)
             && VAR_P (gimple_assign_lhs (stmt)))
      m_code.lifetime_ends.push_back ({ gimple_assign_lhs (stmt),
                                        position (m_code.entries.size ()),
                                        dominance_of (block) });
  if (m_code.entries.size () - first > long_block)
    for (position at = first; at < m_code.entries.size (); at++)
      m_code.entries[at].is_in_long_block = true;

  if (last && (is_a<gcond *> (last) || is_a<gswitch *> (last)))
    {
      entry &branch = m_code.entries.back ();
      branch.kind = entry_kind::branch;
      /* A condition is read as what leads to the block listed next.  */
      auto *cond = dyn_cast<gcond *> (last);
      branch.inverted = cond && is_invertible (cond)
                        && choices (block, false)[1]->dest == next;
      place_links (branch);
    }
  else if (last && is_gimple_call (last) && gimple_call_noreturn_p (last))
    m_code.entries.back ().kind = entry_kind::noreturn_call;
  else if (!find_fallthru_edge (block->succs))
    append (entry_kind::barrier, block);
  else if (!continues_into (block, next))
    place_links (append (entry_kind::jump, block));
}

/* Lists the edges that leave the branch or jump FROM.  Their destinations are
   filled in once all blocks are placed.  */
void
function_lister::place_links (entry &from)
{
  from.first_link = m_code.links.size ();
  for (edge arc : choices (from.block, from.inverted))
    {
      m_links[arc] = m_code.links.size ();
      m_code.links.push_back ({ arc, position (m_code.entries.size () - 1),
                                nowhere, from.link_count++, arrival (arc) });
    }
}

/* Two edges to one block are one exit only if they give its PHIs the same
   values.  */
unsigned
function_lister::arrival (edge arc)
{
  std::vector<HOST_WIDE_INT> facts = { arc->dest->index };
  for (auto at = gsi_start_nonvirtual_phis (arc->dest); !gsi_end_p (at);
       gsi_next_nonvirtual_phi (&at))
    facts.push_back (
        m_numbers.of_tree (PHI_ARG_DEF_FROM_EDGE (at.phi (), arc)));
  return m_numbers.of_facts (facts);
}

/* Lists the links that lead to LABEL, or makes it a barrier if there are other
   ways in.  */
void
function_lister::connect_label (entry &label)
{
  label.first_link = m_code.links.size ();
  for (edge arc : label.block->preds)
    if (auto known = m_links.find (arc); known != m_links.end ())
      m_code.links.push_back (link (m_code.links[known->second]));
  label.link_count = m_code.links.size () - label.first_link;
  std::sort (m_code.links.begin () + label.first_link, m_code.links.end (),
             [] (const link &a, const link &b) { return a.from < b.from; });
  if (label.link_count != EDGE_COUNT (label.block->preds)
      || has_forced_label (label.block))
    label.kind = entry_kind::barrier;
}

/* Gives the entry at AT its shape and values, or makes it a barrier.  */
void
function_lister::describe_entry (position at)
{
  entry &here = m_code.entries[at];
  std::optional<description> what = description ();
  if (here.kind == entry_kind::label)
    {
      connect_label (here);
      what->shape = { here.link_count };
    }
  else if (here.kind == entry_kind::jump)
    {
      if (m_code.links_of (at)[0].to != at + 1)
        what->items.add (item::jump);
    }
  else if (here.kind == entry_kind::phi)
    {
      /* Every PHI of a block has the links of the block's label.  */
      here.first_link = m_code[at - 1].first_link;
      here.link_count = m_code[at - 1].link_count;
      what = describe (as_a<gphi *> (here.stmt), m_code.edges_of (at));
      if (m_code[at - 1].kind == entry_kind::barrier)
        what.reset ();
    }
  else if (here.stmt)
    what = describe (here.stmt, here.inverted, [&] (tree name) {
      return m_definitions[SSA_NAME_VERSION (name)] + 1;
    });

  here.is_call = here.stmt && is_gimple_call (here.stmt)
                 && !gimple_call_internal_p (here.stmt);
  m_code.functions.back ().calls += here.is_call;
  m_has_inner_call
      |= here.is_call && !gimple_call_tail_p (as_a<gcall *> (here.stmt));
  if (auto known = m_final_calls.find (here.stmt); here.is_call)
    here.call
        = known == m_final_calls.end () ? call_position::inner : known->second;
  if (here.call == call_position::chained
      && !stays_jump_in_body (as_a<gcall *> (here.stmt)))
    what.reset ();
  /* Passing the address of a local would make it addressable.  */
  if (what && m_would_gain_canary
      && std::any_of (
          what->values.begin (), what->values.end (),
          [] (const value &each) { return each.kind == value_kind::local; }))
    what.reset ();
  if (what && suits_phase (here.stmt, *what) && !is_hot (here.block))
    record (at, *what);
  else
    {
      here.is_return = here.stmt && is_a<greturn *> (here.stmt);
      m_items.add (item::unlisted, here.stmt && !here.is_return);
      here.kind = entry_kind::barrier;
    }
}

/* Before inlining, the address of a local would keep it from becoming scalars,
   and a call through a pointer could not be inlined.  A state machine gains
   more than it loses by the latter.  */
bool
function_lister::suits_phase (gimple *stmt, description &what) const
{
  if (m_phase == phase::late)
    return true;
  if (m_known->must_stay (stmt) || (stmt && may_yet_become_cheaper (stmt)))
    return false;
  if (stmt && (m_phase == phase::unoptimized || is_ctrl_stmt (stmt))
      && may_fold_away (stmt))
    return false;
  for (value &each : what.values)
    if (each.kind == value_kind::local)
      return false;
    else if (each.use == role::callee && each.kind == value_kind::global
             && m_phase == phase::early)
      each.use = role::fixed;
  return true;
}

/* Whether the pass `constants' will reach the device register WHAT from a base
   that the function has loaded for another.  */
bool
function_lister::shares_base (const value &what)
{
  constexpr int window_bits = 7;
  return what.kind == value_kind::absolute && what.use == role::address
         && pass_enabled (pass_id::constants, cfun->decl)
         && !m_device_windows.insert (what.offset >> window_bits).second;
}

/* Completes the shape with the values that must not differ, and with the
   sharing class, so that functions which may not share never match.  */
void
function_lister::record (position at, description &what)
{
  entry &here = m_code.entries[at];
  const target_costs &costs = m_code.functions.back ().costs;
  here.bare_cost = what.items.total (costs);
  here.first_value = m_code.values.size ();
  here.value_count = what.values.size ();
  what.shape.push_back (m_sharing_class);
  what.shape.push_back (int (here.kind));
  for (value &each : what.values)
    {
      each.number = m_numbers.of_tree (each.base);
      if (each.kind == value_kind::name)
        each.definition = m_definitions[SSA_NAME_VERSION (each.base)];
      each.item_here
          = shares_base (each) ? item::nothing : value_item (each, each.use);
      value whole = each;
      whole.offset = 0;
      each.item_moved = value_item (whole, role::argument);
      each.is_passable = is_passable (each.type);
      /* If the link runs without the plugin, GCC writes the table, and on x86
         gives the offset in a distance the wrong sign.  */
      each.has_constant_address
          = each.kind == value_kind::global
            && !(each.offset && flag_generate_lto)
            && has_constant_address (each.base,
                                     m_code.functions.back ().addresses);
      what.items.add (each.item_here);
      what.shape.push_back (each.use == role::fixed ? each.number : 0);
      what.shape.push_back (each.use == role::fixed ? each.offset : 0);
      m_code.values.push_back (each);
    }
  here.full_cost = what.items.total (costs);
  here.shape = m_numbers.of_facts (what.shape);
  here.result_type = what.result_type;
  here.result_is_passable = here.result && is_passable (what.result_type);
  m_items.add (what.items);
  if (here.is_call && stmt_could_throw_p (cfun, here.stmt))
    record_handler (here);
}

/* The call of a body takes over the handler of the region, and so must supply
   the values of that handler's PHIs.  Those have to exist before the
   region.  */
void
function_lister::record_handler (entry &call)
{
  call.may_throw = true;
  call.on_throw.landing_pad = lookup_stmt_eh_lp (call.stmt);
  if (call.on_throw.landing_pad <= 0)
    return;
  for (edge arc : call.block->succs)
    if (arc->flags & EDGE_EH)
      {
        call.on_throw.arc = arc;
        call.on_throw.arrival = arrival (arc);
        for (auto at = gsi_start_nonvirtual_phis (arc->dest); !gsi_end_p (at);
             gsi_next_nonvirtual_phi (&at))
          if (tree name = PHI_ARG_DEF_FROM_EDGE (at.phi (), arc);
              TREE_CODE (name) == SSA_NAME)
            call.on_throw.needs_before
                = std::max (call.on_throw.needs_before,
                            m_definitions[SSA_NAME_VERSION (name)] + 1);
      }
}

/* A result that is used beyond its region is an output; the first and the last
   use suffice to tell.  */
void
function_lister::record_uses (position at)
{
  gimple *stmt = m_code[at].stmt;
  if (!stmt)
    return;
  ssa_op_iter uses;
  use_operand_p use;
  FOR_EACH_PHI_OR_STMT_USE (use, stmt, uses, SSA_OP_USE)
    {
      tree name = USE_FROM_PTR (use);
      if (TREE_CODE (name) != SSA_NAME)
        continue;
      const position defined = m_definitions[SSA_NAME_VERSION (name)];
      if (defined != nowhere)
        {
          entry &definition = m_code.entries[defined];
          definition.first_use = std::min (definition.first_use, at);
          definition.last_use = at;
        }
      else
        m_last_parameter_uses[SSA_NAME_VERSION (name)] = at;
    }
}

/* GCC turns a condition that only picks between values into code without a
   branch.  It could not if a call cut through it, so from BRANCH to the join it
   moves whole or not at all.  */
void
function_lister::glue_selection (position branch)
{
  basic_block top = m_code[branch].block;
  basic_block join = join_of_selection (top);
  if (!join)
    return;
  position at = branch + 1;
  for (; m_code[at].block != join && single_pred_p (m_code[at].block)
         && single_pred (m_code[at].block) == top;
       at++)
    m_code.entries[at].is_glued = true;
  if (m_code[at].block == join)
    m_code.entries[at].is_glued = true;
  else
    m_code.entries[branch].kind = entry_kind::barrier;
}

/* Also counts the frame, for the sake of calibration.  */
void
function_lister::count_live_names (position first, position end)
{
  std::vector<unsigned> deaths (end - first);
  unsigned live = 0, most_over_call = 0;
  auto begin_life = [&] (position last_use) {
    deaths[last_use - first]++;
    live++;
  };
  for (auto [version, last_use] : m_last_parameter_uses)
    begin_life (last_use);
  for (position at = first; at < end; at++)
    {
      entry &here = m_code.entries[at];
      here.live_names = live;
      live -= deaths[at - first];
      if (here.is_call)
        most_over_call = std::max (most_over_call, live);
      if (here.first_use != nowhere && here.last_use > at)
        begin_life (here.last_use);
    }
  const listed_function &whole = m_code.functions.back ();
  m_items.add (item::function);
  m_items.add (item::frame, m_has_inner_call);
  m_items.add (item::saved_register,
               std::min (most_over_call, whole.costs.saved_registers));
}

} // namespace

std::vector<edge>
listing::edges_of (position at) const
{
  std::vector<edge> arcs;
  for (const link &each : links_of (at))
    arcs.push_back (each.arc);
  return arcs;
}

listing
list_functions (const std::vector<cgraph_node *> &nodes, phase when,
                const function_test &is_optimized)
{
  listing code;
  numbering numbers;
  tail_chains chains (is_optimized);
  std::optional<known_values> known;
  if (when != phase::late && !nodes.empty ())
    known.emplace ();
  for (cgraph_node *node : nodes)
    {
      const function_scope scope (node->decl);
      /* Computed afresh, for numbers that answer `dominates' in constant
         time.  */
      free_dominance_info (CDI_DOMINATORS);
      calculate_dominance_info (CDI_DOMINATORS);
      function_lister (code, numbers, when, known, chains).run (node);
      free_dominance_info (CDI_DOMINATORS);
    }
  return code;
}

} // namespace peepx::outline
