#include "support/gcc.h"

#include "outline/gimple/rewrite/body-code.h"
#include "outline/gimple/rewrite/call-site.h"

namespace peepx::outline
{
namespace
{

/* A new edge from FROM that carries the same values to the same block as
   MODEL.  */
edge
imitate_edge (basic_block from, edge model, int flags)
{
  edge added = make_edge (from, model->dest, flags);
  for (auto at = gsi_start_phis (model->dest); !gsi_end_p (at); gsi_next (&at))
    add_phi_arg (at.phi (),
                 unshare_expr (PHI_ARG_DEF_FROM_EDGE (at.phi (), model)), added,
                 gimple_phi_arg_location_from_edge (at.phi (), model));
  return added;
}

/* Removes what mentions NAME, which is about to vanish, without needing it.  */
void
forget_name (tree name)
{
  imm_use_iterator uses;
  gimple *user;
  std::vector<gimple *> clobbers;
  FOR_EACH_IMM_USE_STMT (user, uses, name)
    if (gimple_debug_bind_p (user))
      {
        gimple_debug_bind_reset_value (user);
        update_stmt (user);
      }
    else if (gimple_clobber_p (user))
      clobbers.push_back (user);
  for (gimple *clobber : clobbers)
    {
      gimple_stmt_iterator at = gsi_for_stmt (clobber);
      unlink_stmt_vdef (clobber);
      gsi_remove (&at, true);
      release_defs (clobber);
    }
}

/* Cuts the region out along block boundaries, builds the call in new blocks
   beside it, joins those to where the region led, and deletes the old blocks.
   Outputs keep their SSA names, so no use outside has to change.  */
class site_rewriter
{
public:
  site_rewriter (const listing &code, const signature &interface, unsigned copy)
      : m_code (code), m_interface (interface), m_plan (interface.chosen),
        m_copy (copy), m_last_copy (copy), m_first (m_plan.starts[copy])
  {
    while (m_last_copy + 1 < m_plan.starts.size ()
           && m_plan.continues_run[m_last_copy + 1])
      m_last_copy++;
    m_start = m_plan.starts[m_last_copy];
  }

  void run (tree body, location_t where);

private:
  edge isolate_end ();
  edge isolate_start ();
  void find_blocks (edge way_in);
  void advance (int flags, profile_probability probability);
  tree build_argument (unsigned index);
  argument cursor_at (unsigned copy) const;
  void begin_loop ();
  void end_loop ();
  tree build_call (tree body);
  void route_exceptions (gcall *call);
  tree define_outputs (tree returned);
  void build_exits (tree selector);
  void make_deferred_call ();
  void restore_lifetime_ends (const region_exit &exit);
  void move_debug_bindings ();
  void delete_region ();

  const link &link_of (exit_edge way) const
  {
    return m_code.links_of (m_start + way.offset)[way.choice];
  }

