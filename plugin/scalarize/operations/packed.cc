/* The sequences here work for signed and unsigned lanes of any width that
   divides a word.  They share one idea: set the top bit of each lane aside,
   so that arithmetic on the other bits has somewhere to carry to, and then
   work out that bit by itself.

   A comparison leaves its answer in the top bit of each lane, which is then
   spread over the lane to make a mask.  */

#include "scalarize/operations/packed.h"

namespace peepx::scalarize
{

namespace
{

/* A word of SHAPE that holds BITS in every lane.  */
tree
in_every_lane (const layout &shape, const wide_int &bits)
{
  wide_int lane = wide_int::from (bits, shape.piece_bits (), UNSIGNED);
  wide_int word = lane;
  for (unsigned i = 1; i < shape.lanes_per_piece (); i++)
    word |= wi::lshift (lane, i * shape.lane_bits);
  return wide_int_to_tree (shape.piece, word);
}

/* The count of the shift or rotation OP, if all lanes share it and it is a
   constant in range.  */
std::optional<unsigned>
constant_count (const operation &op, const layout &shape)
{
  tree count = is_vector (op.operands[1]) ? uniform_vector_p (op.operands[1])
                                          : op.operands[1];
  if (!count || !tree_fits_uhwi_p (count)
      || tree_to_uhwi (count) >= shape.lane_bits)
    return std::nullopt;
  return tree_to_uhwi (count);
}

/* Shifts the whole word, and clears the bits that came from a neighbour.  */
tree
shift_lanes (lane_builder &out, const layout &shape, tree_code code, tree word,
             unsigned count)
{
  wide_int kept = code == LSHIFT_EXPR ? wi::mask (count, true, shape.lane_bits)
                                      : wi::mask (shape.lane_bits - count,
                                                  false, shape.lane_bits);
  return out.binary (BIT_AND_EXPR, out.binary (code, word, count),
                     in_every_lane (shape, kept));
}

/* Adds or subtracts all but the top bit of each lane, so that no carry leaves
   its lane, and then puts the top bits right.  */
tree
add_lanes (lane_builder &out, const layout &shape, tree_code code, tree a,
           tree b)
{
  tree tops = in_every_lane (shape, wi::min_value (shape.lane_bits, SIGNED));
  tree rest = in_every_lane (shape, wi::max_value (shape.lane_bits, SIGNED));
  tree differing = out.binary (BIT_XOR_EXPR, a, b);
  if (code == MINUS_EXPR)
    differing = out.unary (BIT_NOT_EXPR, shape.piece, differing);
  tree top_bits = out.binary (BIT_AND_EXPR, differing, tops);
  tree left = code == PLUS_EXPR ? out.binary (BIT_AND_EXPR, a, rest)
                                : out.binary (BIT_IOR_EXPR, a, tops);
  tree sum = out.binary (code, left, out.binary (BIT_AND_EXPR, b, rest));
  return out.binary (BIT_XOR_EXPR, sum, top_bits);
}

/* 0x80808080, for lanes of a byte.  */
tree
top_bits (const layout &shape)
{
  return in_every_lane (shape, wi::min_value (shape.lane_bits, SIGNED));
}

/* Sets the COUNT bits below each top bit that is set in TOPS, and no
   others.  For a byte and a count of 3, 0x80 - 0x10 is 0x70.  */
tree
spread_down (lane_builder &out, tree tops, unsigned count)
{
  return out.binary (MINUS_EXPR, tops, out.binary (RSHIFT_EXPR, tops, count));
}

/* A logical shift, with the sign of each lane copied into the gap.  */
tree
shift_signed_lanes (lane_builder &out, const layout &shape, tree word,
                    unsigned count)
{
  tree signs = spread_down (
      out, out.binary (BIT_AND_EXPR, word, top_bits (shape)), count);
  tree filled = out.binary (LSHIFT_EXPR, signs, 1);
  return out.binary (BIT_IOR_EXPR, filled,
                     shift_lanes (out, shape, RSHIFT_EXPR, word, count));
}

/* Takes the bits of A where MASK has ones, and those of B elsewhere.  */
tree
select_bits (lane_builder &out, tree mask, tree a, tree b)
{
  return out.binary (
      BIT_XOR_EXPR,
      out.binary (BIT_AND_EXPR, out.binary (BIT_XOR_EXPR, a, b), mask), b);
}

/* A word whose lanes have their top bit set where A differs from B.  Adding
   0x7f to the low bits of the difference carries into the top bit unless
   they are all zero.  */
tree
lanes_differ (lane_builder &out, const layout &shape, tree a, tree b)
{
  tree rest = in_every_lane (shape, wi::max_value (shape.lane_bits, SIGNED));
  tree difference = out.binary (BIT_XOR_EXPR, a, b);
  tree carried = out.binary (PLUS_EXPR,
                             out.binary (BIT_AND_EXPR, difference, rest), rest);
  return out.binary (BIT_IOR_EXPR, carried, difference);
}

/* The same where A is at least B.  The top bits decide unless they are equal,
   and then the borrow from subtracting the other bits does.  */
tree
lanes_at_least (lane_builder &out, const layout &shape, tree a, tree b)
{
  tree rest = in_every_lane (shape, wi::max_value (shape.lane_bits, SIGNED));
  tree raised = out.binary (BIT_IOR_EXPR, a, top_bits (shape));
  tree by_rest
      = out.binary (MINUS_EXPR, raised, out.binary (BIT_AND_EXPR, b, rest));
  return select_bits (out, out.binary (BIT_XOR_EXPR, a, b),
                      TYPE_UNSIGNED (shape.lane) ? a : b, by_rest);
}

/* The mask of the lanes in which A CODE B.  SHAPE is the layout of both.  */
tree
compare_lanes (lane_builder &out, const layout &shape, tree_code code, tree a,
               tree b)
{
  if (code == GT_EXPR || code == LE_EXPR)
    return compare_lanes (out, shape, swap_tree_comparison (code), b, a);
  tree tops = code == EQ_EXPR || code == NE_EXPR
                  ? lanes_differ (out, shape, a, b)
                  : lanes_at_least (out, shape, a, b);
  if (code == EQ_EXPR || code == LT_EXPR)
    tops = out.unary (BIT_NOT_EXPR, shape.piece, tops);
  tops = out.binary (BIT_AND_EXPR, tops, top_bits (shape));
  return out.binary (BIT_IOR_EXPR, tops,
                     spread_down (out, tops, shape.lane_bits - 1));
}

/* One word of the result of OP, for which steps_per_word has an answer.  */
tree
compute_word (lane_builder &out, const operation &op, const layout &shape,
              const pieces &operands)
{
  tree_code code = op.code ();
  tree a = operands[0];
  switch (code)
    {
    /* Only the sign of the lanes changes, which a word does not record.  */
    case NOP_EXPR:
    case CONVERT_EXPR:
      return a;
    case COND_EXPR:
      return out.select (a, operands[1], operands[2]);
    case BIT_NOT_EXPR:
      return out.unary (code, shape.piece, a);
    case PLUS_EXPR:
    case MINUS_EXPR:
      return add_lanes (out, shape, code, a, operands[1]);
    case NEGATE_EXPR:
      return add_lanes (out, shape, MINUS_EXPR, build_zero_cst (shape.piece),
                        a);
    case RSHIFT_EXPR:
      if (!TYPE_UNSIGNED (shape.lane))
        return shift_signed_lanes (out, shape, a, *constant_count (op, shape));
      [[fallthrough]];
    case LSHIFT_EXPR:
      return shift_lanes (out, shape, code, a, *constant_count (op, shape));
    case VEC_COND_EXPR:
      return select_bits (out, a, operands[1], operands[2]);
    case MIN_EXPR:
    case MAX_EXPR:
      return select_bits (out,
                          compare_lanes (out, shape,
                                         code == MAX_EXPR ? GE_EXPR : LE_EXPR,
                                         a, operands[1]),
                          a, operands[1]);
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
      return out.binary (code, a, operands[1]);
    default:
      return compare_lanes (out, layout_of_value (op.operands[0]), code, a,
                            operands[1]);
    }
}

/* The counts are those of the sequences above, once their constants are in
   registers.  */
std::optional<unsigned>
arithmetic_steps_per_word (const operation &op, const layout &shape)
{
  if (op.operands.empty () || !is_vector (op.operands[0]))
    return std::nullopt;
  tree lane = layout_of_value (op.operands[0]).lane;
  if (TREE_CODE (lane) != INTEGER_TYPE || TYPE_OVERFLOW_TRAPS (lane)
      || !INTEGRAL_TYPE_P (shape.lane) || shape.lanes_per_piece () == 1)
    return std::nullopt;
  switch (op.code ())
    {
    case NOP_EXPR:
    case CONVERT_EXPR:
      return shape.is_mask () ? std::nullopt : std::optional (0);
    case NEGATE_EXPR:
      return 5;
    case PLUS_EXPR:
    case MINUS_EXPR:
      return CONSTANT_CLASS_P (op.operands[1]) ? 5 : 6;
    case LSHIFT_EXPR:
    case RSHIFT_EXPR:
      if (!constant_count (op, shape))
        return std::nullopt;
      return op.code () == LSHIFT_EXPR || TYPE_UNSIGNED (lane) ? 2 : 7;
    case EQ_EXPR:
    case NE_EXPR:
      return 8;
    case LT_EXPR:
    case LE_EXPR:
    case GT_EXPR:
    case GE_EXPR:
      return 11;
    case MIN_EXPR:
    case MAX_EXPR:
      return 13;
    default:
      return std::nullopt;
    }
}

} // namespace

std::optional<unsigned>
steps_per_word (const operation &op)
{
  layout shape = layout_of_value (op.result);
  for (tree vector : op.vectors ())
    if (layout other = layout_of_value (vector);
        other.packed_as != packing::words || other.lane_bits != shape.lane_bits)
      return std::nullopt;
  switch (op.code ())
    {
    case COND_EXPR:
      return 2;
    case VEC_COND_EXPR:
      if (!integer_zerop (op.operands[2]))
        return 3;
      return integer_all_onesp (op.operands[1]) ? 0 : 1;
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
    case BIT_NOT_EXPR:
      return 1;
    default:
      return arithmetic_steps_per_word (op, shape);
    }
}

bool
splits_into_subvectors (const operation &op)
{
  if (is_gimple_call (op.stmt) && op.function () != IFN_VEC_CONVERT)
    return false;
  unsigned count = layout_of_value (op.result).piece_count;
  for (tree vector : op.vectors ())
    if (layout shape = layout_of_value (vector);
        shape.packed_as != packing::subvectors || shape.piece_count != count)
      return false;
  return true;
}

tree
compute_piece (lane_builder &out, const operation &op, const pieces &operands)
{
  layout shape = layout_of_value (op.result);
  if (shape.packed_as == packing::words)
    return compute_word (out, op, shape, operands);
  if (op.function () != IFN_LAST)
    return out.call (op.function (), shape.piece, operands);
  return out.verbatim (op.code (), shape.piece, operands);
}

} // namespace peepx::scalarize
