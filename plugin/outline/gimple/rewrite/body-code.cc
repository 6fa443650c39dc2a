#include "outline/gimple/rewrite/body-code.h"

#include "outline/gimple/legality/calls.h"
#include "outline/gimple/list/operands.h"
#include "support/new-function.h"

namespace peepx::outline
{
namespace
{

/* TYPE without what it promises about arguments and results.  */
tree
plain_function_type (tree type)
{
  tree kept = NULL_TREE;
  for (tree each = TYPE_ATTRIBUTES (type); each; each = TREE_CHAIN (each))
    if (sets_convention (type, each))
      kept = tree_cons (TREE_PURPOSE (each), TREE_VALUE (each), kept);
  std::vector<tree> formals;
  for (tree each = TYPE_ARG_TYPES (type); each && each != void_list_node;
       each = TREE_CHAIN (each))
    if (!VOID_TYPE_P (TREE_VALUE (each)))
      formals.push_back (neutral_type (TREE_VALUE (each)));
  tree result = neutral_type (TREE_TYPE (type));
  auto *build = prototype_p (type) && !stdarg_p (type)
                    ? build_function_type_array
                    : build_varargs_function_type_array;
  return build_type_attribute_variant (
      build (result, formals.size (), formals.data ()), kept);
}

/* Walks the first copy, entry by entry.  Each edge that leaves the region goes
   to one last block, where PHIs gather the number of the exit and the
   outputs.  */
class body_builder
{
public:
  body_builder (const listing &code, const signature &interface)
      : m_code (code), m_interface (interface), m_plan (interface.chosen),
        m_descriptions (interface.descriptions), m_start (m_plan.starts[0]),
        m_blocks (m_plan.length), m_results (m_plan.length)
  {
  }

  void run ();
  gcall *build_deferred_call (gimple_builder &out, std::vector<tree> parameters,
                              tree row, tree result);

private:
  /* An edge to the block that returns.  */
  struct ending
  {
    edge arc;
    position offset;
    tree selector;
  };

  location_t first_location () const;
  void prepare ();
  basic_block new_block (basic_block after, profile_count count);
  void build_entry (position offset);
  std::vector<tree> build_operands (position offset);
  tree build_term (const term &form, const value *&next);
  std::pair<tree, HOST_WIDE_INT> build_address (const value &original);
  tree read_parameter (unsigned index);
  tree build_value (const value &original);
  gimple *build_assignment (position offset, std::vector<tree> operands);
  bool calls_unknown_symbol (position offset) const;
  tree with_alignment (tree pointer, unsigned bytes);
  tree with_code_address_bit (tree address);
  gcall *build_call (position offset, std::vector<tree> operands);
  void build_branch (position offset, const std::vector<tree> &operands);
  edge build_link (const link &original, int flags);
  void leave (position offset, tree selector);
  void fill_phis ();
  tree merge (tree type, const std::function<tree (const ending &)> &pick);
  void build_return ();

