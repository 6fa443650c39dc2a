#include "scalarize/packed.h"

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

tree
shift_lanes (builder &out, const layout &shape, tree_code code, tree word,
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
add_lanes (builder &out, const layout &shape, tree_code code, tree a, tree b)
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

tree
top_bits (const layout &shape)
{
  return in_every_lane (shape, wi::min_value (shape.lane_bits, SIGNED));
}

/* Sets the COUNT bits below each top bit that is set in TOPS, and no others. */
tree
spread_down (builder &out, tree tops, unsigned count)
{
  return out.binary (MINUS_EXPR, tops, out.binary (RSHIFT_EXPR, tops, count));
}

tree
shift_signed_lanes (builder &out, const layout &shape, tree word,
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
select_bits (builder &out, tree mask, tree a, tree b)
{
  return out.binary (
      BIT_XOR_EXPR,
      out.binary (BIT_AND_EXPR, out.binary (BIT_XOR_EXPR, a, b), mask), b);
}

/* A word whose lanes have their top bit set where A differs from B.  */
tree
lanes_differ (builder &out, const layout &shape, tree a, tree b)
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
lanes_at_least (builder &out, const layout &shape, tree a, tree b)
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
compare_lanes (builder &out, const layout &shape, tree_code code, tree a,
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

tree
compute_word (builder &out, const operation &op, const layout &shape,
              const pieces &operands)
{
  tree_code code = op.code ();
  tree a = operands[0];
  switch (code)
    {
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

/* Lanes that go from one word of the inputs to one word of the result by the
   same distance.  */
struct move
{
  unsigned source;
  int distance; /* In bits, towards the most significant.  */

  bool operator<(const move &other) const
  {
    return std::tie (source, distance)
           < std::tie (other.source, other.distance);
  }
};

/* The moves that make word INDEX of a shuffle, each with the lanes of that word
   that it fills.  */
std::map<move, std::vector<unsigned>>
moves_into (const layout &shape, const std::vector<unsigned> &indices,
            unsigned index)
{
  std::map<move, std::vector<unsigned>> moves;
  unsigned width = shape.lanes_per_piece ();
  for (unsigned lane = index * width; lane < (index + 1) * width; lane++)
    {
      int distance
          = int (shape.shift_of (lane)) - int (shape.shift_of (indices[lane]));
      moves[{ indices[lane] / width, distance }].push_back (lane);
    }
  return moves;
}

wide_int
bits_of_lane (const layout &shape, unsigned lane)
{
  return wi::shifted_mask (shape.shift_of (lane), shape.lane_bits, false,
                           shape.piece_bits ());
}

/* The builtin that makes word INDEX of a shuffle in one instruction, by
   reversing the bytes of a word of the inputs, or null.  */
tree
byte_swap_for (const layout &shape, const std::vector<unsigned> &indices,
               unsigned index)
{
  unsigned width = shape.lanes_per_piece ();
  if (shape.lane_bits != 8 || (width != 4 && width != 8)
      || !have_insn_for (BSWAP, TYPE_MODE (shape.piece)))
    return NULL_TREE;
  unsigned last = indices[index * width] | (width - 1);
  for (unsigned lane = 0; lane < width; lane++)
    if (indices[index * width + lane] != last - lane)
      return NULL_TREE;
  return builtin_decl_explicit (width == 4 ? BUILT_IN_BSWAP32
                                           : BUILT_IN_BSWAP64);
}

tree
shuffle_word (builder &out, const layout &shape, const pieces &inputs,
              const std::vector<unsigned> &indices, unsigned index)
{
  if (tree swap = byte_swap_for (shape, indices, index))
    {
      unsigned width = shape.lanes_per_piece ();
      return out.call_function (swap, shape.piece,
                                { inputs[indices[index * width] / width] });
    }
  tree word = build_zero_cst (shape.piece);
  for (const auto &[step, lanes] : moves_into (shape, indices, index))
    {
      tree moved = out.binary (step.distance > 0 ? LSHIFT_EXPR : RSHIFT_EXPR,
                               inputs[step.source], std::abs (step.distance));
      wide_int filled = wi::zero (shape.piece_bits ());
      for (unsigned lane : lanes)
        filled |= bits_of_lane (shape, lane);
      if (lanes.size () * shape.lane_bits + std::abs (step.distance)
          < shape.piece_bits ())
        moved = out.binary (BIT_AND_EXPR, moved,
                            wide_int_to_tree (shape.piece, filled));
      word = out.binary (BIT_IOR_EXPR, word, moved);
    }
  return word;
}

unsigned
shuffle_word_steps (const layout &shape, const std::vector<unsigned> &indices,
                    unsigned index)
{
  if (byte_swap_for (shape, indices, index))
    return 1;
  unsigned steps = 0;
  for (const auto &[step, lanes] : moves_into (shape, indices, index))
    {
      bool masked = lanes.size () * shape.lane_bits + std::abs (step.distance)
                    < shape.piece_bits ();
      steps += 1 + (step.distance != 0) + masked;
    }
  return steps - 1;
}

/* The subvectors of the inputs that subvector INDEX of a shuffle draws on, in
   order of need.  */
std::vector<unsigned>
sources_of (const layout &shape, const std::vector<unsigned> &indices,
            unsigned index)
{
  std::vector<unsigned> sources;
  unsigned width = shape.lanes_per_piece ();
  for (unsigned lane = index * width; lane < (index + 1) * width; lane++)
    if (std::find (sources.begin (), sources.end (), indices[lane] / width)
        == sources.end ())
      sources.push_back (indices[lane] / width);
  return sources;
}

/* The masks of the permutations that bring SOURCES together one by one.  The
   first permutes the first two sources, or the only one with itself; each other
   one, the result so far and the next.  */
std::vector<vec_perm_indices>
merging_masks (const layout &shape, const std::vector<unsigned> &indices,
               unsigned index)
{
  std::vector<unsigned> sources = sources_of (shape, indices, index);
  unsigned width = shape.lanes_per_piece ();
  std::vector<vec_perm_indices> masks (
      std::max<size_t> (sources.size () - 1, 1));
  for (unsigned step = 0; step < masks.size (); step++)
    {
      vec_perm_builder mask (width, width, 1);
      for (unsigned lane = 0; lane < width; lane++)
        {
          unsigned wanted = indices[index * width + lane];
          if (step == 0 && wanted / width == sources[0])
            mask.quick_push (wanted % width);
          else if (step + 1 < sources.size ()
                   && wanted / width == sources[step + 1])
            mask.quick_push (width + wanted % width);
          else
            mask.quick_push (lane);
        }
      masks[step].new_vector (mask, sources.size () == 1 ? 1 : 2, width);
    }
  return masks;
}

bool
is_identity (const vec_perm_indices &mask)
{
  return mask.series_p (0, 1, 0, 1);
}

tree
shuffle_subvector (builder &out, const layout &shape, const pieces &inputs,
                   const std::vector<unsigned> &indices, unsigned index)
{
  std::vector<unsigned> sources = sources_of (shape, indices, index);
  tree mask_type = build_vector_type (signed_type (shape.lane_bits),
                                      shape.lanes_per_piece ());
  tree result = inputs[sources[0]];
  unsigned next = std::min<size_t> (sources.size () - 1, 1);
  for (const vec_perm_indices &mask : merging_masks (shape, indices, index))
    if (tree other = inputs[sources[next++]]; !is_identity (mask))
      result = out.verbatim (VEC_PERM_EXPR, shape.piece, result, other,
                             vec_perm_indices_to_tree (mask_type, mask));
  return result;
}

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
compute_piece (builder &out, const operation &op, const pieces &operands)
{
  layout shape = layout_of_value (op.result);
  if (shape.packed_as == packing::words)
    return compute_word (out, op, shape, operands);
  if (op.function () != IFN_LAST)
    return out.call (op.function (), shape.piece, operands);
  return out.verbatim (op.code (), shape.piece, operands);
}

std::vector<unsigned>
shuffle_indices (const operation &op)
{
  unsigned input_count = layout_of_value (op.operands[0]).lane_count;
  unsigned modulus
      = op.operands[0] == op.operands[1] ? input_count : 2 * input_count;
  std::vector<unsigned> indices;
  for (unsigned i = 0; i < layout_of_value (op.result).lane_count; i++)
    indices.push_back (TREE_INT_CST_LOW (VECTOR_CST_ELT (op.operands[2], i))
                       % modulus);
  return indices;
}

std::optional<unsigned>
packed_shuffle_steps (const operation &op)
{
  layout shape = layout_of_value (op.result);
  if (shape.is_mask ()
      || !types_compatible_p (shape.piece,
                              layout_of_value (op.operands[0]).piece))
    return std::nullopt;
  std::vector<unsigned> indices = shuffle_indices (op);
  unsigned steps = 0;
  for (unsigned i = 0; i < shape.piece_count; i++)
    if (shape.packed_as == packing::words)
      steps += shuffle_word_steps (shape, indices, i);
    else
      for (const vec_perm_indices &mask : merging_masks (shape, indices, i))
        if (!is_identity (mask))
          steps += can_vec_perm_const_p (TYPE_MODE (shape.piece), mask)
                       ? 1
                       : 2 * shape.lanes_per_piece ();
  return steps;
}

pieces
shuffle_packed (builder &out, const operation &op, const pieces &inputs)
{
  layout shape = layout_of_value (op.result);
  std::vector<unsigned> indices = shuffle_indices (op);
  pieces result;
  for (unsigned i = 0; i < shape.piece_count; i++)
    result.push_back (shape.packed_as == packing::words
                          ? shuffle_word (out, shape, inputs, indices, i)
                          : shuffle_subvector (out, shape, inputs, indices, i));
  return result;
}

void
insert_packed (builder &out, const layout &shape, pieces &parts, unsigned index,
               tree value)
{
  tree &part = parts[index / shape.lanes_per_piece ()];
  if (shape.in_vector_registers ())
    {
      tree position
          = bitsize_int (index % shape.lanes_per_piece () * shape.lane_bits);
      part = out.verbatim (BIT_INSERT_EXPR, shape.piece, part, value, position);
      return;
    }
  tree others = out.binary (
      BIT_AND_EXPR, part,
      wide_int_to_tree (shape.piece, ~bits_of_lane (shape, index)));
  tree placed = out.binary (LSHIFT_EXPR,
                            out.convert (shape.piece, out.as_unsigned (value)),
                            shape.shift_of (index));
  part = out.binary (BIT_IOR_EXPR, others, placed);
}

} // namespace peepx::scalarize
