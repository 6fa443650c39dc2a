#include "scalarize/emit/regroup.h"

namespace peepx::scalarize
{

namespace
{

/* How far from the least significant bit of an integer of WHOLE bits lies the
   part of PART bits that starts OFFSET bits into it in memory.  */
unsigned
significance (unsigned offset, unsigned part, unsigned whole)
{
  return BYTES_BIG_ENDIAN ? whole - part - offset : offset;
}

/* The part of VALUE that starts OFFSET bits into it, as a TYPE.  */
tree
part_of (lane_builder &out, tree value, unsigned offset, tree type)
{
  unsigned whole = bits_of (TREE_TYPE (value));
  unsigned part = bits_of (type);
  if (part == whole)
    return out.bit_cast (type, value);
  if (is_vector (value))
    return out.extract (type, value, offset);
  tree shifted = out.binary (RSHIFT_EXPR, out.as_unsigned (value),
                             significance (offset, part, whole));
  return out.bit_cast (type, out.convert (unsigned_type (part), shifted));
}

/* PARTS, of one size, side by side in a TYPE.  One value repeated takes a
   single multiplication, as in x * 0x01010101.  */
tree
join_into_scalar (lane_builder &out, const pieces &parts, tree type)
{
  unsigned whole = bits_of (type);
  unsigned part = whole / parts.size ();
  tree word = unsigned_type (whole);
  auto widen = [&] (tree value) {
    return out.convert (word, out.as_unsigned (value));
  };

  bool repeats = std::count (parts.begin (), parts.end (), parts[0])
                 == std::ptrdiff_t (parts.size ());
  if (repeats && parts.size () > 2 && whole <= BITS_PER_WORD)
    {
      wide_int ones = wi::udiv_trunc (wi::minus_one (whole),
                                      wi::mask (part, false, whole));
      return out.bit_cast (type, out.binary (MULT_EXPR, widen (parts[0]),
                                             wide_int_to_tree (word, ones)));
    }

  tree result = build_zero_cst (word);
  for (unsigned i = 0; i < parts.size (); i++)
    {
      tree placed = out.binary (LSHIFT_EXPR, widen (parts[i]),
                                significance (i * part, part, whole));
      result = out.binary (BIT_IOR_EXPR, result, placed);
    }
  return out.bit_cast (type, result);
}

/* A CONSTRUCTOR takes either lanes or shorter vectors of the same lanes.
   Other PARTS are first joined into a vector of their own kind, which is
   then cast.  */
tree
join_into_vector (lane_builder &out, pieces parts, tree type)
{
  tree element = TREE_TYPE (type);
  unsigned bits = bits_of (TREE_TYPE (parts[0]));
  tree part_type = bits == bits_of (element) ? element : unsigned_type (bits);
  tree joined = bits == bits_of (element)
                    ? type
                    : build_vector_type (part_type, parts.size ());
  if (is_vector (parts[0]) && bits > bits_of (element))
    {
      part_type = build_vector_type (element, bits / bits_of (element));
      joined = type;
    }
  else if (is_vector (parts[0]) && bits < bits_of (element))
    return out.construct (type, regroup (out, parts, element));
  for (tree &part : parts)
    part = out.bit_cast (part_type, part);
  return out.bit_cast (type, out.construct (joined, parts));
}

} // namespace

/* Each result is read in units that lie within one piece of the source, and
   these are then joined.  From two words, at an offset of 16 bits:

     source    [ a0 a1 ] [ b0 b1 ]
     result       [ a1     b0 ]          two units of 16 bits  */
pieces
slice (lane_builder &out, const pieces &source, unsigned offset, tree type,
       unsigned count)
{
  if (tree complex = TREE_TYPE (source[0]); TREE_CODE (complex) == COMPLEX_TYPE)
    {
      tree real
          = out.assign (build1 (REALPART_EXPR, TREE_TYPE (complex), source[0]));
      tree imaginary
          = out.assign (build1 (IMAGPART_EXPR, TREE_TYPE (complex), source[0]));
      return slice (out, { real, imaginary }, offset, type, count);
    }
  if (TREE_CODE (type) == COMPLEX_TYPE)
    return { out.verbatim (COMPLEX_EXPR, type,
                           slice (out, source, offset, TREE_TYPE (type), 2)) };

  unsigned from = bits_of (TREE_TYPE (source[0]));
  unsigned to = bits_of (type);
  /* The largest unit that straddles neither a piece of the source nor one of
     the result.  */
  unsigned unit = least_bit_hwi (from | to | offset);
  auto read = [&] (unsigned at, tree as) {
    return part_of (out, source[at / from], at % from, as);
  };
  tree unit_type
      = unsigned_type (std::min<unsigned> (unit, MAX_FIXED_MODE_SIZE));
  if (unit > MAX_FIXED_MODE_SIZE)
    unit_type = build_vector_type (unit_type, unit / MAX_FIXED_MODE_SIZE);

  pieces result;
  for (unsigned start = offset; result.size () < count; start += to)
    {
      if (unit == to)
        {
          result.push_back (read (start, type));
          continue;
        }
      pieces parts;
      for (unsigned at = start; at < start + to; at += unit)
        parts.push_back (unit == from ? source[at / from]
                                      : read (at, unit_type));
      result.push_back (VECTOR_TYPE_P (type)
                            ? join_into_vector (out, parts, type)
                            : join_into_scalar (out, parts, type));
    }
  return result;
}

pieces
regroup (lane_builder &out, const pieces &source, tree type)
{
  unsigned total = source.size () * bits_of (TREE_TYPE (source[0]));
  return slice (out, source, 0, type, total / bits_of (type));
}

bool
mask_has_known_bits (tree type)
{
  unsigned bits = vector_element_bits (type);
  return bits >= BITS_PER_UNIT
             ? GET_MODE_CLASS (TYPE_MODE (type)) != MODE_VECTOR_BOOL
             : bits == 1 && SCALAR_INT_MODE_P (TYPE_MODE (type));
}

pieces
bits_of_mask (lane_builder &out, tree type, pieces lanes)
{
  if (unsigned lane_bits = vector_element_bits (type); lane_bits > 1)
    {
      for (tree &lane : lanes)
        lane = out.all_ones_if (lane, signed_type (lane_bits));
      return lanes;
    }
  tree integer = unsigned_type (bits_of (type));
  tree word = build_zero_cst (integer);
  for (unsigned i = 0; i < lanes.size (); i++)
    word = out.binary (
        BIT_IOR_EXPR, word,
        out.binary (LSHIFT_EXPR, out.convert (integer, lanes[i]), i));
  return { word };
}

pieces
slice_mask (lane_builder &out, const pieces &source, unsigned offset, tree type)
{
  layout shape = layout_of (type);
  pieces lanes;
  if (shape.lane_bits > 1)
    lanes = slice (out, source, offset, signed_type (shape.lane_bits),
                   shape.lane_count);
  else
    {
      tree word
          = slice (out, source, offset, unsigned_type (bits_of (type)), 1)[0];
      for (unsigned i = 0; i < shape.lane_count; i++)
        lanes.push_back (
            out.binary (BIT_AND_EXPR, out.binary (RSHIFT_EXPR, word, i), 1));
    }
  for (tree &lane : lanes)
    lane = out.compare (NE_EXPR, lane, HOST_WIDE_INT (0));
  return lanes;
}

} // namespace peepx::scalarize
