#include "scalarize/rewrite/lower.h"

#include "scalarize/emit/regroup.h"
#include "scalarize/operations/cross-lane.h"
#include "scalarize/operations/elementwise.h"
#include "scalarize/operations/gather-scatter.h"
#include "scalarize/operations/lanewise.h"
#include "scalarize/operations/memory.h"
#include "scalarize/operations/packed-shuffle.h"
#include "scalarize/operations/packed.h"
#include "scalarize/operations/variable-shuffle.h"

namespace peepx::scalarize
{

namespace
{

/* One operation on its way into one form.  This fetches the pieces of the
   operands, and operations/ does the arithmetic.  */
class lowering
{
public:
  lowering (lane_builder &out, value_table &values, const operation &op, form f)
      : m_out (out), m_values (values), m_op (op), m_form (f)
  {
  }

  pieces run ();

private:
  pieces pieces_of (tree operand);
  std::vector<pieces> all_operands ();
  pieces bits_of_operand (tree operand);
  pieces result_from_bits (const pieces &bits, unsigned offset);
  pieces construct ();
  pieces rearrange ();
  pieces insert ();
  pieces shuffle ();
  pieces elementwise ();

  lane_builder &m_out;
  value_table &m_values;
  const operation &m_op;
  form m_form;
};

/* A scalar is its own only piece.  GCC 12 may keep the comparison of a
   select inside it.  */
pieces
lowering::pieces_of (tree operand)
{
  if (COMPARISON_CLASS_P (operand))
    return { m_out.compare (TREE_CODE (operand), TREE_OPERAND (operand, 0),
                            TREE_OPERAND (operand, 1)) };
  return is_vector (operand) ? m_values.get (operand, m_form)
                             : pieces{ operand };
}

std::vector<pieces>
lowering::all_operands ()
{
  std::vector<pieces> operands;
  for (tree operand : m_op.operands)
    operands.push_back (pieces_of (operand));
  return operands;
}

/* As pieces_of, but a mask comes as the bits that it has in a register.  */
pieces
lowering::bits_of_operand (tree operand)
{
  pieces parts = pieces_of (operand);
  return is_mask (operand) ? bits_of_mask (m_out, TREE_TYPE (operand), parts)
                           : parts;
}

/* The result whose bits start OFFSET bits into BITS.  */
pieces
lowering::result_from_bits (const pieces &bits, unsigned offset)
{
  tree type = TREE_TYPE (m_op.result);
  if (!VECTOR_TYPE_P (type))
    return slice (m_out, bits, offset, type, 1);
  layout shape = layout_of (type);
  if (shape.is_mask ())
    return slice_mask (m_out, bits, offset, type);
  return slice (m_out, bits, offset, shape.type_in (m_form),
                shape.count_in (m_form));
}

/* The elements of a CONSTRUCTOR are lanes, or shorter vectors.  */
pieces
lowering::construct ()
{
  layout shape = layout_of_value (m_op.result);
  pieces parts;
  for (tree operand : m_op.operands)
    for (tree part : pieces_of (operand))
      parts.push_back (shape.is_mask ()
                           ? m_out.compare (NE_EXPR, part, HOST_WIDE_INT (0))
                           : part);

  /* What a constructor leaves out is zero.  */
  tree type = parts.empty () ? shape.lane : TREE_TYPE (parts[0]);
  parts.resize (shape.is_mask () ? shape.lane_count
                                 : bits_of (shape.vector) / bits_of (type),
                build_zero_cst (type));
  return shape.is_mask () ? parts : result_from_bits (parts, 0);
}

/* A copy, a cast or an extraction.  As lanes it mostly emits nothing.  */
pieces
lowering::rearrange ()
{
  tree rhs = gimple_assign_rhs1 (m_op.stmt);
  if (TREE_CODE (rhs) == CONSTRUCTOR)
    return construct ();
  if (is_gimple_val (rhs))
    return pieces_of (rhs);
  HOST_WIDE_INT offset, size;
  bool reversed;
  get_ref_base_and_extent_hwi (rhs, &offset, &size, &reversed);
  return result_from_bits (bits_of_operand (m_op.operands[0]), offset);
}

pieces
lowering::insert ()
{
  layout shape = layout_of_value (m_op.result);
  pieces parts = pieces_of (m_op.operands[0]);
  unsigned index = tree_to_uhwi (m_op.operands[2]) / shape.lane_bits;
  pieces lanes = regroup (m_out, pieces_of (m_op.operands[1]), shape.lane);
  if (m_form == form::packed)
    insert_packed (m_out, shape, parts, index, lanes[0]);
  else
    std::copy (lanes.begin (), lanes.end (), parts.begin () + index);
  return parts;
}

/* As lanes, a constant shuffle only renames.  */
pieces
lowering::shuffle ()
{
  pieces inputs = pieces_of (m_op.operands[0]);
  for (tree part : pieces_of (m_op.operands[1]))
    inputs.push_back (part);
  if (m_form == form::packed)
    return shuffle_packed (m_out, m_op, inputs);
  pieces result;
  for (unsigned index : shuffle_indices (m_op))
    result.push_back (inputs[index]);
  return result;
}

pieces
lowering::elementwise ()
{
  layout shape = layout_of_value (m_op.result);
  std::vector<pieces> operands = all_operands ();
  std::optional<scalar_form> call = scalar_form_of (m_op);
  /* Splats and repeated lanes make the same computation more than once.  */
  std::map<pieces, tree> computed;
  pieces result;
  for (unsigned i = 0; i < shape.count_in (m_form); i++)
    {
      pieces inputs;
      for (unsigned j = 0; j < operands.size (); j++)
        inputs.push_back (operands[j][is_vector (m_op.operands[j]) ? i : 0]);
      tree &piece = computed[inputs];
      if (!piece)
        piece = m_form == form::packed ? compute_piece (m_out, m_op, inputs)
                : call ? call->compute_lane (m_out, shape.lane, inputs)
                       : compute_lane (m_out, m_op, shape.lane, inputs);
      result.push_back (piece);
    }
  return result;
}

pieces
lowering::run ()
{
  switch (m_op.kind)
    {
    case operation_kind::load:
      return split_load (m_out, m_op, m_form);
    case operation_kind::store:
      split_store (m_out, m_op, pieces_of (m_op.operands[0]));
      return {};
    case operation_kind::regroup:
      return rearrange ();
    case operation_kind::insert:
      return insert ();
    case operation_kind::shuffle:
      return shuffle ();
    case operation_kind::variable_shuffle:
      return shuffle_by_variable (m_out, m_values, m_op);
    case operation_kind::elementwise:
      return elementwise ();
    case operation_kind::cross_lane:
      return compute_across_lanes (m_out, m_op, all_operands ());
    case operation_kind::gather_scatter:
      return access_each_lane (m_out, m_op, all_operands ());
    case operation_kind::phi:
    case operation_kind::boundary:
      break;
    }
  gcc_unreachable ();
}

} // namespace

pieces
lower (lane_builder &out, value_table &values, const operation &op, form f)
{
  return lowering (out, values, op, f).run ();
}

} // namespace peepx::scalarize
