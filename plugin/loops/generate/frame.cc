#include "loops/generate/frame.h"

#include "loops/generate/buffers.h"

/* Its header is not one that a plugin can include.  */
int can_mult_highpart_p (machine_mode, bool);

namespace peepx::loops
{

using op = index_expr::op;

static unsigned
aligned (unsigned bytes)
{
  return ROUND_UP (bytes, buffer_alignment);
}

/* Whether ONE may raise a floating-point exception, though GCC's if-conversion
   would run it on the lanes that a guard turns off.  */
static bool
traps_unbeknown_to_gcc (const node &one)
{
  return flag_trapping_math
         && (code_of (one) == FIX_TRUNC_EXPR || one.kind == node_kind::call);
}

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
              function_builder &out, bindings given, tree slot,
              std::vector<tree> &thread_functions)
    : model (scop), trees (trees), schedule (plan), out (out),
      known (std::move (given)), slot (slot),
      thread_functions (thread_functions), m_variables (scop.arrays.size ())
{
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

/* The panels come first, then the scratch area, and in a slot of the pool the
   sums of a tile.  */
tree
frame::buffer (unsigned offset)
{
  if (!slot && !m_stack_buffers)
    m_stack_buffers = out.stack_buffer (aligned (schedule.panel_bytes)
                                            + schedule.scratch_bytes,
                                        buffer_alignment);
  return out.offset (slot ? slot : m_stack_buffers, size_int (offset));
}

tree
frame::panel ()
{
  return buffer (0);
}

tree
frame::scratch ()
{
  return buffer (aligned (schedule.panel_bytes));
}

tree
frame::staging (unsigned bytes)
{
  const unsigned offset
      = aligned (schedule.panel_bytes) + aligned (schedule.scratch_bytes);
  if (!slot)
    return out.stack_buffer (
        bytes, std::min<unsigned> (least_bit_hwi (bytes), buffer_alignment));
  gcc_assert (offset + bytes <= slot_bytes);
  return buffer (offset);
}

/* Whether GCC would call libgcc for CODE with DIVISOR.  A program that never
   divides may not be linked with it.  */
static bool
needs_library (tree_code code, tree divisor)
{
  /* x86 has only a pattern that gives the remainder too.  */
#ifdef HAVE_divmodsi4
  if (HAVE_divmodsi4)
    return false;
#endif
  const machine_mode mode = TYPE_MODE (index_type ());
  return (code == TRUNC_DIV_EXPR || code == FLOOR_DIV_EXPR
          || code == TRUNC_MOD_EXPR)
         && !have_insn_for (DIV, mode) && !integer_pow2p (divisor)
         && !(CONSTANT_CLASS_P (divisor) && can_mult_highpart_p (mode, false));
}

/* Long division, for a positive DIVISOR.  */
tree
frame::divide_bit_by_bit (tree_code code, tree dividend, tree divisor)
{
  tree zero = index_constant (0), one = index_constant (1);
  if (CONSTANT_CLASS_P (dividend) && CONSTANT_CLASS_P (divisor))
    return out.compute (code, index_type (), dividend, divisor);
  auto select = [&] (tree test, tree then, tree otherwise) {
    return out.compute (COND_EXPR, index_type (), test, then, otherwise);
  };
  /* Rounded down, -N / D is -((N + D - 1) / D).  */
  tree is_negative = compare (LT_EXPR, dividend, zero);
  tree bias = code == FLOOR_DIV_EXPR ? add (divisor, -1) : zero;
  tree rest = out.variable (index_type ()),
       total = out.variable (index_type ());
  out.write (rest, select (is_negative, subtract (bias, dividend), dividend));
  out.write (total, zero);
  tree top = index_constant (TYPE_PRECISION (index_type ()) - 2);
  out.count (zero, top, one, loop_kind::brief, [&] (tree done) {
    tree bit = subtract (top, done), left = out.read (rest);
    out.branch (
        compare (GE_EXPR, arithmetic (RSHIFT_EXPR, left, bit), divisor), [&] {
          out.write (rest,
                     subtract (left, arithmetic (LSHIFT_EXPR, divisor, bit)));
          out.write (total, add (out.read (total),
                                 arithmetic (LSHIFT_EXPR, one, bit)));
        });
  });
  tree size = out.read (code == TRUNC_MOD_EXPR ? rest : total);
  return select (is_negative, subtract (zero, size), size);
}

tree
frame::arithmetic (tree_code code, tree a, tree b)
{
  /* A subscript divides only where the source does, and more often.  */
  if (!m_is_in_subscript && needs_library (code, b))
    return divide_bit_by_bit (code, a, b);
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
  m_is_in_subscript = true;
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
  m_is_in_subscript = false;
  return out.offset (known.bases[place.array], bytes);
}

tree
buffer_memory (tree address, tree type, int bytes_on)
{
  tree memory = fold_build2 (MEM_REF, type, address,
                             build_int_cst (ptr_type_node, bytes_on));
  /* Its base is 0, which no array has.  */
  MR_DEPENDENCE_CLIQUE (memory) = array_clique;
  return memory;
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
  if (std::any_of (what.nodes.begin () + *what.guard + 1, what.nodes.end (),
                   traps_unbeknown_to_gcc))
    out.keep_loops_scalar ();
  out.branch (values[*what.guard], store, {}, profile_probability::even ());
}

} // namespace peepx::loops
