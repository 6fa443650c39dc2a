/* In words, all lanes that travel the same distance from the same word move
   together, by one shift and one mask.  With four bytes to a word,

     r = VEC_PERM_EXPR <a, b, {1, 2, 3, 4}>;      =>      r = a >> 8 | b << 24;

   In narrower vectors, each piece of the result is merged from the pieces that
   it draws on, two at a time, since that is what VEC_PERM_EXPR can do.  */

#include "scalarize/operations/packed-shuffle.h"

namespace peepx::scalarize
{

namespace
{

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

/* The mask of LANE within its word.  */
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

/* Word INDEX of the result.  A shift that leaves only wanted lanes needs no
   mask.  */
tree
shuffle_word (lane_builder &out, const layout &shape, const pieces &inputs,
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

/* The instructions that shuffle_word emits.  */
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

/* Subvector INDEX of the result.  */
tree
shuffle_subvector (lane_builder &out, const layout &shape, const pieces &inputs,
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

} // namespace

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

/* A permutation that the target lacks costs an extraction and an insertion
   for each lane.  */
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
shuffle_packed (lane_builder &out, const operation &op, const pieces &inputs)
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
insert_packed (lane_builder &out, const layout &shape, pieces &parts,
               unsigned index, tree value)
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
