/* There are three ways to name a piece.  GCC optimizes the first best:

     MEM[&a + 20]                          the offset is constant
     BIT_FIELD_REF <a, 32, 160>            the vector is itself such a part
     VIEW_CONVERT_EXPR<int[4]>(a[i])[1]    the path has a variable in it  */

#include "scalarize/operations/memory.h"

#include "support/options.h"

namespace peepx::scalarize
{

namespace
{

/* Such a reference has no address to add an offset to.  */
bool
contains_bit_field (tree reference)
{
  for (; handled_component_p (reference);
       reference = TREE_OPERAND (reference, 0))
    if (TREE_CODE (reference) == BIT_FIELD_REF
        || (TREE_CODE (reference) == COMPONENT_REF
            && DECL_BIT_FIELD (TREE_OPERAND (reference, 1))))
      return true;
  return false;
}

/* TYPE in the address space of REFERENCE, with the alignment known OFFSET bytes
   into it.  */
tree
access_type (tree type, tree reference, unsigned offset)
{
  unsigned alignment = get_object_alignment (reference);
  if (offset != 0)
    alignment = std::min<unsigned> (alignment,
                                    least_bit_hwi (offset) * BITS_PER_UNIT);
  addr_space_t space
      = TYPE_ADDR_SPACE (TREE_TYPE (get_base_address (reference)));
  type = build_qualified_type (type, ENCODE_QUAL_ADDR_SPACE (space));
  /* Alignment beyond the type's own lets the target pair accesses up.  */
  return alignment == TYPE_ALIGN (type) ? type
                                        : build_aligned_type (type, alignment);
}

/* The MEM_REF or TARGET_MEM_REF REFERENCE, moved by OFFSET bytes and given the
   type TYPE.  */
tree
displaced (tree reference, tree type, poly_int64 offset)
{
  tree result = unshare_expr (reference);
  tree displacement = TREE_OPERAND (result, 1);
  TREE_TYPE (result) = type;
  TREE_OPERAND (result, 1)
      = int_const_binop (PLUS_EXPR, displacement,
                         build_int_cst (TREE_TYPE (displacement), offset));
  return result;
}

} // namespace

tree
reference_of (const operation &op)
{
  return op.kind == operation_kind::load ? gimple_assign_rhs1 (op.stmt)
                                         : gimple_assign_lhs (op.stmt);
}

/* A volatile vector is one access of its full width, which a device may
   insist on.  A non-temporal store has no scalar form.  */
const char *
refusal_of_access (const operation &op)
{
  tree reference = reference_of (op);
  tree base = get_base_address (reference);
  if (gimple_has_volatile_ops (op.stmt))
    return "the access is volatile";
  if (!options ().scalarize_load_store.value_or (true))
    return "scalarize-load-store is 0";
  if (gimple_assign_nontemporal_move_p (as_a<gassign *> (op.stmt)))
    return "the store bypasses the cache";
  if (!base || (VAR_P (base) && DECL_HARD_REGISTER (base))
      || TREE_CODE (base) == SSA_NAME
      || (CONSTANT_CLASS_P (base) && TREE_CODE (base) != STRING_CST))
    return "the vector is tied to a register";
  if (reverse_storage_order_for_component_p (reference)
      || (TREE_CODE (reference) == MEM_REF
          && REF_REVERSE_STORAGE_ORDER (reference)))
    return "the memory has a storage order of its own";
  if (get_object_alignment (reference) < BITS_PER_UNIT)
    return "the vector does not start on a byte";
  tree type = TREE_TYPE (reference);
  if (VECTOR_BOOLEAN_TYPE_P (type))
    return "the layout of a mask in memory is the target's own";
  return nullptr;
}

tree
piece_reference (tree reference, tree type, unsigned index)
{
  unsigned bits = bits_of (type);
  unsigned offset = index * (bits / BITS_PER_UNIT);
  tree aligned = access_type (type, reference, offset);
  if (TREE_CODE (reference) == TARGET_MEM_REF)
    return displaced (reference, aligned, offset);

  if (TREE_CODE (reference) == BIT_FIELD_REF)
    return build3 (BIT_FIELD_REF, type,
                   unshare_expr (TREE_OPERAND (reference, 0)),
                   bitsize_int (bits),
                   bitsize_int (bit_field_offset (reference) + index * bits));

  poly_int64 start;
  tree base = contains_bit_field (reference)
                  ? NULL_TREE
                  : get_addr_base_and_unit_offset (reference, &start);
  if (base && (DECL_P (base) || TREE_CODE (base) == MEM_REF))
    {
      tree alias_type = reference_alias_ptr_type (reference);
      if (DECL_P (base))
        return build2 (MEM_REF, aligned, build_fold_addr_expr (base),
                       build_int_cst (alias_type, start + offset));
      tree result = displaced (base, aligned, start + offset);
      TREE_OPERAND (result, 1)
          = fold_convert (alias_type, TREE_OPERAND (result, 1));
      return result;
    }

  /* The address varies.  Subscripting the vector as C does keeps the path to
     it, which tells GCC its alignment and what it aliases.  */
  tree element = build_qualified_type (type, TYPE_QUALS (aligned));
  tree array = build_array_type_nelts (element,
                                       bits_of (TREE_TYPE (reference)) / bits);
  return build4 (ARRAY_REF, element,
                 build1 (VIEW_CONVERT_EXPR, array, unshare_expr (reference)),
                 size_int (index), NULL_TREE, NULL_TREE);
}

/* A vector that is only partly set may be loaded whole without a warning,
   so its pieces must be too.  */
pieces
split_load (lane_builder &out, const operation &op, form f)
{
  layout shape = layout_of_value (op.result);
  pieces parts;
  for (unsigned i = 0; i < shape.count_in (f); i++)
    {
      tree reference
          = piece_reference (reference_of (op), shape.type_in (f), i);
      suppress_warning (reference, OPT_Wuninitialized);
      parts.push_back (out.assign (reference));
    }
  return parts;
}

void
split_store (lane_builder &out, const operation &op, const pieces &parts)
{
  tree type = TYPE_MAIN_VARIANT (TREE_TYPE (parts[0]));
  for (unsigned i = 0; i < parts.size (); i++)
    out.store (piece_reference (reference_of (op), type, i), parts[i]);
}

} // namespace peepx::scalarize
