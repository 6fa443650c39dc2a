#include "loops/masked-access.h"

namespace peepx::loops
{
namespace
{

/* Those that a load and a store have in common.  The second gives the alignment
   by its value, and what may alias the cells by its type.  */
std::vector<tree>
arguments_for (gimple_builder &out, tree cells, tree mask)
{
  tree type = TREE_TYPE (cells), offset = TREE_OPERAND (cells, 1);
  return { out.offset (TREE_OPERAND (cells, 0),
                       fold_convert (sizetype, offset)),
           build_int_cst (TREE_TYPE (offset), TYPE_ALIGN (type)),
           out.verbatim (NE_EXPR, truth_type_for (TYPE_MAIN_VARIANT (type)),
                         mask, build_zero_cst (TREE_TYPE (mask))) };
}

} // namespace

bool
has_masked_access (tree vector)
{
  if (!VECTOR_MODE_P (TYPE_MODE (vector)))
    return false;
  const tree_pair types (vector, truth_type_for (vector));
  return direct_internal_fn_supported_p (IFN_MASK_LOAD, types,
                                         OPTIMIZE_FOR_SPEED)
         && direct_internal_fn_supported_p (IFN_MASK_STORE, types,
                                            OPTIMIZE_FOR_SPEED);
}

tree
masked_load (gimple_builder &out, tree cells, tree mask)
{
  tree type = TYPE_MAIN_VARIANT (TREE_TYPE (cells));
  std::vector<tree> arguments = arguments_for (out, cells, mask);
  if (BUILDING_GCC_MAJOR >= 15)
    arguments.push_back (build_zero_cst (type));
  return out.call (IFN_MASK_LOAD, type, arguments);
}

void
masked_store (gimple_builder &out, tree cells, tree mask, tree value)
{
  std::vector<tree> arguments = arguments_for (out, cells, mask);
  arguments.push_back (
      out.convert (TYPE_MAIN_VARIANT (TREE_TYPE (cells)), value));
  out.call (IFN_MASK_STORE, NULL_TREE, arguments);
}

} // namespace peepx::loops
