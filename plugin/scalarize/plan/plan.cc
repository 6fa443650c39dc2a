/* Each operation costs so much packed and so much as lanes, and a value costs a
   conversion if any use wants another form than its definition gives.  The
   cheapest choice for all of them together is a minimum cut, with the packed
   operations on the side of the source.  */

#include "scalarize/plan/plan.h"

#include "scalarize/plan/classify.h"
#include "scalarize/plan/cost.h"
#include "scalarize/plan/min-cut.h"
#include "support/options.h"

#include <numeric>
#include <unordered_map>

namespace peepx::scalarize
{

namespace
{

using kind = operation_kind;

/* A vector that has a name, with the steps that define and use it, as
   indices.  A parameter, or a variable that is never set, has no
   definition.  */
struct value
{
  tree name;
  std::optional<unsigned> definition;
  std::vector<unsigned> uses;
  /* Those of the uses that need it in their own form.  */
  std::vector<unsigned> uses_in_own_form;
};

/* The vectors of a function as a graph of definitions and uses.  */
class planner
{
public:
  explicit planner (function *fn);
  plan finish ();

private:
  value &value_for (tree name);
  void add (const operation &op);
  void choose_forms ();
  void charge_conversions (cut_graph &graph, const value &vector);
  void spare_webs_without_gain ();
  void spare_whole_transfers ();
  void record_needs ();
  bool is_whole (unsigned index) const
  {
    return !m_plan.steps[index].split_into;
  }
  bool gains (unsigned index) const;
  bool has_whole_operands (unsigned index) const;