  const listing &m_code;
  const signature &m_interface;
  const plan &m_plan;
  const unsigned m_copy;
  unsigned m_last_copy;
  /* The start of the first copy of the run, and of the last.  */
  const position m_first;
  position m_start;
  /* In a run, the PHIs of the loop: its cursor, and those of parameters.  */
  gphi *m_cursor = nullptr;
  std::map<unsigned, gphi *> m_carried;
  gimple_builder m_out;
  /* An edge for each of the plan's exits.  */
  std::vector<edge> m_exits;
  std::vector<basic_block> m_blocks;
  /* What the body is given, indexed as the plan's parameters.  */
  std::vector<tree> m_passed;
  tree m_row = NULL_TREE, m_record = NULL_TREE;
};

/* The end is isolated before the start: splitting a block moves what follows to
   a new one, and the listing knows only the old.  */
void
site_rewriter::run (tree body, location_t where)
{
  for (const region_exit &exit : m_plan.exits)
    m_exits.push_back (exit.empty () ? isolate_end () : link_of (exit[0]).arc);
  edge way_in = isolate_start ();
  find_blocks (way_in);

  m_out.set_block (create_empty_bb (way_in->src));
  m_out.block ()->count = way_in->count ();
  add_bb_to_loop (m_out.block (), way_in->src->loop_father);
  redirect_edge_succ (way_in, m_out.block ());
  m_out.set_location (where);
  if (m_first != m_start)
    begin_loop ();
  tree selector = define_outputs (build_call (body));
  if (!m_exits.empty ())
    move_debug_bindings ();
  build_exits (selector);
  delete_region ();
}

/* Ends a block after the last entry, and returns the edge that goes on.  */
edge
site_rewriter::isolate_end ()
{
  const entry &last = m_code[m_start + m_plan.length - 1];
  if (last.kind == entry_kind::phi || last.kind == entry_kind::label)
    return split_block_after_labels (last.block);
  return stmt_ends_bb_p (last.stmt) ? find_fallthru_edge (last.block->succs)
                                    : split_block (last.block, last.stmt);
}

/* Begins a block at the first entry, and returns the edge into it.  */
edge
site_rewriter::isolate_start ()
{
  const entry &first = m_code[m_first];
  if (!first.stmt)
    {
      gimple *last = gsi_stmt (gsi_last_bb (first.block));
      /* A call with a handler has to stay at the end of its block.  */
      if (!last || !stmt_ends_bb_p (last))
        return split_block (first.block, last);
      return m_code.links_of (m_first)[0].arc;
    }
  gimple_stmt_iterator before = gsi_for_stmt (first.stmt);
  gsi_prev (&before);
  return split_block (first.block, gsi_stmt (before));
}

/* Collects the blocks between WAY_IN and the exits.  Handlers are outside.  */
void
site_rewriter::find_blocks (edge way_in)
{
  std::unordered_set<edge> boundary (m_exits.begin (), m_exits.end ());
  for (const region_exit &exit : m_plan.exits)
    for (exit_edge each : exit)
      for (position start = m_first; start <= m_start; start += m_plan.length)
        boundary.insert (
            m_code.links_of (start + each.offset)[each.choice].arc);
  std::unordered_set<basic_block> seen = { way_in->dest };
  m_blocks = { way_in->dest };
  for (size_t i = 0; i < m_blocks.size (); i++)
    for (edge arc : m_blocks[i]->succs)
      if (!(arc->flags & EDGE_EH) && !boundary.count (arc)
          && seen.insert (arc->dest).second)
        m_blocks.push_back (arc->dest);
}

/* Continues in a new block, on an edge with FLAGS.  */
void
site_rewriter::advance (int flags, profile_probability probability)
{
  basic_block from = m_out.block ();
  m_out.set_block (create_empty_bb (from));
  m_out.block ()->count = from->count.apply_probability (probability);
  add_bb_to_loop (m_out.block (), from->loop_father);
  make_edge (from, m_out.block (), flags)->probability = probability;
}

tree
site_rewriter::build_argument (unsigned index)
{
  const parameter &formal = m_plan.parameters[index];
  return materialize (m_out, formal.type, formal.arguments[m_copy]);
}

/* What a loop counts by: the row of COPY, or else its place in the run.  */
argument
site_rewriter::cursor_at (unsigned copy) const
{
  return m_interface.constants
             ? m_interface.constants->row (copy)
             : argument{ value_kind::absolute, 0, NULL_TREE,
                         HOST_WIDE_INT (copy) - m_last_copy - 1 };
}

/* Opens the loop for a run, with a PHI for its cursor and one for each value
   that a turn hands to the next.  */
void
site_rewriter::begin_loop ()
{
  tree type = m_interface.constants ? ptr_type_node : integer_type_node;
  std::vector<std::pair<unsigned, tree>> initial;
  for (unsigned index : m_interface.order)
    if (m_plan.parameters[index].carries)
      initial.emplace_back (index, build_argument (index));
  advance (EDGE_FALLTHRU, profile_probability::always ());
  m_out.block ()->count
      = m_out.block ()->count.apply_scale (m_last_copy - m_copy + 1, 1);
  auto begin_with = [&] (tree type, tree first) {
    gphi *phi = create_phi_node (make_ssa_name (type), m_out.block ());
    add_phi_arg (phi, first, single_pred_edge (m_out.block ()),
                 UNKNOWN_LOCATION);
    return phi;
  };
  m_cursor = begin_with (type, materialize (m_out, type, cursor_at (m_copy)));
  for (auto [index, first] : initial)
    m_carried[index] = begin_with (m_plan.parameters[index].type, first);
}

/* Closes the loop on the exit that led from one copy to the next.  */
void
site_rewriter::end_loop ()
{
  tree cursor = gimple_phi_result (m_cursor);
  const unsigned step
      = m_interface.constants ? m_interface.constants->row_bytes () : 1;
  tree next = displace (m_out, cursor, step);
  argument past_last = cursor_at (m_last_copy);
  past_last.offset += step;
  tree end = materialize (m_out, TREE_TYPE (cursor), past_last);
  m_out.add (gimple_build_cond (NE_EXPR, next, end, NULL_TREE, NULL_TREE));
  edge back = make_edge (m_out.block (), gimple_bb (m_cursor), EDGE_TRUE_VALUE);
  const unsigned turns = m_last_copy - m_copy + 1;
  back->probability
      = profile_probability::guessed_always ().apply_scale (turns - 1, turns);
  add_phi_arg (m_cursor, next, back, UNKNOWN_LOCATION);
  for (auto [index, phi] : m_carried)
    {
      const position output = m_plan.outputs[*m_plan.parameters[index].carries];
      add_phi_arg (phi, m_code[m_start + output].result, back,
                   UNKNOWN_LOCATION);
    }
  advance (EDGE_FALSE_VALUE, back->probability.invert ());
}

/* Returns the body's value, if it has one.  The record is a new variable for
   each call; its life ends at once, so that all share one slot.  */
tree
site_rewriter::build_call (tree body)
{
  auto_vec<tree> arguments;
  m_passed.resize (m_plan.parameters.size ());
  for (unsigned index : m_interface.order)
    {
      m_passed[index] = m_carried.count (index)
                            ? gimple_phi_result (m_carried[index])
                            : build_argument (index);
      arguments.safe_push (m_out.convert_verbatim (
          passed_type (m_plan.parameters[index].type), m_passed[index]));
    }
  if (m_interface.constants)
    {
      m_row = m_cursor ? gimple_phi_result (m_cursor)
                       : materialize (m_out, ptr_type_node, cursor_at (m_copy));
      arguments.safe_push (m_row);
    }
  if (m_interface.results.has_record ())
    {
      m_record = create_tmp_var (m_interface.record_type (), "results");
      TREE_ADDRESSABLE (m_record) = 1;
      arguments.safe_push (build_fold_addr_expr (m_record));
    }
  gcall *call = gimple_build_call_vec (body, arguments);
  if (m_interface.results.returned)
    gimple_call_set_lhs (call, make_ssa_name (m_interface.return_type ()));
  gimple_call_set_ctrl_altering (call, m_exits.empty ());
  m_out.add (call);
  route_exceptions (call);
  return gimple_call_lhs (call);
}

/* Sends exceptions from CALL where those of the region went.  */
void
site_rewriter::route_exceptions (gcall *call)
{
  const handler *route = nullptr;
  for (position at = m_first; at < m_start + m_plan.length; at++)
    if (m_code[at].may_throw)
      route = &m_code[at].on_throw;
  gimple_call_set_nothrow (call, !route);
  if (route && route->landing_pad)
    add_stmt_to_eh_lp (call, route->landing_pad);
  if (!route || !route->arc)
    return;
  imitate_edge (m_out.block (), route->arc, EDGE_EH)->probability
      = profile_probability::never ();
  if (!m_exits.empty ())
    advance (EDGE_FALLTHRU, profile_probability::always ());
}

/* Gives each output's name its new definition, and returns the selector.  */
tree
site_rewriter::define_outputs (tree returned)
{
  const result_layout &results = m_interface.results;
  std::vector<tree> values = m_interface.unpack (m_out, returned);
  while (values.size () < results.types.size ())
    values.push_back (m_out.assign (m_interface.in_record (
        build_fold_addr_expr (m_record), values.size ())));
  if (m_record)
    m_out.add (gimple_build_assign (
        m_record, build_clobber (TREE_TYPE (m_record), CLOBBER_EOL)));

  std::vector<bool> is_output (m_plan.length);
  unsigned index = results.has_selector;
  for (position offset : m_plan.outputs)
    {
      const entry &old = m_code[m_start + offset];
      tree stand_in = make_ssa_name (TREE_TYPE (old.result));
      if (old.kind == entry_kind::phi)
        gimple_phi_set_result (as_a<gphi *> (old.stmt), stand_in);
      else
        gimple_set_lhs (old.stmt, stand_in);
      if (tree result = values[index++]; offset != m_plan.deferred_call)
        m_out.add (gimple_build_assign (
            old.result,
            m_out.convert_verbatim (TREE_TYPE (old.result), result)));
      /* The name is now also defined on other paths and in other turns.  */
      if (results.has_selector || m_cursor)
        reset_flow_sensitive_info (old.result);
      is_output[offset] = true;
    }
  for (position at = m_first; at < m_start + m_plan.length; at++)
    if (m_code[at].result && (at < m_start || !is_output[at - m_start]))
      forget_name (m_code[at].result);
  return results.has_selector ? values[0] : NULL_TREE;
}

/* Tells the debugger which variables the region assigned, and, if that did not
   depend on a path, what they now hold.  */
void
site_rewriter::move_debug_bindings ()
{
  for (basic_block block : m_blocks)
    for (auto at = gsi_start_bb (block); !gsi_end_p (at);)
      if (gimple *stmt = gsi_stmt (at); gimple_debug_bind_p (stmt))
        {
          if (m_blocks.size () > 1 || m_cursor)
            gimple_debug_bind_reset_value (stmt);
          gsi_move_to_bb_end (&at, m_out.block ());
          update_stmt (stmt);
        }
      else
        gsi_next (&at);
}

/* Goes on to where the region led: by SELECTOR, if there are two places.  */
void
site_rewriter::build_exits (tree selector)
{
  if (selector)
    m_out.add (gimple_build_cond (NE_EXPR, selector, integer_zero_node,
                                  NULL_TREE, NULL_TREE));
  basic_block from = m_out.block ();
  /* The exit's share of the entries, where a profile tells it.  */
  profile_probability chance = profile_probability::always ();
  if (selector)
    {
      profile_count taken = profile_count::zero ();
      for (exit_edge each : m_plan.exits[0])
        taken += link_of (each).arc->count ();
      chance = taken.probability_in (from->count);
      /* Code that is never reached, such as a cleanup, has no counts.  */
      if (!chance.initialized_p ())
        chance = profile_probability::even ();
    }
  for (unsigned i = 0; i < m_exits.size (); i++, chance = chance.invert ())
    {
      m_out.set_block (from);
      advance (!selector ? EDGE_FALLTHRU
               : i       ? EDGE_TRUE_VALUE
                         : EDGE_FALSE_VALUE,
               chance);
      if (i == 0 && m_plan.deferred_call)
        make_deferred_call ();
      if (!m_cursor)
        restore_lifetime_ends (m_plan.exits[i]);
      else if (m_plan.exits[i].empty ())
        end_loop ();
      imitate_edge (m_out.block (), m_exits[i], EDGE_FALLTHRU)->probability
          = profile_probability::always ();
    }
}

/* Here the call is again the last thing that its function does, and so stays a
   jump.  */
void
site_rewriter::make_deferred_call ()
{
  const position offset = *m_plan.deferred_call;
  const bool is_used
      = std::count (m_plan.outputs.begin (), m_plan.outputs.end (), offset);
  build_deferred_call (m_code, m_interface, m_out, m_passed, m_row,
                       is_used ? m_code[m_start + offset].result : NULL_TREE);
}

/* Ends the lives that the region surely ended on the way to EXIT, so that those
   variables still share stack slots with others.  */
void
site_rewriter::restore_lifetime_ends (const region_exit &exit)
{
  const position end = m_start + m_plan.length;
  std::unordered_map<tree, position> last_mention;
  for (position at = m_start; at < end; at++)
    for (const value &each : m_code.values_of (at))
      if (each.kind == value_kind::local)
        last_mention[each.base] = at;

  auto precedes_exit = [&] (const lifetime_end &each) {
    if (exit.empty ())
      return each.place.dominates (m_code[end - 1].place);
    return std::all_of (exit.begin (), exit.end (), [&] (exit_edge way) {
      return each.place.dominates (m_code[m_start + way.offset].place);
    });
  };
  auto each = std::partition_point (
      m_code.lifetime_ends.begin (), m_code.lifetime_ends.end (),
      [&] (const lifetime_end &earlier) { return earlier.before <= m_start; });
  for (; each != m_code.lifetime_ends.end () && each->before < end; ++each)
    if (last_mention[each->variable] < each->before && precedes_exit (*each))
      m_out.add (gimple_build_assign (
          each->variable,
          build_clobber (TREE_TYPE (each->variable), CLOBBER_EOL)));
}

/* Memory states that the region defined may be used after it; the SSA update
   finds their replacements.  */
void
site_rewriter::delete_region ()
{
  for (basic_block block : m_blocks)
    {
      if (gphi *phi = get_virtual_phi (block))
        mark_virtual_phi_result_for_renaming (phi);
      for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
        if (tree memory = gimple_vdef (gsi_stmt (at));
            memory && TREE_CODE (memory) == SSA_NAME)
          mark_virtual_operand_for_renaming (memory);
    }
  for (auto block = m_blocks.rbegin (); block != m_blocks.rend (); ++block)
    delete_basic_block (*block);
}

} // namespace

void
replace_copy (const listing &code, const signature &interface, unsigned copy,
              tree body, location_t where)
{
  site_rewriter (code, interface, copy).run (body, where);
}

} // namespace peepx::outline
