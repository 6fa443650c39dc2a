#include "scalarize/emit/values.h"

#include "scalarize/emit/regroup.h"

namespace peepx::scalarize
{

namespace
{

/* Each target has its own idea of the bits of a mask, so masks and their lanes
   meet in a vector of integers, by operations that all targets understand.  */
tree
integer_vector_for (tree mask_type)
{
  unsigned bits
      = std::max<unsigned> (vector_element_bits (mask_type), BITS_PER_UNIT);
  return build_vector_type (signed_type (bits),
                            TYPE_VECTOR_SUBPARTS (mask_type));
}

/* The target may lack those operations, and once GCC has lowered vectors
   nothing makes up for that.  A cast needs no instruction.  */
bool
goes_by_cast (tree mask_type)
{
  return (cfun->curr_properties & PROP_gimple_lvec)
         && mask_has_known_bits (mask_type);
}

/* A boolean for each lane of MASK, which is whole.  */
pieces
lanes_of_mask (lane_builder &out, tree mask)
{
  pieces lanes;
  if (TREE_CODE (mask) == VECTOR_CST)
    {
      for (unsigned i = 0; i < VECTOR_CST_NELTS (mask).to_constant (); i++)
        lanes.push_back (constant_boolean_node (
            !integer_zerop (VECTOR_CST_ELT (mask, i)), boolean_type_node));
      return lanes;
    }
  if (goes_by_cast (TREE_TYPE (mask)))
    return slice_mask (out, { mask }, 0, TREE_TYPE (mask));
  tree type = integer_vector_for (TREE_TYPE (mask));
  tree integers
      = out.verbatim (VEC_COND_EXPR, type, mask, build_all_ones_cst (type),
                      build_zero_cst (type));
  for (tree lane : regroup (out, { integers }, TREE_TYPE (type)))
    lanes.push_back (out.compare (NE_EXPR, lane, HOST_WIDE_INT (0)));
  return lanes;
}

/* The reverse: a whole mask from the booleans LANES.  */
tree
mask_of_lanes (lane_builder &out, tree mask_type, pieces lanes)
{
  auto is_constant = [] (tree lane) { return CONSTANT_CLASS_P (lane); };
  bool constant = std::all_of (lanes.begin (), lanes.end (), is_constant);
  if (!constant && goes_by_cast (mask_type))
    {
      pieces bits = bits_of_mask (out, mask_type, lanes);
      return out.bit_cast (
          mask_type,
          bits.size () == 1
              ? bits[0]
              : out.construct (integer_vector_for (mask_type), bits));
    }
  tree type = constant ? mask_type : integer_vector_for (mask_type);
  for (tree &lane : lanes)
    lane = out.all_ones_if (lane, TREE_TYPE (type));
  tree vector = out.construct (type, lanes);
  return constant
             ? vector
             : out.verbatim (NE_EXPR, mask_type, vector, build_zero_cst (type));
}

/* In a word, all bits of a lane that is on are set.  */
pieces
change_form_of_mask_words (lane_builder &out, const layout &shape, pieces parts,
                           form to)
{
  tree lane_type = unsigned_type (shape.lane_bits);
  if (to == form::lanes)
    parts = regroup (out, parts, lane_type);
  for (tree &lane : parts)
    lane = to == form::lanes ? out.compare (NE_EXPR, lane, HOST_WIDE_INT (0))
                             : out.all_ones_if (lane, lane_type);
  return to == form::lanes ? parts : regroup (out, parts, shape.piece);
}

/* Whether VALUE is a variable that was never set.  */
bool
is_undefined (tree value)
{
  return TREE_CODE (value) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF (value)
         && (!SSA_NAME_VAR (value) || VAR_P (SSA_NAME_VAR (value)));
}

} // namespace

void
value_table::define (tree name, form f, pieces parts)
{
  entry &known = m_entries[name];
  known.home = f;
  known.forms[f] = std::move (parts);
}

void
value_table::prepare (tree name, form f)
{
  pieces parts = get (name, f);
  m_entries[name].forms[f] = std::move (parts);
}

form
value_table::home_of (tree value) const
{
  auto found = m_entries.find (value);
  return found == m_entries.end () ? form::packed
                                   : found->second.home.value_or (form::packed);
}

pieces
value_table::get (tree value, form f)
{
  auto found = m_entries.find (value);
  if (found == m_entries.end ())
    return split_whole (value, f);
  entry &known = found->second;
  if (known.forms.count (f))
    return known.forms[f];
  if (!known.home)
    return split_whole (value, f);
  return change_form (layout_of_value (value), known.forms[*known.home], f);
}

/* VALUE is a constant, a parameter, or the result of a statement that
   stays.  */
pieces
value_table::split_whole (tree value, form f)
{
  /* A vector is often filled lane by lane.  An undefined lane would spoil the
     defined ones that come to share a word with it.  */
  if (is_undefined (value))
    value = build_zero_cst (TREE_TYPE (value));

  layout shape = layout_of_value (value);
  if (f == form::packed && shape.packed_as == packing::native)
    return { value };
  if (!shape.is_mask ())
    return regroup (m_out, { value }, shape.type_in (f));
  pieces lanes = lanes_of_mask (m_out, value);
  return f == form::lanes ? lanes : change_form (shape, lanes, f);
}

/* PARTS are in the form that TO is not.  */
pieces
value_table::change_form (const layout &shape, const pieces &parts, form to)
{
  if (!shape.is_mask ())
    return regroup (m_out, parts, shape.type_in (to));
  if (shape.packed_as == packing::none)
    return parts;

  if (shape.packed_as == packing::words)
    return change_form_of_mask_words (m_out, shape, parts, to);

  pieces result;
  for (unsigned i = 0; i < shape.piece_count; i++)
    if (to == form::lanes)
      for (tree lane : lanes_of_mask (m_out, parts[i]))
        result.push_back (lane);
    else
      {
        auto first = parts.begin () + i * shape.lanes_per_piece ();
        result.push_back (
            mask_of_lanes (m_out, shape.piece,
                           pieces (first, first + shape.lanes_per_piece ())));
      }
  return result;
}

tree
value_table::gather (tree name)
{
  layout shape = layout_of_value (name);
  if (shape.is_mask ())
    return mask_of_lanes (m_out, shape.vector, get (name, form::lanes));

  /* A vector that lives in integer registers is best assembled a word at a
     time.  */
  form f = home_of (name);
  if (shape.packed_as == packing::words
      && SCALAR_INT_MODE_P (TYPE_MODE (shape.vector)))
    f = form::packed;
  return regroup (m_out, get (name, f), shape.vector)[0];
}

} // namespace peepx::scalarize