  const listing &m_code;
  const signature &m_interface;
  const plan &m_plan;
  const std::vector<description> &m_descriptions;
  const position m_start;
  gimple_builder m_out;
  /* By offset: the block of each label, and each result.  */
  std::vector<basic_block> m_blocks;
  std::vector<tree> m_results;
  std::vector<tree> m_parameters;
  tree m_row = NULL_TREE, m_record = NULL_TREE;
  basic_block m_return_block = nullptr;
  std::unordered_map<edge, edge> m_edges;
  std::vector<ending> m_endings;
};

void
body_builder::run ()
{
  prepare ();
  for (position offset = 0; offset < m_plan.length; offset++)
    build_entry (offset);
  if (!m_plan.exits.empty () && m_plan.exits.back ().empty ())
    leave (m_plan.length - 1,
           build_int_cst (integer_type_node, m_plan.exits.size () - 1));
  fill_phis ();
  if (m_return_block)
    build_return ();
}

gcall *
body_builder::build_deferred_call (gimple_builder &out,
                                   std::vector<tree> parameters, tree row,
                                   tree result)
{
  const position offset = *m_plan.deferred_call;
  m_out = out;
  m_parameters = std::move (parameters);
  m_row = row;
  m_results[offset] = result;
  return build_call (offset, build_operands (offset));
}

basic_block
body_builder::new_block (basic_block after, profile_count count)
{
  basic_block block = create_empty_bb (after);
  block->count = count;
  add_bb_to_loop (block, current_loops->tree_root);
  return block;
}

/* The line for what comes before any statement that has one.  */
location_t
body_builder::first_location () const
{
  for (position at = m_start; at < m_start + m_plan.length; at++)
    if (m_code[at].stmt && gimple_has_location (m_code[at].stmt))
      return gimple_location (m_code[at].stmt);
  return DECL_SOURCE_LOCATION (cfun->decl);
}

/* Makes the blocks and names, which may be used before they are defined.  */
void
body_builder::prepare ()
{
  m_out.set_block (single_succ (ENTRY_BLOCK_PTR_FOR_FN (cfun)));
  m_out.set_location (set_block (LOCATION_LOCUS (first_location ()),
                                 DECL_INITIAL (cfun->decl)));
  remove_edge (single_succ_edge (m_out.block ()));
  basic_block last = m_out.block ();
  for (position offset = 0; offset < m_plan.length; offset++)
    if (const entry &here = m_code[m_start + offset]; here.result)
      m_results[offset] = offset == m_plan.deferred_call
                              ? build_zero_cst (here.result_type)
                              : make_ssa_name (here.result_type);
    else if (here.kind == entry_kind::label)
      m_blocks[offset] = last = new_block (last, local_count (here.block));
  if (!m_plan.exits.empty ())
    m_return_block = new_block (last, m_out.block ()->count);

  m_parameters.resize (m_plan.parameters.size ());
  tree formal = DECL_ARGUMENTS (cfun->decl);
  for (unsigned index : m_interface.order)
    {
      m_parameters[index] = m_out.convert_verbatim (
          m_plan.parameters[index].type, parameter_value (formal));
      formal = DECL_CHAIN (formal);
    }
  if (m_interface.constants)
    {
      m_row = parameter_value (formal);
      formal = DECL_CHAIN (formal);
    }
  if (formal)
    m_record = parameter_value (formal);
}

/* Statements keep the lines of the first copy, but not its scopes, which belong
   to another function.  */
void
body_builder::build_entry (position offset)
{
  const entry &here = m_code[m_start + offset];
  if (here.stmt && gimple_has_location (here.stmt))
    m_out.set_location (set_block (LOCATION_LOCUS (gimple_location (here.stmt)),
                                   DECL_INITIAL (cfun->decl)));
  switch (here.kind)
    {
    case entry_kind::label:
      m_out.set_block (m_blocks[offset]);
      break;
    case entry_kind::phi:
      create_phi_node (m_results[offset], m_out.block ());
      break;
    case entry_kind::jump:
      build_link (m_code.links_of (m_start + offset)[0], EDGE_FALLTHRU);
      break;
    case entry_kind::branch:
      build_branch (offset, build_operands (offset));
      break;
    default:
      if (!is_gimple_call (here.stmt))
        m_out.add (build_assignment (offset, build_operands (offset)));
      else if (offset != m_plan.deferred_call)
        m_out.add (build_call (offset, build_operands (offset)));
    }
}

/* One operand for each term of the entry at OFFSET.  The statements that
   compute them are added on the way.  */
std::vector<tree>
body_builder::build_operands (position offset)
{
  const value *next = m_code.values_of (m_start + offset).begin ();
  std::vector<tree> operands;
  for (const term &form : m_descriptions[offset].terms)
    operands.push_back (build_term (form, next));
  return operands;
}

/* A field is read at each use, which ties up no register in between.  */
tree
body_builder::read_parameter (unsigned index)
{
  return m_plan.parameters[index].in_table
             ? m_interface.constants->load (m_out, m_row, index)
             : m_parameters[index];
}

/* ORIGINAL, a value of the first copy, as an operand and an offset to add.  */
std::pair<tree, HOST_WIDE_INT>
body_builder::build_address (const value &original)
{
  const source &from
      = m_plan.sources[&original - m_code.values_of (m_start).begin ()];
  if (from.from == source::constant && !from.offset_parameter)
    {
      const HOST_WIDE_INT kept
          = original.kind == value_kind::global && original.use == role::address
                ? original.offset
                : 0;
      return { materialize (
                   m_out, original.type,
                   { original.kind, 0, original.base, original.offset - kept }),
               kept };
    }
  tree pointer = from.from == source::internal ? m_results[from.index]
                 : from.from == source::parameter
                     ? read_parameter (from.index)
                     : materialize (m_out, ptr_type_node,
                                    { original.kind, 0, original.base, 0 });
  if (from.offset_parameter)
    pointer = m_out.verbatim (POINTER_PLUS_EXPR, ptr_type_node, pointer,
                              read_parameter (*from.offset_parameter));
  return { pointer, from.displacement };
}

/* ORIGINAL, a value of the first copy, as one operand.  The address of a global
   stays a constant, offset and all.  */
tree
body_builder::build_value (const value &original)
{
  const auto [operand, offset] = build_address (original);
  if (offset && TREE_CODE (operand) == ADDR_EXPR)
    return materialize (m_out, original.type,
                        { original.kind, 0, original.base, original.offset });
  return displace (m_out, operand, offset);
}

/* A name for POINTER of which the expander knows that it is aligned.  */
tree
body_builder::with_alignment (tree pointer, unsigned bytes)
{
  if (TREE_CODE (pointer) != SSA_NAME)
    return pointer;
  tree aligned = m_out.verbatim (SSA_NAME, ptr_type_node, pointer);
  set_ptr_info_alignment (get_ptr_info (aligned), bytes, 0);
  return aligned;
}

/* Builds FORM from the values at NEXT, and moves past them.  */
tree
body_builder::build_term (const term &form, const value *&next)
{
  if (form.form == term::zeros)
    return build_constructor (form.type, nullptr);
  if (form.alignment > 1)
    return with_alignment (build_value (*next++), form.alignment);
  if (form.form == term::plain
      || (form.form == term::pointer && form.steps.empty ()))
    return build_value (*next++);
  tree inner, type = form.type;
  if (form.form == term::part)
    inner = build_value (*next++);
  else
    {
      auto [pointer, offset] = build_address (*next++);
      for (HOST_WIDE_INT step : form.steps)
        {
          tree index = m_out.convert_verbatim (sizetype, build_value (*next++));
          if (step != 1)
            index
                = m_out.verbatim (MULT_EXPR, sizetype, index, size_int (step));
          pointer = m_out.verbatim (POINTER_PLUS_EXPR, ptr_type_node, pointer,
                                    index);
        }
      if (form.form == term::pointer)
        return displace (m_out, pointer, offset);
      inner = memory_at (build_qualified_type (
                             type, form.is_volatile ? TYPE_QUAL_VOLATILE : 0),
                         pointer, offset);
      TREE_THIS_VOLATILE (inner) = TREE_SIDE_EFFECTS (inner) = form.is_volatile;
      if (!form.model)
        return inner;
      type = TREE_TYPE (form.model);
    }
  tree outer = copy_node (form.model);
  TREE_OPERAND (outer, 0) = inner;
  TREE_TYPE (outer) = type;
  SET_EXPR_LOCATION (outer, UNKNOWN_LOCATION);
  return outer;
}

gimple *
body_builder::build_assignment (position offset, std::vector<tree> operands)
{
  const description &what = m_descriptions[offset];
  if (what.writes_memory)
    return gimple_build_assign (operands[0], operands[1]);
  if (what.code == ERROR_MARK)
    return gimple_build_assign (m_results[offset], operands[0]);
  /* GCC 12 allows a comparison inside a conditional expression, and later
     versions do not.  Apart, it suits all.  */
  if (what.comparison != ERROR_MARK)
    {
      operands[1] = m_out.verbatim (what.comparison, boolean_type_node,
                                    operands[0], operands[1]);
      operands.erase (operands.begin ());
    }
  operands.resize (3);
  return gimple_build_assign (m_results[offset], what.code, operands[0],
                              operands[1], operands[2]);
}

/* Whether the call at OFFSET, in any copy, names what may be assembly code.  */
bool
body_builder::calls_unknown_symbol (position offset) const
{
  return std::any_of (
      m_plan.starts.begin (), m_plan.starts.end (), [&] (position start) {
        tree callee = gimple_call_fndecl (m_code[start + offset].stmt);
        return callee && DECL_EXTERNAL (callee);
      });
}

/* A Thumb routine without `.thumb_func' can be called by name, but its symbol
   lacks the bit that a pointer needs.  */
tree
body_builder::with_code_address_bit (tree address)
{
  const unsigned bit = current_addressing ().code_address_bit;
  if (!bit)
    return address;
  return m_out.verbatim (
      BIT_IOR_EXPR, pointer_sized_int_node,
      m_out.convert_verbatim (pointer_sized_int_node, address),
      build_int_cst (pointer_sized_int_node, bit));
}

/* A callee that differs is called through a type without promises such as
   `nonnull', which may have held for one of them only.  */
gcall *
body_builder::build_call (position offset, std::vector<tree> operands)
{
  const gcall *original = as_a<gcall *> (m_code[m_start + offset].stmt);
  const bool writes_memory = m_descriptions[offset].writes_memory;
  const bool is_internal = gimple_call_internal_p (original);
  auto_vec<tree> arguments;
  for (size_t i = writes_memory + !is_internal; i < operands.size (); i++)
    arguments.safe_push (operands[i]);

  gcall *call;
  if (is_internal)
    call = gimple_build_call_internal_vec (gimple_call_internal_fn (original),
                                           arguments);
  else if (tree callee = operands[writes_memory];
           gimple_call_addr_fndecl (callee))
    call = gimple_build_call_vec (gimple_call_addr_fndecl (callee), arguments);
  else
    {
      if (calls_unknown_symbol (offset))
        callee = with_code_address_bit (callee);
      tree type = plain_function_type (gimple_call_fntype (original));
      call = gimple_build_call_vec (
          m_out.verbatim (NOP_EXPR, build_pointer_type (type), callee),
          arguments);
    }
  gimple_call_set_lhs (call, writes_memory ? operands[0] : m_results[offset]);
  gimple_call_set_return_slot_opt (
      call, gimple_call_return_slot_opt_p (const_cast<gcall *> (original)));
  gimple_call_set_nothrow (
      call, std::none_of (m_plan.starts.begin (), m_plan.starts.end (),
                          [&] (position start) {
                            return m_code[start + offset].may_throw;
                          }));
  gimple_call_set_ctrl_altering (call, gimple_call_noreturn_p (call));
  return call;
}

void
body_builder::build_branch (position offset, const std::vector<tree> &operands)
{
  const array_slice<const link> links = m_code.links_of (m_start + offset);
  auto *multiway = dyn_cast<gswitch *> (m_code[m_start + offset].stmt);
  if (!multiway)
    {
      const tree_code code = m_descriptions[offset].code;
      const std::vector<region_exit> &exits = m_plan.exits;
      /* A last condition that picks the exit is itself the number of the
         exit.  */
      if (exits.size () == 2 && exits[1].size () == 1
          && exits[1][0].offset == offset && exits[0].back ().offset == offset
          && is_invertible (as_a<gcond *> (m_code[m_start + offset].stmt)))
        {
          tree taken = m_out.verbatim (
              exits[1][0].choice ? invert_tree_comparison (code, false) : code,
              boolean_type_node, operands[0], operands[1]);
          return leave (offset,
                        m_out.convert_verbatim (integer_type_node, taken));
        }
      m_out.add (gimple_build_cond (code, operands[0], operands[1], NULL_TREE,
                                    NULL_TREE));
      build_link (links[0], EDGE_TRUE_VALUE);
      build_link (links[1], EDGE_FALSE_VALUE);
      return;
    }

  std::unordered_map<basic_block, tree> labels;
  for (const link &each : links)
    labels[each.arc->dest] = gimple_block_label (build_link (each, 0)->dest);
  auto_vec<tree> cases;
  function *owner = m_code.owner (m_start).node->get_fun ();
  for (unsigned i = 0; i < gimple_switch_num_labels (multiway); i++)
    {
      tree old = gimple_switch_label (multiway, i);
      auto bound = [&] (tree limit) {
        return limit ? fold_convert (TREE_TYPE (operands[0]), limit) : limit;
      };
      cases.safe_push (build_case_label (
          bound (CASE_LOW (old)), bound (CASE_HIGH (old)),
          labels[gimple_switch_label_bb (owner, multiway, i)]));
    }
  tree otherwise = cases[0];
  cases.ordered_remove (0);
  m_out.add (gimple_build_switch (operands[0], otherwise, cases));
}

/* Every edge gets a block of its own, where a PHI's argument can be
   computed.  */
edge
body_builder::build_link (const link &original, int flags)
{
  basic_block from = m_out.block ();
  m_out.set_block (new_block (
      from, from->count.apply_probability (original.arc->probability)));
  edge arc = make_edge (from, m_out.block (), flags);
  arc->probability = flags == EDGE_FALLTHRU ? profile_probability::always ()
                                            : original.arc->probability;
  const position offset = original.from - m_start;
  if (original.to - m_start < m_plan.length)
    m_edges[original.arc] = make_single_succ_edge (
        m_out.block (), m_blocks[original.to - m_start], EDGE_FALLTHRU);
  else
    {
      const exit_edge first = m_plan.exits[0][0];
      const link &first_exit
          = m_code.links_of (m_start + first.offset)[first.choice];
      leave (offset, build_int_cst (integer_type_node,
                                    original.arrival != first_exit.arrival));
    }
  m_out.set_block (from);
  return arc;
}

/* Ends the current block by going to the return, as the entry at OFFSET leaves
   the region by the exit SELECTOR.  */
void
body_builder::leave (position offset, tree selector)
{
  m_endings.push_back (
      { make_single_succ_edge (m_out.block (), m_return_block, EDGE_FALLTHRU),
        offset, selector });
}

/* Comes last, since an argument may be defined further down a loop.  */
void
body_builder::fill_phis ()
{
  for (position offset = 0; offset < m_plan.length; offset++)
    if (m_code[m_start + offset].kind == entry_kind::phi)
      {
        const value *next = m_code.values_of (m_start + offset).begin ();
        for (const link &each : m_code.links_of (m_start + offset))
          {
            edge arc = m_edges[each.arc];
            m_out.set_block (arc->src);
            add_phi_arg (as_a<gphi *> (SSA_NAME_DEF_STMT (m_results[offset])),
                         build_value (*next++), arc, UNKNOWN_LOCATION);
          }
      }
}

/* The value that PICK gives for whichever ending was taken.  */
tree
body_builder::merge (tree type,
                     const std::function<tree (const ending &)> &pick)
{
  if (m_endings.size () == 1)
    return pick (m_endings[0]);
  gphi *phi = create_phi_node (make_ssa_name (type), m_return_block);
  for (const ending &each : m_endings)
    add_phi_arg (phi, pick (each), each.arc, UNKNOWN_LOCATION);
  return gimple_phi_result (phi);
}

/* Gathers the results over all endings, stores those that go through the
   record, and returns the rest.  */
void
body_builder::build_return ()
{
  std::vector<tree> values;
  if (m_interface.results.has_selector)
    values.push_back (merge (integer_type_node, [] (const ending &taken) {
      return taken.selector;
    }));
  for (position output : m_plan.outputs)
    {
      const entry &definition = m_code[m_start + output];
      values.push_back (
          merge (definition.result_type, [&] (const ending &taken) {
            /* The caller does not use what this path did not define.  */
            return definition.place.dominates (
                       m_code[m_start + taken.offset].place)
                       ? m_results[output]
                       : build_zero_cst (definition.result_type);
          }));
    }
  m_out.set_block (m_return_block);
  for (unsigned i = m_interface.results.returned; i < values.size (); i++)
    m_out.store (m_interface.in_record (m_record, i), values[i]);
  m_out.add (gimple_build_return (m_interface.pack (m_out, values)));
  make_single_succ_edge (m_return_block, EXIT_BLOCK_PTR_FOR_FN (cfun), 0);
}

} // namespace

profile_count
local_count (basic_block block)
{
  return block->count.initialized_p () ? block->count.guessed_local ()
                                       : block->count;
}

void
build_body_code (const listing &code, const signature &interface)
{
  body_builder (code, interface).run ();
}

void
build_deferred_call (const listing &code, const signature &interface,
                     gimple_builder &out, std::vector<tree> parameters,
                     tree row, tree result)
{
  out.add (body_builder (code, interface)
               .build_deferred_call (out, std::move (parameters), row, result));
}

} // namespace peepx::outline
