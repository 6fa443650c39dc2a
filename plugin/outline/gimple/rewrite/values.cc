#include "support/gcc.h"

#include "outline/gimple/rewrite/values.h"

namespace peepx::outline
{

tree
invariant (tree type, const argument &what)
{
  if (what.kind == value_kind::absolute)
    return build_int_cst (type, what.offset);
  if (what.kind == value_kind::number)
    return what.base;
  if (DECL_P (what.base))
    TREE_ADDRESSABLE (what.base) = 1;
  tree address = build_fold_addr_expr (what.base);
  return what.offset ? build1 (ADDR_EXPR, build_pointer_type (char_type_node),
                               memory_at (char_type_node, address, what.offset))
                     : address;
}

tree
materialize (gimple_builder &out, tree type, const argument &what)
{
  return what.kind == value_kind::name || what.kind == value_kind::number
             ? displace (out, what.base, what.offset)
             : invariant (type, what);
}

tree
displace (gimple_builder &out, tree operand, HOST_WIDE_INT amount)
{
  tree type = TREE_TYPE (operand);
  if (amount == 0)
    return operand;
  if (POINTER_TYPE_P (type))
    return out.verbatim (POINTER_PLUS_EXPR, ptr_type_node, operand,
                         size_int (amount));
  tree wrapping = unsigned_type_for (type);
  tree sum = out.verbatim (PLUS_EXPR, wrapping,
                           out.convert_verbatim (wrapping, operand),
                           build_int_cst (wrapping, amount));
  return out.convert_verbatim (type, sum);
}

tree
memory_at (tree type, tree pointer, HOST_WIDE_INT offset)
{
  tree any = build_pointer_type_for_mode (char_type_node, ptr_mode, true);
  return build2 (MEM_REF, type, pointer, build_int_cst (any, offset));
}

} // namespace peepx::outline
