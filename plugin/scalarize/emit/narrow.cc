/* Arithmetic on lanes that are narrower than the target's registers.

   GCC extends the result of each narrow operation, although the upper bits
   matter only to a few.  So the builder works in unsigned int, lets the upper
   bits fill with whatever they will, and clears them where they matter.  Value
   ranges then often show that they were clear already.  */

#include "scalarize/emit/lane-builder.h"

namespace peepx::scalarize
{

/* Under -ftrapv the overflow must be seen in the type itself.  */
bool
lane_builder::is_narrow (tree type)
{
  return TREE_CODE (type) == INTEGER_TYPE && !TYPE_OVERFLOW_TRAPS (type)
         && TYPE_PRECISION (type) < TYPE_PRECISION (unsigned_type_node)
         && TYPE_PRECISION (unsigned_type_node) <= BITS_PER_WORD;
}

/* An unsigned int whose lower bits are those of NARROW.  */
tree
lane_builder::with_any_upper_bits (tree narrow)
{
  auto found = m_unextended.find (narrow);
  return found != m_unextended.end ()
             ? found->second
             : unary (NOP_EXPR, unsigned_type_node, narrow);
}

/* NARROW with its true value, in int or unsigned int.  */
tree
lane_builder::extended (tree narrow)
{
  tree type = TREE_TYPE (narrow);
  if (!TYPE_UNSIGNED (type))
    return unary (NOP_EXPR, integer_type_node, narrow);
  tree wide = with_any_upper_bits (narrow);
  if (!m_unextended.count (narrow))
    return wide;
  return binary (BIT_AND_EXPR, wide,
                 (HOST_WIDE_INT_1 << TYPE_PRECISION (type)) - 1);
}

/* WIDE cut down to TYPE.  The cast dies if all uses go back to WIDE.  */
tree
lane_builder::truncated (tree type, tree wide)
{
  if (CONSTANT_CLASS_P (wide) || choice_of (wide))
    return unary (NOP_EXPR, type, wide);
  /* The simplifier would move the arithmetic back into the narrow type.  */
  tree unsigned_wide = unary (NOP_EXPR, unsigned_type_node, wide);
  tree narrow = verbatim (NOP_EXPR, type, wide);
  m_unextended.emplace (narrow, unsigned_wide);
  return narrow;
}

/* The low bits of a sum, a product or a left shift depend only on the low
   bits of the operands.  A right shift brings the upper bits down, and
   needs them true.  */
tree
lane_builder::narrow_binary (tree_code code, tree a, tree b)
{
  tree type = TREE_TYPE (a);
  switch (code)
    {
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
      if (!m_unextended.count (a) && !m_unextended.count (b))
        return NULL_TREE;
      [[fallthrough]];
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
      {
        tree left = with_any_upper_bits (a);
        return truncated (type, binary (code, left, with_any_upper_bits (b)));
      }
    case LSHIFT_EXPR:
      return truncated (type, binary (code, with_any_upper_bits (a), b));
    case RSHIFT_EXPR:
      return truncated (type, binary (code, extended (a), b));
    default:
      return NULL_TREE;
    }
}

/* A cast to a narrow type is put off in the same way.  A cast from one can
   start from the unsigned int behind it, and needs the upper bits true only
   if it widens.  */
tree
lane_builder::narrow_conversion (tree type, tree a)
{
  tree from = TREE_TYPE (a);
  if (TREE_CODE (from) != INTEGER_TYPE || TREE_CODE (type) != INTEGER_TYPE
      || choice_of (a))
    return NULL_TREE;
  if (!is_narrow (from))
    return is_narrow (type) ? truncated (type, a) : NULL_TREE;
  if (!m_unextended.count (a))
    return NULL_TREE;
  tree wide = TYPE_PRECISION (type) > TYPE_PRECISION (from)
                  ? extended (a)
                  : with_any_upper_bits (a);
  return is_narrow (type) ? truncated (type, wide)
                          : unary (NOP_EXPR, type, wide);
}

} // namespace peepx::scalarize
