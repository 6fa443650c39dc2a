#include "loops/generate/function/context.h"

#include "loops/generate/function/operations.h"
#include "loops/generate/memory/pool.h"

namespace peepx::loops
{
namespace
{

using op = index_expr::op;

unsigned
aligned (unsigned bytes)
{
  return ROUND_UP (bytes, buffer_alignment);
}

/* Whether ONE may raise a floating-point exception, though GCC takes it for
   harmless.  In `if (x >= 0) y = sqrt (x)', if-conversion would take the root
   of every lane and mask only the store.  */
bool
may_trap_if_converted (const node &one)
{
  return flag_trapping_math
         && (code_of (one) == FIX_TRUNC_EXPR || one.kind == node_kind::call);
}

/* ERROR_MARK if CODE is no operation on two integers that gives a third.  */
tree_code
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

} // namespace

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

/* A temporary that is not expanded lives in a variable.  It starts at zero only
   so that no path reads an undefined value.  */
function_context::function_context (const scop &scop, const scop_trees &trees,
                                    const plan &plan, function_builder &out,
                                    bindings given, tree slot,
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
        out.store (m_variables[a], known.temporaries[a]
                                       ? known.temporaries[a]
                                       : build_zero_cst (type));
      }
}

bindings
function_context::snapshot ()
{
  bindings now = known;
  /* Coordinates belong to one assignment, and are bound anew for the next.  */
  std::fill_n (now.symbols.begin (), coordinate_symbols, NULL_TREE);
  for (unsigned a = 0; a < m_variables.size (); a++)
    if (m_variables[a])
      now.temporaries[a] = out.assign (m_variables[a]);
  return now;
}

/* The panels come first, then the scratch area, and in a slot of the pool the
   sums of a tile.  */
tree
function_context::buffer (unsigned offset)
{
  if (!slot && !m_stack_buffers)
    m_stack_buffers = out.stack_buffer (aligned (schedule.panel_bytes)
                                            + schedule.scratch_bytes,
                                        buffer_alignment);
  return out.offset (slot ? slot : m_stack_buffers, size_int (offset));
}

tree
function_context::panel ()
{
  return buffer (0);
}

tree
function_context::scratch ()
{
  return buffer (aligned (schedule.panel_bytes));
}

/* Without a slot the sums are on the stack, aligned no more than their size
   needs: to realign the stack pointer costs stack too.  */
tree
function_context::staging (unsigned bytes)
{
  const unsigned offset
      = aligned (schedule.panel_bytes) + aligned (schedule.scratch_bytes);
  if (!slot)
    return out.stack_buffer (
        bytes, std::min<unsigned> (least_bit_hwi (bytes), buffer_alignment));
  gcc_assert (offset + bytes <= slot_bytes ());
  return buffer (offset);
}

tree
function_context::index (const index_expr &e, division how)
{
  if (e.code == op::constant)
    return index_constant (e.value);
  if (e.code == op::variable)
    return known.symbols[e.value];
  if (e.code == op::select)
    {
      tree test = condition (e.operands[0], how),
           then = index (e.operands[1], how);
      return out.select (test, then, index (e.operands[2], how));
    }
  tree_code code = arithmetic_code (e.code);
  if (code == ERROR_MARK)
    return out.convert (index_type (), condition (e, how));
  tree a = index (e.operands[0], how), b = index (e.operands[1], how);
  /* An arithmetic shift rounds down.  */
  if (code == FLOOR_DIV_EXPR && integer_pow2p (b))
    return out.arithmetic (RSHIFT_EXPR, a, index_constant (tree_log2 (b)));
  return how == division::as_in_source ? out.fold (code, index_type (), a, b)
                                       : out.arithmetic (code, a, b);
}

