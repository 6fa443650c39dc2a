/* How a vector type is cut into pieces that the target can hold in
   registers.

   Every vector has two forms.  As lanes, it is one scalar for each element.
   Packed, it is as few pieces as the target allows:

     type         target        lanes        packed
     16 x u8      Cortex-M4     16 x u8      4 words of 32 bits
     4 x float    Cortex-M4     4 x float    4 words of 32 bits
     16 x int     SSE2          16 x int     4 subvectors of 4 x int
     4 x int      SSE2          4 x int      the vector itself

   Lanes suit any operation, and let GCC drop those that nobody reads.  The
   packed form takes fewer registers and fewer instructions, where it can be
   used at all.  A mask, which is what a vector comparison gives, has a
   boolean for each lane.  */

#pragma once

#include "support/gcc.h"

namespace peepx::scalarize
{

/* The values that stand for one vector, in the order of their bytes in
   memory.  */
using pieces = std::vector<tree>;

/* The two ways to hold a vector: in the widest pieces that the target has, or a
   scalar a lane.  */
enum class form
{
  packed,
  lanes
};

/* What the pieces of the packed form are.  */
enum class packing
{
  native,     /* The vector itself.  */
  subvectors, /* Narrower vectors.  */
  words,      /* Unsigned integers of a word, or of a lane if that is wider.  */
  none /* A mask with no register to live in: its pieces are its lanes.  */
};

/* The two forms of one vector type.  LANE and PIECE are types.  Both counts
   are powers of two, and all pieces hold equally many lanes.  */
struct layout
{
  tree vector;
  tree lane; /* The lanes of a mask are plain booleans.  */
  unsigned lane_count;
  unsigned lane_bits;
  packing packed_as;
  tree piece;
  unsigned piece_count;

  bool is_mask () const { return VECTOR_BOOLEAN_TYPE_P (vector); }
  bool in_vector_registers () const
  {
    return packed_as == packing::native || packed_as == packing::subvectors;
  }
  unsigned lanes_per_piece () const { return lane_count / piece_count; }
  unsigned piece_bits () const { return lanes_per_piece () * lane_bits; }
  tree type_in (form f) const { return f == form::lanes ? lane : piece; }
  unsigned count_in (form f) const
  {
    return f == form::lanes ? lane_count : piece_count;
  }

  /* The position, counted from the least significant bit, of lane INDEX within
     its word.  */
  unsigned shift_of (unsigned index) const;
};

/* Whether VALUE, which may be null, is a vector or a mask.  */
inline bool
is_vector (tree value)
{
  return value && VECTOR_TYPE_P (TREE_TYPE (value));
}

/* Whether TYPE is an integer, pointer or floating type all of whose bits count,
   so that it can be cast to an unsigned integer and back.  */
bool is_plain_scalar (tree type);

/* Why vectors of TYPE cannot be split, or null if they can.  */
const char *refusal_of_type (tree type);

/* The layout of the vector type TYPE, which must have no refusal.  */
layout layout_of (tree type);

inline layout
layout_of_value (tree value)
{
  return layout_of (TREE_TYPE (value));
}

/* The size of TYPE, which for a boolean is more than its precision.  */
inline unsigned
bits_of (tree type)
{
  return tree_to_uhwi (TYPE_SIZE (type));
}

inline tree
unsigned_type (unsigned bits)
{
  return build_nonstandard_integer_type (bits, true);
}

inline tree
signed_type (unsigned bits)
{
  return build_nonstandard_integer_type (bits, false);
}

/* Whether the target's scalar floating-point registers are wider than their
   types, as the x87's are.  A lane that passed through one could be rounded
   differently, or lose a signalling NaN.  */
bool scalar_floats_are_inexact ();

} // namespace peepx::scalarize