  plan m_plan;
  std::vector<estimate> m_costs;
  std::vector<value> m_values;
  std::unordered_map<tree, unsigned> m_value_index;
};

/* The first two nodes are the source and the sink.  */
cut_graph::node
node_of (unsigned step)
{
  return step + 2;
}

/* Reverse postorder puts each definition before its uses.  */
planner::planner (function *fn)
{
  std::vector<int> order (n_basic_blocks_for_fn (fn));
  order.resize (
      pre_and_rev_post_order_compute_fn (fn, nullptr, order.data (), false));
  for (int index : order)
    {
      basic_block block = BASIC_BLOCK_FOR_FN (fn, index);
      for (gphi_iterator at = gsi_start_nonvirtual_phis (block);
           !gsi_end_p (at); gsi_next_nonvirtual_phi (&at))
        if (std::optional<operation> op = classify (at.phi ()))
          add (*op);
      for (gimple_stmt_iterator at = gsi_start_bb (block); !gsi_end_p (at);
           gsi_next (&at))
        if (std::optional<operation> op = classify (gsi_stmt (at)))
          add (*op);
    }
}

value &
planner::value_for (tree name)
{
  auto [found, is_new] = m_value_index.emplace (name, m_values.size ());
  if (is_new)
    m_values.push_back ({ name, std::nullopt, {}, {} });
  return m_values[found->second];
}

/* Whether OPERAND has a definition whose form matters.  A constant comes in
   any form for nothing.  */
bool
is_tracked (tree operand)
{
  return is_vector (operand) && TREE_CODE (operand) == SSA_NAME
         && !refusal_of_type (TREE_TYPE (operand));
}

void
planner::add (const operation &op)
{
  unsigned index = m_plan.steps.size ();
  m_plan.steps.push_back ({ op, std::nullopt, {} });
  m_costs.push_back (estimate_cost (op));
  if (is_tracked (op.result))
    value_for (op.result).definition = index;
  for (unsigned i = 0; i < op.operands.size (); i++)
    if (is_tracked (op.operands[i]))
      {
        value &used = value_for (op.operands[i]);
        used.uses.push_back (index);
        if (!takes_any_form (op, i))
          used.uses_in_own_form.push_back (index);
      }
}

/* A conversion is paid once, however many uses want it.  So it cannot be an
   edge to each use.  Instead an extra node stands for "some use is in
   lanes": unlimited edges drag it to the side of the sink with any such
   use, and the one edge from the definition to it carries the cost.  A
   second node does the same for "some use is packed".  */
void
planner::charge_conversions (cut_graph &graph, const value &vector)
{
  bool is_parameter = !vector.definition && SSA_NAME_VAR (vector.name)
                      && TREE_CODE (SSA_NAME_VAR (vector.name)) == PARM_DECL;
  /* An undefined value is taken for zero, which is free in any form.  */
  if (!vector.definition && !is_parameter)
    return;
  cut_graph::node definition
      = is_parameter ? cut_graph::source : node_of (*vector.definition);
  basic_block block = is_parameter
                          ? ENTRY_BLOCK_PTR_FOR_FN (cfun)
                          : gimple_bb (SSA_NAME_DEF_STMT (vector.name));

  cut_graph::node unpacked = graph.add_node ();
  cut_graph::node packed = graph.add_node ();
  cut_graph::capacity use_weight = 0;
  for (unsigned use : vector.uses_in_own_form)
    {
      graph.add_edge (unpacked, node_of (use), cut_graph::unlimited);
      graph.add_edge (node_of (use), packed, cut_graph::unlimited);
      use_weight += weight_of (gimple_bb (m_plan.steps[use].op.stmt));
    }
  /* GCC sinks a conversion towards its uses when they are rarer than the
     definition.  */
  cut_graph::capacity weight
      = std::min<cut_graph::capacity> (weight_of (block), use_weight);
  layout shape = layout_of_value (vector.name);
  graph.add_edge (definition, unpacked,
                  weight * conversion_cost (shape, form::lanes));
  graph.add_edge (packed, definition,
                  weight * conversion_cost (shape, form::packed));
}

/* An operation on the side of the source cuts its edge to the sink, which
   therefore bears the cost of the packed form; and the reverse for lanes.  */
void
planner::choose_forms ()
{
  cut_graph graph;
  for (unsigned i = 0; i < m_costs.size (); i++)
    {
      cut_graph::node node = graph.add_node ();
      cut_graph::capacity weight
          = weight_of (gimple_bb (m_plan.steps[i].op.stmt));
      auto charge = [&] (std::optional<unsigned> cost) {
        return cost ? weight * *cost : cut_graph::unlimited;
      };
      graph.add_edge (node, cut_graph::sink, charge (m_costs[i].packed));
      graph.add_edge (cut_graph::source, node, charge (m_costs[i].lanes));
    }
  for (const value &vector : m_values)
    charge_conversions (graph, vector);

  std::vector<bool> as_lanes = graph.cut ();
  for (unsigned i = 0; i < m_costs.size (); i++)
    if (step &each = m_plan.steps[i]; as_lanes[node_of (i)])
      each.split_into = form::lanes;
    else if (!m_costs[i].packed_is_whole)
      each.split_into = form::packed;
}

/* Whether step INDEX is split because the target cannot do it as it stands.  */
bool
planner::gains (unsigned index) const
{
  const step &each = m_plan.steps[index];
  if (!each.split_into)
    return false;
  pieces vectors = each.op.vectors ();
  auto has_pieces
      = [] (tree vector) { return layout_of_value (vector).piece_count > 1; };
  if (std::any_of (vectors.begin (), vectors.end (), has_pieces))
    return true;
  return !target_has (each.op)
         && (each.split_into == form::lanes || each.op.kind != kind::load);
}

/* A web is a set of operations that hand vectors to one another.  One that the
   target does well as it stands is left alone, even where lanes look a little
   cheaper.  */
void
planner::spare_webs_without_gain ()
{
  std::vector<unsigned> parent (m_costs.size ());
  std::iota (parent.begin (), parent.end (), 0);
  /* Union and find, with the paths halved on the way.  */
  auto web_of = [&] (unsigned index) {
    while (parent[index] != index)
      index = parent[index] = parent[parent[index]];
    return index;
  };
  for (const value &vector : m_values)
    for (unsigned use : vector.uses)
      parent[web_of (use)]
          = web_of (vector.definition.value_or (vector.uses[0]));

  std::vector<bool> worth_splitting (parent.size ());
  for (unsigned i = 0; i < parent.size (); i++)
    if (gains (i))
      worth_splitting[web_of (i)] = true;
  for (unsigned i = 0; i < parent.size (); i++)
    if (!worth_splitting[web_of (i)])
      m_plan.steps[i].split_into.reset ();
}

/* Whether the value that LOAD reads goes nowhere but to STORE, with no write
   between them.  GCC makes a block move of that.  */
bool
is_block_copy (const operation &load, const operation &store)
{
  return load.kind == kind::load && store.kind == kind::store
         && has_single_use (load.result)
         && gimple_bb (load.stmt) == gimple_bb (store.stmt)
         && gimple_vuse (load.stmt) == gimple_vuse (store.stmt);
}

/* Whether VECTOR, while it is whole, has no register to be in.  */
bool
lives_on_stack (tree vector)
{
  return TYPE_MODE (TREE_TYPE (vector)) == BLKmode
         && !layout_of_value (vector).in_vector_registers ();
}

/* Whether no vector that step INDEX reads has been split.  */
bool
planner::has_whole_operands (unsigned index) const
{
  const pieces &operands = m_plan.steps[index].op.operands;
  return std::all_of (operands.begin (), operands.end (), [&] (tree operand) {
    if (!is_tracked (operand))
      return true;
    std::optional<unsigned> definition
        = m_values[m_value_index.at (operand)].definition;
    return !definition || is_whole (*definition);
  });
}

/* There is no point in splitting a load only to put the vector together again,
   nor in taking a vector apart only to store it.  */
void
planner::spare_whole_transfers ()
{
  auto spare = [&] (unsigned index, kind wanted) {
    if (m_plan.steps[index].op.kind == wanted)
      m_plan.steps[index].split_into.reset ();
  };
  for (const value &vector : m_values)
    {
      if (vector.definition && vector.uses.size () == 1
          && !layout_of_value (vector.name).in_vector_registers ()
          && is_block_copy (m_plan.steps[*vector.definition].op,
                            m_plan.steps[vector.uses[0]].op))
        spare (vector.uses[0], kind::store);
      auto wants_whole = [&] (unsigned use) { return is_whole (use); };
      /* If some use wants it whole it will be in memory anyway, and GCC
         does best to copy it there, or from there, as a block.  */
      bool is_on_stack = lives_on_stack (vector.name)
                         && std::any_of (vector.uses.begin (),
                                         vector.uses.end (), wants_whole);
      bool is_only_whole
          = std::all_of (vector.uses.begin (), vector.uses.end (), wants_whole);
      if (vector.definition && (is_on_stack || is_only_whole))
        spare (*vector.definition, kind::load);
      if (vector.definition && is_only_whole
          && has_whole_operands (*vector.definition))
        spare (*vector.definition, kind::phi);
      if (!vector.definition || is_whole (*vector.definition) || is_on_stack)
        for (unsigned use : vector.uses)
          spare (use, kind::store);
    }
}

/* Notes for each definition the forms in which its uses want it.  */
void
planner::record_needs ()
{
  for (const value &vector : m_values)
    {
      /* The stack keeps a whole vector across calls better than registers keep
         its lanes, so each use takes it apart.  */
      if (lives_on_stack (vector.name)
          && (!vector.definition || is_whole (*vector.definition)))
        continue;
      std::set<form> needed;
      for (unsigned use : vector.uses_in_own_form)
        if (!is_whole (use))
          needed.insert (*m_plan.steps[use].split_into);
      if (vector.definition)
        m_plan.steps[*vector.definition].result_needed_in = needed;
      else if (SSA_NAME_IS_DEFAULT_DEF (vector.name))
        for (form f : needed)
          m_plan.parameters_needed.emplace_back (vector.name, f);
    }
}

/* The cut finds the cheapest forms by the estimates.  Two corrections
   follow for what those cannot see: that GCC's own code is good where the
   target has the vectors, and that it copies memory well.  An explicit
   option overrides them.  */
plan
planner::finish ()
{
  choose_forms ();
  if (!options ().scalarize_all)
    {
      spare_webs_without_gain ();
      if (!options ().scalarize_load_store.has_value ())
        spare_whole_transfers ();
    }
  record_needs ();
  return std::move (m_plan);
}

} // namespace

unsigned
plan::count_split () const
{
  return std::count_if (steps.begin (), steps.end (),
                        [] (const step &each) { return each.split_into; });
}

plan
make_plan (function *fn)
{
  return planner (fn).finish ();
}

} // namespace peepx::scalarize
