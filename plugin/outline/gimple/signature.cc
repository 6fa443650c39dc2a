#include "support/gcc.h"

#include "outline/gimple/signature.h"

namespace peepx::outline
{
namespace
{

/* Every passable type fits in a cell of the record of results.  */
tree
cell_type ()
{
  return build_aligned_type (
      uint64_type_node,
      std::max (TYPE_ALIGN (uint64_type_node), TYPE_ALIGN (double_type_node)));
}

tree
word_type ()
{
  return build_nonstandard_integer_type (BITS_PER_WORD, true);
}

} // namespace

void
emitter::add (gimple *stmt) const
{
  gimple_set_location (stmt, location);
  /* The original statement has had its warnings.  */
  suppress_warning (stmt);
  gimple_stmt_iterator end = gsi_last_bb (block);
  gsi_insert_after (&end, stmt, GSI_NEW_STMT);
}

tree
emitter::compute (tree type, tree_code code, tree first, tree second) const
{
  tree result = make_ssa_name (type);
  add (gimple_build_assign (result, code, first, second));
  return result;
}

tree
emitter::fetch (tree reference) const
{
  tree result = make_ssa_name (TYPE_MAIN_VARIANT (TREE_TYPE (reference)));
  add (gimple_build_assign (result, reference));
  return result;
}

tree
emitter::convert (tree type, tree operand) const
{
  if (CONSTANT_CLASS_P (operand))
    return fold_convert (type, operand);
  return useless_type_conversion_p (type, TREE_TYPE (operand))
             ? operand
             : compute (type, NOP_EXPR, operand);
}

tree
emitter::displace (tree operand, HOST_WIDE_INT amount) const
{
  tree type = TREE_TYPE (operand);
  if (amount == 0)
    return operand;
  if (POINTER_TYPE_P (type))
    return compute (ptr_type_node, POINTER_PLUS_EXPR, operand,
                    size_int (amount));
  tree wrapping = unsigned_type_for (type);
  return convert (type,
                  compute (wrapping, PLUS_EXPR, convert (wrapping, operand),
                           build_int_cst (wrapping, amount)));
}

tree
emitter::materialize (tree type, const argument &what) const
{
  if (what.kind == value_kind::absolute)
    return build_int_cst (type, what.offset);
  if (what.kind == value_kind::name || what.kind == value_kind::number)
    return displace (what.base, what.offset);
  if (DECL_P (what.base))
    TREE_ADDRESSABLE (what.base) = 1;
  tree address = build_fold_addr_expr (what.base);
  return what.offset ? build1 (ADDR_EXPR, build_pointer_type (char_type_node),
                               memory_at (char_type_node, address, what.offset))
                     : address;
}

tree
memory_at (tree type, tree pointer, HOST_WIDE_INT offset)
{
  tree any = build_pointer_type_for_mode (char_type_node, ptr_mode, true);
  return build2 (MEM_REF, type, pointer, build_int_cst (any, offset));
}

tree
passed_type (tree type)
{
  /* Some ABIs widen small integers, and then both sides must agree on it.  */
  return INTEGRAL_TYPE_P (type)
                 && TYPE_PRECISION (type) < TYPE_PRECISION (integer_type_node)
             ? integer_type_node
             : type;
}

signature::signature (const listing &code, const plan &chosen)
    : chosen (chosen),
      results (code, chosen.starts[0], chosen.outputs, chosen.exits.size ())
{
  const unsigned count = chosen.parameters.size ();
  order.assign (count, count);
  std::deque<unsigned> unplaced;
  for (unsigned i = 0; i < count; i++)
    if (const std::optional<unsigned> place = chosen.parameters[i].passed_on_as;
        place && *place < count && order[*place] == count)
      order[*place] = i;
    else
      unplaced.push_back (i);
  for (unsigned &place : order)
    if (place == count)
      {
        place = unplaced.front ();
        unplaced.pop_front ();
      }
}

std::vector<tree>
signature::parameter_types () const
{
  std::vector<tree> types;
  for (unsigned index : order)
    types.push_back (passed_type (chosen.parameters[index].type));
  if (has_record ())
    types.push_back (ptr_type_node);
  return types;
}

tree
signature::return_type () const
{
  if (results.returned == 2)
    return build_nonstandard_integer_type (2 * BITS_PER_WORD, true);
  return results.returned ? results.types[0] : void_type_node;
}

tree
signature::record_type () const
{
  return build_array_type_nelts (cell_type (),
                                 results.types.size () - results.returned);
}

tree
signature::in_record (tree pointer, unsigned index) const
{
  return memory_at (results.types[index], pointer,
                    (index - results.returned)
                        * int_size_in_bytes (cell_type ()));
}

tree
signature::pack (const emitter &out, const std::vector<tree> &values) const
{
  if (results.returned < 2)
    return results.returned ? values[0] : NULL_TREE;
  tree first = out.convert (word_type (), values[0]);
  tree second = out.convert (word_type (), values[1]);
  tree pair = out.compute (build_complex_type (word_type ()), COMPLEX_EXPR,
                           first, second);
  return out.fetch (build1 (VIEW_CONVERT_EXPR, return_type (), pair));
}

std::vector<tree>
signature::unpack (const emitter &out, tree packed) const
{
  if (results.returned < 2)
    return std::vector<tree> (results.returned, packed);
  tree pair = out.fetch (
      build1 (VIEW_CONVERT_EXPR, build_complex_type (word_type ()), packed));
  std::vector<tree> values;
  for (tree_code half : { REALPART_EXPR, IMAGPART_EXPR })
    values.push_back (
        out.convert (results.types[values.size ()],
                     out.fetch (build1 (half, word_type (), pair))));
  return values;
}

} // namespace peepx::outline
