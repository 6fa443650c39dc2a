/* A lane that its mask switches off must not touch its memory.  Instead of
   branching round the access, it goes to a spare cell on the stack:

     address = mask[i] ? base + index[i] * scale : &spare;
     *address = value[i];  */

#include "scalarize/operations/gather-scatter.h"

#include "scalarize/operations/lanewise.h"
#include "scalarize/operations/memory.h"
#include "support/options.h"

namespace peepx::scalarize
{

namespace
{

/* What all of these accesses come down to.  */
struct access
{
  tree base;      /* A pointer or an integer.  */
  pieces offsets; /* In bytes, one for each lane that is accessed.  */
  pieces mask;    /* Empty if all lanes are on.  */
  pieces values;  /* What is stored, or what a lane that is off reads as.  */
};

/* The first COUNT of INDICES, in bytes.  An intrinsic may have more indices
   than values, or fewer.  */
pieces
scaled (lane_builder &out, const pieces &indices, tree scale, size_t count)
{
  pieces offsets;
  for (unsigned i = 0; i < std::min (count, indices.size ()); i++)
    {
      tree index = out.convert (sizetype, indices[i]);
      offsets.push_back (
          out.binary (MULT_EXPR, index, out.convert (sizetype, scale)));
    }
  return offsets;
}

/* The offsets of lanes that lie side by side.  */
pieces
consecutive (const layout &shape)
{
  pieces offsets;
  for (unsigned i = 0; i < shape.lane_count; i++)
    offsets.push_back (size_int (i * (shape.lane_bits / BITS_PER_UNIT)));
  return offsets;
}

/* An intrinsic's mask is the sign of each lane of a vector, or each bit of an
   integer.  */
pieces
intrinsic_mask (lane_builder &out, tree operand, const pieces &lanes,
                size_t count)
{
  pieces mask;
  for (unsigned i = 0; i < count; i++)
    if (is_vector (operand))
      mask.push_back (
          out.compare (LT_EXPR, out.as_signed (lanes[i]), HOST_WIDE_INT (0)));
    else
      mask.push_back (out.compare (
          NE_EXPR, out.binary (BIT_AND_EXPR, lanes[0], HOST_WIDE_INT_1 << i),
          HOST_WIDE_INT (0)));
  return mask;
}

/* The pointer BASE as an integer that GCC cannot trace to an object.  The
   indices of an intrinsic may lead anywhere, or be addresses themselves, but
   GCC takes it that adding to a pointer never leaves its object.  */
tree
untraceable (lane_builder &out, tree base)
{
  auto operand = [] (const char *constraint, tree value) {
    tree text = build_string (strlen (constraint) + 1, constraint);
    vec<tree, va_gc> *list = nullptr;
    vec_safe_push (list,
                   build_tree_list (build_tree_list (NULL_TREE, text), value));
    return list;
  };
  tree integer = out.convert (sizetype, base);
  tree copy = make_ssa_name (sizetype);
  gasm *barrier = gimple_build_asm_vec ("", operand ("0", integer),
                                        operand ("=r", copy), nullptr, nullptr);
  SSA_NAME_DEF_STMT (copy) = barrier;
  out.add (barrier);
  return copy;
}

/* x86 gathers take (values, base, indices, mask, scale), and scatters
   (base, mask, indices, values, scale).  */
access
describe_intrinsic (lane_builder &out, const operation &op,
                    const std::vector<pieces> &operands)
{
  bool gathers = op.result;
  access result;
  result.base = untraceable (out, operands[gathers ? 1 : 0][0]);
  result.values = operands[gathers ? 0 : 3];
  result.offsets
      = scaled (out, operands[2], operands[4][0], result.values.size ());
  unsigned mask = gathers ? 3 : 1;
  result.mask = intrinsic_mask (out, op.operands[mask], operands[mask],
                                result.offsets.size ());
  return result;
}

/* After the base, and any alias information, come the indices, their scale, the
   values, and perhaps a mask and what lanes that are off read as.  */
access
describe_indexed (lane_builder &out, const operation &op,
                  const std::vector<pieces> &operands)
{
  const size_t indices
      = std::find_if (op.operands.begin (), op.operands.end (), is_vector)
        - op.operands.begin ();
  auto operand = [&] (size_t after_indices) {
    const size_t index = indices + after_indices;
    return index < operands.size () ? operands[index] : pieces ();
  };
  const pieces values = operand (4).empty () ? operand (2) : operand (4);
  return { operands[0][0],
           scaled (out, operand (0), operand (1)[0], values.size ()),
           operand (3), values };
}

access
describe (lane_builder &out, const operation &op,
          const std::vector<pieces> &operands)
{
  tree base = operands[0][0];
  switch (op.function ())
    {
    case IFN_MASK_LOAD:
      {
        layout shape = layout_of_value (op.result);
        const pieces zeros (shape.lane_count, build_zero_cst (shape.lane));
        return { base, consecutive (shape), operands[2],
                 operands.size () > 3 ? operands[3] : zeros };
      }
    case IFN_MASK_STORE:
      return { base, consecutive (layout_of_value (op.operands[3])),
               operands[2], operands[3] };
    case IFN_GATHER_LOAD:
    case IFN_SCATTER_STORE:
    case IFN_MASK_GATHER_LOAD:
    case IFN_MASK_SCATTER_STORE:
      return describe_indexed (out, op, operands);
    default:
      return describe_intrinsic (out, op, operands);
    }
}

tree
address_at (lane_builder &out, tree base, tree offset)
{
  if (POINTER_TYPE_P (TREE_TYPE (base)))
    return out.verbatim (POINTER_PLUS_EXPR, ptr_type_node, base, offset);
  return out.convert (
      ptr_type_node,
      out.binary (PLUS_EXPR, out.convert (sizetype, base), offset));
}

/* Accesses the lanes from first to last, so that of two stores to one
   address the later lane wins, as in the instruction.  */
pieces
perform (lane_builder &out, const access &lanes, bool loads)
{
  tree type = TYPE_MAIN_VARIANT (TREE_TYPE (lanes.values[0]));
  tree spare = NULL_TREE;
  if (!lanes.mask.empty ())
    {
      spare = create_tmp_var (type, "spare");
      TREE_ADDRESSABLE (spare) = true;
      suppress_warning (spare, OPT_Wuninitialized);
    }

  pieces loaded;
  for (unsigned i = 0; i < lanes.offsets.size (); i++)
    {
      tree address = address_at (out, lanes.base, lanes.offsets[i]);
      if (spare)
        address = out.select (
            lanes.mask[i], address,
            build_fold_addr_expr_with_type (spare, ptr_type_node));
      /* Nothing is known of the type or the alignment of the memory.  */
      tree cell
          = build2 (MEM_REF, build_aligned_type (type, BITS_PER_UNIT), address,
                    build_zero_cst (build_pointer_type (char_type_node)));
      if (!loads)
        out.store (cell, lanes.values[i]);
      else if (tree value = out.assign (cell); spare)
        loaded.push_back (out.select (lanes.mask[i], value, lanes.values[i]));
      else
        loaded.push_back (value);
    }
  if (loads)
    loaded.resize (lanes.values.size (), build_zero_cst (type));
  return loaded;
}

/* Copies between interleaved memory and the array of vectors that stands for
   the registers.  */
void
interleave (lane_builder &out, const operation &op)
{
  bool loads = op.function () == IFN_LOAD_LANES;
  tree target = gimple_call_lhs (op.stmt);
  tree source = op.operands[0];
  tree vectors = TREE_TYPE (loads ? target : source);
  layout shape = layout_of (TREE_TYPE (vectors));
  unsigned total = bits_of (vectors) / shape.lane_bits;
  unsigned stride = total / shape.lane_count;
  for (unsigned i = 0; i < total; i++)
    {
      unsigned in_registers = i % stride * shape.lane_count + i / stride;
      tree value = out.assign (
          piece_reference (source, shape.lane, loads ? i : in_registers));
      out.store (piece_reference (target, shape.lane, loads ? in_registers : i),
                 value);
    }
}

bool
interleaves (const operation &op)
{
  return op.function () == IFN_LOAD_LANES || op.function () == IFN_STORE_LANES;
}

} // namespace

bool
is_gather_or_scatter (const operation &op)
{
  bool splits_contiguous = options ().scalarize_load_store.value_or (true);
  if (interleaves (op))
    {
      tree vectors = op.function () == IFN_LOAD_LANES
                         ? gimple_call_lhs (op.stmt)
                         : op.operands[0];
      return splits_contiguous && vectors
             && !refusal_of_type (TREE_TYPE (TREE_TYPE (vectors)));
    }
  switch (op.function ())
    {
    case IFN_MASK_LOAD:
      return splits_contiguous && op.result;
    case IFN_MASK_STORE:
      return splits_contiguous;
    case IFN_GATHER_LOAD:
    case IFN_MASK_GATHER_LOAD:
      return op.result;
    case IFN_SCATTER_STORE:
    case IFN_MASK_SCATTER_STORE:
      return true;
    default:
      return is_gather_or_scatter_intrinsic (op);
    }
}

pieces
access_each_lane (lane_builder &out, const operation &op,
                  const std::vector<pieces> &operands)
{
  if (!interleaves (op))
    return perform (out, describe (out, op, operands), op.result);
  interleave (out, op);
  return {};
}

} // namespace peepx::scalarize