/* Both sides of `and' and `or' are computed: neither can trap.  */
tree
function_context::condition (const index_expr &e, division how)
{
  if (e.code == op::equal || e.code == op::at_most)
    {
      tree a = index (e.operands[0], how);
      return out.compare (e.code == op::equal ? EQ_EXPR : LE_EXPR, a,
                          index (e.operands[1], how));
    }
  if (e.code == op::both || e.code == op::either)
    {
      tree a = condition (e.operands[0], how);
      return out.fold (e.code == op::both ? BIT_AND_EXPR : BIT_IOR_EXPR,
                       boolean_type_node, a, condition (e.operands[1], how));
    }
  return out.compare (NE_EXPR, index (e, how), index_constant (0));
}

/* After skewing, the terms of a subscript may be far larger than their sum.  */
tree
function_context::subscript (const index_expr &e)
{
  if (e.code != op::add && e.code != op::subtract && e.code != op::multiply)
    return out.convert (sizetype, index (e, division::as_in_source));
  tree a = subscript (e.operands[0]);
  return out.fold (arithmetic_code (e.code), sizetype, a,
                   subscript (e.operands[1]));
}

/* The whole sum is written for every access.  GCC then hoists what does not
   change, and turns the rest into pointers that step.  */
tree
function_context::address (const cell &place)
{
  tree bytes = size_zero_node;
  for (unsigned d = 0; d < place.subscripts.size (); d++)
    {
      tree stride = place.where == cell::place::scratch
                        ? TYPE_SIZE_UNIT (element_of (place))
                        : known.strides[place.array][d];
      bytes = out.fold (PLUS_EXPR, sizetype, bytes,
                        out.fold (MULT_EXPR, sizetype,
                                  subscript (place.subscripts[d]), stride));
    }
  return out.offset (known.bases[place.array], bytes);
}

/* The access keeps the alias set of the source's.  Each array also gets a base
   of its own in the clique, since the run-time check has shown that they are
   apart: that is what lets GCC vectorize without checks of its own.  */
tree
function_context::memory (const cell &place, tree address, tree type,
                          int bytes_on)
{
  bool is_scratch = place.where == cell::place::scratch;
  /* A vector of cells is only as aligned as one cell is.  */
  unsigned alignment = is_scratch ? TYPE_ALIGN (element_of (place))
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
function_context::place_of (const cell &place)
{
  if (place.where == cell::place::variable)
    return m_variables[place.array];
  return memory (place, address (place), element_of (place));
}

void
function_context::store (const cell &place, tree value)
{
  tree target = place_of (place);
  out.store (target, out.convert (TREE_TYPE (target), value));
}

tree
function_context::evaluate (const assignment &what, const node &one,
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
      return apply_operation (out, code_of (one), trees.type_of (one),
                              operands);
    case node_kind::call:
      break;
    }
  const callee &called = trees.functions[one.index];
  return called.decl ? out.call (called.decl, trees.type_of (one), operands)
                     : out.call (as_internal_fn (called.function),
                                 trees.type_of (one), operands);
}

/* Nodes up to the guard are safe everywhere.  The others, and the address of
   the store, are computed only where it holds.  */
void
function_context::run (const assignment &what, const std::vector<tree> &given)
{
  out.move_to (trees.statements[what.origin]);
  std::vector<tree> values;
  /* Operands come before their users, so the nodes are computed in order.  */
  auto evaluate_before = [&] (std::size_t end) {
    while (values.size () < end)
      {
        const node &one = what.nodes[values.size ()];
        std::vector<tree> operands;
        for (unsigned operand : one.operands)
          operands.push_back (values[operand]);
        const std::size_t n = values.size ();
        values.push_back (n < given.size () && given[n]
                              ? given[n]
                              : evaluate (what, one, operands));
      }
  };
  auto finish = [&] {
    evaluate_before (what.nodes.size ());
    store (what.write, values[what.value]);
  };
  if (!what.guard)
    return finish ();
  evaluate_before (*what.guard + 1);
  if (std::any_of (what.nodes.begin () + *what.guard + 1, what.nodes.end (),
                   may_trap_if_converted))
    out.keep_loops_scalar ();
  out.branch (values[*what.guard], finish, {}, profile_probability::even ());
}

} // namespace peepx::loops
