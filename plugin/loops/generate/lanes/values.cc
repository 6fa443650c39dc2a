#include "loops/generate/lanes/values.h"

#if BUILDING_GCC_MAJOR < 14
/* Its header is not one that a plugin can include.  */
bool supportable_convert_operation (tree_code, tree, tree, tree_code *);
#endif

namespace peepx::loops
{
namespace
{

using layout = lane_value::layout;

bool
is_boolean (tree type)
{
  return TREE_CODE (type) == BOOLEAN_TYPE;
}

unsigned
bits_in (tree type)
{
  return tree_to_uhwi (TYPE_SIZE (type));
}

} // namespace

tree
bits_of (tree type)
{
  return VECTOR_TYPE_P (type)
             ? build_vector_type (bits_of (TREE_TYPE (type)),
                                  TYPE_VECTOR_SUBPARTS (type))
             : build_nonstandard_integer_type (bits_in (type), true);
}

void
lane_strip::begin (tree first, tree last)
{
  m_first = first;
  m_last = last;
  m_starts = { first };
  for (unsigned number = 1; number < vectors; number++)
    m_starts.push_back (start_of (index_constant (number)));
}

/* LAST is null if every strip is full.  */
tree
lane_strip::start_of (tree number) const
{
  tree start = out.sum (m_first, out.scale (number, width));
  return m_last ? out.arithmetic (MIN_EXPR, start,
                                  out.sum (m_last, 1 - std::int64_t (width)))
                : start;
}

void
lane_strip::enter_lane (unsigned lane) const
{
  context.known.symbols[step.lane]
      = out.sum (m_starts[lane / width], lane % width);
}

tree
lane_strip::mask_type () const
{
  return build_vector_type (build_nonstandard_integer_type (
                                step.widest->bytes * BITS_PER_UNIT, false),
                            width);
}

/* Pointers and enumerations travel as integers.  */
tree
lane_strip::vector_of (tree type) const
{
  if (is_boolean (type))
    return mask_type ();
  const bool is_number = SCALAR_FLOAT_TYPE_P (type)
                         || (TREE_CODE (type) == INTEGER_TYPE
                             && type_has_mode_precision_p (type));
  return build_vector_type (
      is_number ? TYPE_MAIN_VARIANT (type) : bits_of (type), width);
}

bool
lane_strip::has_vectors (tree type) const
{
  return width > 1 && int_size_in_bytes (type) <= 8
         && VECTOR_MODE_P (TYPE_MODE (vector_of (type)))
         && (POINTER_SIZE > 32 || int_size_in_bytes (vector_of (type)) >= 16);
}

bool
lane_strip::loads_vectors (tree type) const
{
  return has_vectors (type) && !is_boolean (type);
}

tree
lane_strip::vector (const lane_value &value, unsigned number) const
{
  if (value.is == layout::vectors)
    return value.parts[number];
  tree type = vector_of (value.type);
  auto element = [&] (unsigned at) {
    tree own = out.convert (TREE_TYPE (type), value.parts[at]);
    return is_boolean (value.type)
               ? out.fold (NEGATE_EXPR, TREE_TYPE (own), own)
               : own;
  };
  if (value.is == layout::uniform)
    return out.splat (type, element (0));
  std::vector<tree> elements;
  for (unsigned lane = 0; lane < width; lane++)
    elements.push_back (element (number * width + lane));
  return kept_rounded (out.vector_from (type, elements));
}

tree
lane_strip::scalar (const lane_value &value, unsigned lane) const
{
  if (value.is != layout::vectors)
    return value.parts[value.is == layout::uniform ? 0 : lane];
  tree whole = value.parts[lane / width],
       type = TREE_TYPE (vector_of (value.type));
  tree own = out.extract (type, whole, lane % width * bits_in (type));
  return out.convert (value.type, is_boolean (value.type) ? out.compare (
                                      NE_EXPR, own, build_zero_cst (type))
                                                          : own);
}

std::vector<tree>
lane_strip::parts (const lane_value &value, bool in_vectors) const
{
  std::vector<tree> all;
  for (unsigned at = 0; at < (in_vectors ? vectors : lanes ()); at++)
    all.push_back (in_vectors ? vector (value, at) : scalar (value, at));
  return all;
}

/* GCC expands its general conversion in halves, even if the target has one
   instruction for it.  */
tree
lane_strip::converted (tree_code code, tree type, tree vector) const
{
  tree_code direct = ERROR_MARK;
  code = code == CONVERT_EXPR ? NOP_EXPR : code;
  tree result
      = supportable_convert_operation (code, type, TREE_TYPE (vector), &direct)
            ? out.verbatim (direct, type, vector)
            : out.call (IFN_VEC_CONVERT, type, { vector });
  return code == NOP_EXPR ? kept_rounded (result) : result;
}

/* Before GCC 14 the folder takes a vector's length for its precision, and so
   drops the rounding from (double) (float) x.  It makes such conversions out of
   those of single lanes too.  To hide VECTOR from it takes no instruction.  */
tree
lane_strip::kept_rounded (tree vector) const
{
  tree type = TREE_TYPE (vector);
  return BUILDING_GCC_MAJOR < 14 && VECTOR_FLOAT_TYPE_P (type)
                 && bits_in (type) < bits_in (mask_type ())
             ? out.call (IFN_LAUNDER, type, { vector })
             : vector;
}

tree
lane_strip::mask_for (tree vector, tree mask) const
{
  tree type = signed_type_for (bits_of (vector));
  return bits_in (type) == bits_in (TREE_TYPE (mask))
             ? out.convert (type, mask)
             : converted (NOP_EXPR, type, mask);
}

tree
lane_strip::blend (tree mask, tree then, tree otherwise) const
{
  mask = mask_for (TREE_TYPE (then), mask);
  tree type = TREE_TYPE (mask);
  tree result = out.fold (BIT_AND_EXPR, type, mask, out.convert (type, then));
  if (otherwise)
    result = out.fold (BIT_IOR_EXPR, type, result,
                       out.fold (BIT_AND_EXPR, type,
                                 out.fold (BIT_NOT_EXPR, type, mask),
                                 out.convert (type, otherwise)));
  return out.convert (TYPE_MAIN_VARIANT (TREE_TYPE (then)), result);
}

/* Few targets can branch on a vector, so halves are joined down to a word,
   unless a comparison gives an integer with one bit for each lane.  */
tree
lane_strip::any_bit (tree bits) const
{
  if (tree truth = truth_type_for (TREE_TYPE (bits));
      SCALAR_INT_MODE_P (TYPE_MODE (truth)) && bits_in (truth) == width)
    {
      tree flags = build_nonstandard_integer_type (width, true);
      tree test = out.verbatim (NE_EXPR, truth, bits,
                                build_zero_cst (TREE_TYPE (bits)));
      return out.compare (NE_EXPR, out.fold (VIEW_CONVERT_EXPR, flags, test),
                          build_zero_cst (flags));
    }
  unsigned size = bits_in (TREE_TYPE (bits));
  tree word = build_nonstandard_integer_type (
      std::min<unsigned> (size, BITS_PER_WORD), true);
  auto words = [&] (unsigned total) {
    return build_vector_type (word, total / bits_in (word));
  };
  if (size == bits_in (word))
    return out.compare (NE_EXPR, out.fold (VIEW_CONVERT_EXPR, word, bits),
                        build_zero_cst (word));
  bits = out.convert (words (size), bits);
  for (; size > 128; size /= 2)
    {
      tree half = words (size / 2), low = out.extract (half, bits, 0);
      bits = out.verbatim (BIT_IOR_EXPR, half, low,
                           out.extract (half, bits, size / 2));
    }
  tree all = build_zero_cst (word);
  for (unsigned at = 0; at < size; at += bits_in (word))
    all = out.fold (BIT_IOR_EXPR, word, all, out.extract (word, bits, at));
  return out.compare (NE_EXPR, all, build_zero_cst (word));
}

tree
lane_strip::any_lane (const lane_value &test, bool wanted) const
{
  tree any = NULL_TREE;
  for (tree part : test.parts)
    {
      tree type = TREE_TYPE (part);
      if (test.is != layout::vectors)
        part = out.compare (wanted ? NE_EXPR : EQ_EXPR, part,
                            build_zero_cst (type));
      else if (!wanted)
        part = out.fold (BIT_NOT_EXPR, type, part);
      any = any ? out.fold (BIT_IOR_EXPR, TREE_TYPE (part), any, part) : part;
    }
  return test.is == layout::vectors ? any_bit (any) : any;
}

tree
lane_strip::mask_of (tree test, tree compared) const
{
  tree type = signed_type_for (bits_of (compared));
  return mask_for (mask_type (), out.verbatim (VEC_COND_EXPR, type, test,
                                               build_minus_one_cst (type),
                                               build_zero_cst (type)));
}

} // namespace peepx::loops
