#include "support/gcc.h"

#include "outline/gimple/emitter.h"

namespace peepx::outline
{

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

} // namespace peepx::outline
