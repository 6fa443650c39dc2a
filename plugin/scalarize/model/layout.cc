#include "scalarize/model/layout.h"

#include "support/options.h"

namespace peepx::scalarize
{

namespace
{

const tuning max_lanes{ "scalarize-max-lanes", 256, 1, 4096,
                        "leave vectors with more lanes than this whole" };

/* The widest vector of at most COUNT elements of type ELEMENT that the target
   has registers for.  One that is narrower than a word is no use: x86 has two
   bytes as a vector even in its general registers.  */
tree
widest_supported_vector (tree element, unsigned count)
{
  for (; count >= 2 && count * bits_of (element) >= BITS_PER_WORD; count /= 2)
    {
      tree type = build_vector_type (element, count);
      if (VECTOR_MODE_P (TYPE_MODE (type))
          && have_insn_for (SET, TYPE_MODE (type)))
        return type;
    }
  return NULL_TREE;
}

/* The type of the vector registers that hold a value laid out as SHAPE, if
   there are any.  */
tree
vector_piece (const layout &shape)
{
  if (options ().scalarize_all)
    return NULL_TREE;
  if (VECTOR_MODE_P (TYPE_MODE (shape.vector)))
    return shape.vector;
  if (!shape.is_mask ())
    return widest_supported_vector (shape.lane, shape.lane_count);

  /* Only a target with mask registers makes masks of less than a byte a
     lane.  */
  if (shape.lane_bits < BITS_PER_UNIT)
    return shape.vector;
  tree data = widest_supported_vector (signed_type (shape.lane_bits),
                                       shape.lane_count);
  return data ? truth_type_for (data) : NULL_TREE;
}

} // namespace

/* Lane 0 is at the lowest address, which is the top of a big-endian word.  */
unsigned
layout::shift_of (unsigned index) const
{
  unsigned place = index % lanes_per_piece ();
  return lane_bits
         * (BYTES_BIG_ENDIAN ? lanes_per_piece () - 1 - place : place);
}

/* The x87's long double fails, having 80 bits in 96 or 128.  */
bool
is_plain_scalar (tree type)
{
  if (!INTEGRAL_TYPE_P (type) && !POINTER_TYPE_P (type)
      && !SCALAR_FLOAT_TYPE_P (type))
    return false;
  unsigned bits = bits_of (type);
  return TYPE_PRECISION (type) == bits && pow2p_hwi (bits)
         && bits <= MAX_FIXED_MODE_SIZE;
}

/* The answers end the remark "a vector stays whole: ...".  */
const char *
refusal_of_type (tree type)
{
  unsigned HOST_WIDE_INT count;
  if (!TYPE_VECTOR_SUBPARTS (type).is_constant (&count))
    return "its length is not known until run time";
  if (count > unsigned (max_lanes.get ()))
    return "it has more lanes than scalarize-max-lanes";
  if (BYTES_BIG_ENDIAN != WORDS_BIG_ENDIAN)
    return "the target orders bytes and words differently";
  if (!VECTOR_BOOLEAN_TYPE_P (type) && !is_plain_scalar (TREE_TYPE (type)))
    return "its lanes are not plain integers or floating-point numbers";
  return nullptr;
}

/* Vector registers are preferred to words.  A mask shares words only if its
   lanes are narrower than one, since a boolean is otherwise as cheap.  */
layout
layout_of (tree type)
{
  layout shape{};
  shape.vector = type;
  shape.lane = shape.is_mask () ? boolean_type_node
                                : TYPE_MAIN_VARIANT (TREE_TYPE (type));
  shape.lane_count = TYPE_VECTOR_SUBPARTS (type).to_constant ();
  shape.lane_bits = vector_element_bits (type);

  if (tree piece = vector_piece (shape))
    {
      shape.piece_count
          = shape.lane_count / TYPE_VECTOR_SUBPARTS (piece).to_constant ();
      shape.packed_as
          = shape.piece_count == 1 ? packing::native : packing::subvectors;
      shape.piece = shape.piece_count == 1 ? TYPE_MAIN_VARIANT (type) : piece;
    }
  else if (shape.is_mask ()
           && (shape.lane_bits < BITS_PER_UNIT
               || shape.lane_bits >= BITS_PER_WORD))
    {
      shape.packed_as = packing::none;
      shape.piece = shape.lane;
      shape.piece_count = shape.lane_count;
    }
  else
    {
      /* A vector that is shorter than a word is one piece, and a lane that
         is longer is a piece by itself.  */
      unsigned total = shape.lane_count * shape.lane_bits;
      unsigned bits
          = std::clamp<unsigned> (BITS_PER_WORD, shape.lane_bits, total);
      shape.packed_as = packing::words;
      shape.piece = unsigned_type (bits);
      shape.piece_count = total / bits;
    }
  return shape;
}

bool
scalar_floats_are_inexact ()
{
  flt_eval_method method
      = targetm.c.excess_precision (EXCESS_PRECISION_TYPE_IMPLICIT);
  return method == FLT_EVAL_METHOD_PROMOTE_TO_LONG_DOUBLE
         || method == FLT_EVAL_METHOD_PROMOTE_TO_DOUBLE
         || method == FLT_EVAL_METHOD_UNPREDICTABLE;
}

} // namespace peepx::scalarize
