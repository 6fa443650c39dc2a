#include "loops/generate/frame.h"

namespace peepx::loops
{

using op = index_expr::op;

/* Tells GCC that arrays do not overlap.  Clique 1 is kept for `restrict'.  */
constexpr unsigned short array_clique = 2;

std::vector<tree *>
bindings::to_pass ()
{
  std::vector<tree *> all;
  auto add = [&] (tree &value) {
    if (value && !CONSTANT_CLASS_P (value))
      all.push_back (&value);
  };
  for (std::vector<tree> *list : { &symbols, &bases, &temporaries })
    std::for_each (list->begin (), list->end (), add);
  for (std::vector<tree> &list : strides)
    std::for_each (list.begin (), list.end (), add);
  std::for_each (invariants.begin (), invariants.end (), add);
  return all;
}

frame::frame (const scop &scop, const scop_trees &trees, const plan &plan,
              function_builder &out, bindings given)
    : model (scop), trees (trees), schedule (plan), out (out),
      known (std::move (given)), m_variables (scop.arrays.size ())
{
  cfun->last_clique = array_clique;
  for (unsigned a = 0; a < scop.arrays.size (); a++)
    if (scop.arrays[a].kind == storage::temporary)
      {
        tree type = trees.element_of (scop.arrays[a]);
        m_variables[a] = out.variable (type);
        out.write (m_variables[a], known.temporaries[a]
                                       ? known.temporaries[a]
                                       : build_zero_cst (type));
      }
}

bindings
frame::snapshot ()
{
  bindings now = known;
  std::fill_n (now.symbols.begin (), coordinate_symbols, NULL_TREE);
  for (unsigned a = 0; a < m_variables.size (); a++)
    if (m_variables[a])
      now.temporaries[a] = out.read (m_variables[a]);
  return now;
}

tree
frame::panel ()
{
  if (!m_panel)
    m_panel = out.stack_buffer (schedule.panel_bytes);
  return m_panel;
}

tree
frame::scratch ()
{
  if (!m_scratch)
    m_scratch = out.stack_buffer (schedule.scratch_bytes);
  return m_scratch;
}

tree
frame::arithmetic (tree_code code, tree a, tree b)
{
  return out.compute (code, index_type (), a, b);
}

tree
frame::scale (tree a, std::int64_t factor)
{
  return arithmetic (MULT_EXPR, a, index_constant (factor));
}

tree
frame::compare (tree_code code, tree a, tree b)
{
  return out.compute (code, boolean_type_node, a, b);
}

tree
frame::both (tree a, tree b)
{
  return out.compute (BIT_AND_EXPR, boolean_type_node, a, b);
}

static tree_code
arithmetic_code (op code)
{
  switch (code)
    {
    case op::add:
      return PLUS_EXPR;
    case op::subtract:
      return MINUS_EXPR;
    case op::multiply:
      return MULT_EXPR;
    case op::min:
      return MIN_EXPR;
    case op::max:
      return MAX_EXPR;
    case op::floor_divide:
      return FLOOR_DIV_EXPR;
    case op::truncate_divide:
      return TRUNC_DIV_EXPR;
    case op::remainder:
      return TRUNC_MOD_EXPR;
    default:
      return ERROR_MARK;
    }
}

tree
frame::index (const index_expr &e)
{
  if (e.code == op::constant)
    return index_constant (e.value);
  if (e.code == op::variable)
    return known.symbols[e.value];
  if (e.code == op::select)
    {
      tree test = condition (e.operands[0]), then = index (e.operands[1]);
      return out.compute (COND_EXPR, index_type (), test, then,
                          index (e.operands[2]));
    }
  tree_code code = arithmetic_code (e.code);
  if (code == ERROR_MARK)
    return out.convert (index_type (), condition (e));
  tree a = index (e.operands[0]), b = index (e.operands[1]);
  if (code == FLOOR_DIV_EXPR && integer_pow2p (b))
    return arithmetic (RSHIFT_EXPR, a, index_constant (tree_log2 (b)));
  return arithmetic (code, a, b);
}

tree
frame::condition (const index_expr &e)
{
  if (e.code == op::equal || e.code == op::at_most)
    {
      tree a = index (e.operands[0]);
      return compare (e.code == op::equal ? EQ_EXPR : LE_EXPR, a,
                      index (e.operands[1]));
    }
  if (e.code == op::both || e.code == op::either)
    {
      tree a = condition (e.operands[0]);
      return out.compute (e.code == op::both ? BIT_AND_EXPR : BIT_IOR_EXPR,
                          boolean_type_node, a, condition (e.operands[1]));
    }
  return compare (NE_EXPR, index (e), index_constant (0));
}

/* E in sizetype, where its terms may be far larger than their sum.  */
tree
frame::wrapping_index (const index_expr &e)
{
  if (e.code != op::add && e.code != op::subtract && e.code != op::multiply)
    return out.convert (sizetype, index (e));
  tree a = wrapping_index (e.operands[0]);
  return out.compute (arithmetic_code (e.code), sizetype, a,
                      wrapping_index (e.operands[1]));
}

tree
frame::address (const cell &place)
{
  tree bytes = size_zero_node;
  for (unsigned d = 0; d < place.subscripts.size (); d++)
    {
      tree stride
          = place.where == cell::place::scratch
                ? TYPE_SIZE_UNIT (trees.element_of (model.arrays[place.array]))
                : known.strides[place.array][d];
      bytes = out.compute (PLUS_EXPR, sizetype, bytes,
                           out.compute (MULT_EXPR, sizetype,
                                        wrapping_index (place.subscripts[d]),
                                        stride));
    }
  return out.offset (known.bases[place.array], bytes);
}

tree
buffer_memory (tree address, tree type, int bytes_on)
{
  return fold_build2 (MEM_REF, type, address,
                      build_int_cst (ptr_type_node, bytes_on));
}

tree
frame::memory (const cell &place, tree address, tree type, int bytes_on)
{
  const array &target = model.arrays[place.array];
  bool is_scratch = place.where == cell::place::scratch;
  unsigned alignment = is_scratch ? TYPE_ALIGN (trees.element_of (target))
                                  : trees.arrays[place.array].alignment;
  if (alignment < TYPE_ALIGN (type))
    type = build_aligned_type (type, alignment);
  tree cells = fold_build2 (
      MEM_REF, type, address,
      build_int_cst (is_scratch ? ptr_type_node
                                : trees.arrays[place.array].alias_pointer_type,
                     bytes_on));
  /* Temporaries take turns in scratch, so they count as one array.  */
  MR_DEPENDENCE_CLIQUE (cells) = array_clique;
  MR_DEPENDENCE_BASE (cells) = is_scratch ? 1 : place.array + 2;
  return cells;
}

tree
frame::place_of (const cell &place)
{
  if (place.where == cell::place::variable)
    return m_variables[place.array];
  return memory (place, address (place),
                 trees.element_of (model.arrays[place.array]));
}

tree
frame::evaluate (const assignment &what, const node &one,
                 const std::vector<tree> &operands)
{
  switch (one.kind)
    {
    case node_kind::constant:
      return out.convert (trees.type_of (one), trees.constants[one.index]);
    case node_kind::invariant:
      return out.convert (trees.type_of (one), known.invariants[one.index]);
    case node_kind::iterator:
      return out.convert (trees.type_of (one),
                          index (what.counters[one.index]));
    case node_kind::parameter:
      return out.convert (trees.type_of (one),
                          known.symbols[coordinate_symbols + one.index]);
    case node_kind::read:
      return out.convert (trees.type_of (one), load (what.reads[one.index]));
    case node_kind::operation:
      return out.apply (code_of (one), trees.type_of (one), operands);
    case node_kind::call:
      break;
    }
  auto_vec<tree> arguments;
  for (tree operand : operands)
    arguments.safe_push (operand);
  const callee &called = trees.functions[one.index];
  return out.call (called.decl ? gimple_build_call_vec (called.decl, arguments)
                               : gimple_build_call_internal_vec (
                                   as_internal_fn (called.function), arguments),
                   trees.type_of (one));
}

void
frame::run (const assignment &what, const std::vector<tree> &given)
{
  out.set_location (trees.statements[what.origin]);
  std::vector<tree> values;
  auto evaluate_before = [&] (std::size_t end) {
    while (values.size () < end)
      {
        const node &one = what.nodes[values.size ()];
        std::vector<tree> operands;
        for (unsigned operand : one.operands)
          operands.push_back (values[operand]);
        bool is_given = one.kind == node_kind::read && one.index < given.size ()
                        && given[one.index];
        values.push_back (
            is_given ? out.convert (trees.type_of (one), given[one.index])
                     : evaluate (what, one, operands));
      }
  };
  auto store = [&] {
    evaluate_before (what.nodes.size ());
    tree place = place_of (what.write);
    out.write (place, out.convert (TREE_TYPE (place), values[what.value]));
  };
  if (!what.guard)
    return store ();
  evaluate_before (*what.guard + 1);
  out.branch (values[*what.guard], store, {}, profile_probability::even ());
}

} // namespace peepx::loops
