/* Nearly all of these come from GCC's vectorizer, and so are met only under
   scalarize=all.  Their meaning is that of the standard patterns in GCC's
   internals manual.

   Floating-point lanes are combined from first to last.  That is the order
   that the in-order reductions demand, and the others allow any.  */

#include "scalarize/operations/cross-lane.h"

#include "scalarize/operations/elementwise.h"

namespace peepx::scalarize
{

namespace
{

/* For each operand its lanes, or itself alone if it is a scalar.  */
using operand_lanes = std::vector<pieces>;

/* The half of its operands' lanes that a widening operation reads.  Low and
   high refer to the register, so they swap with the byte order.  */
enum class half
{
  low,
  high,
  even,
  odd
};

struct widening
{
  tree_code vector_code;
  half source;
  tree_code scalar_code; /* NOP_EXPR if it only converts.  */
};

const widening widenings[] = {
  { VEC_UNPACK_LO_EXPR, half::low, NOP_EXPR },
  { VEC_UNPACK_HI_EXPR, half::high, NOP_EXPR },
  { VEC_UNPACK_FLOAT_LO_EXPR, half::low, NOP_EXPR },
  { VEC_UNPACK_FLOAT_HI_EXPR, half::high, NOP_EXPR },
  { VEC_UNPACK_FIX_TRUNC_LO_EXPR, half::low, NOP_EXPR },
  { VEC_UNPACK_FIX_TRUNC_HI_EXPR, half::high, NOP_EXPR },
  { VEC_WIDEN_MULT_LO_EXPR, half::low, MULT_EXPR },
  { VEC_WIDEN_MULT_HI_EXPR, half::high, MULT_EXPR },
  { VEC_WIDEN_MULT_EVEN_EXPR, half::even, MULT_EXPR },
  { VEC_WIDEN_MULT_ODD_EXPR, half::odd, MULT_EXPR },
  { VEC_WIDEN_LSHIFT_LO_EXPR, half::low, LSHIFT_EXPR },
  { VEC_WIDEN_LSHIFT_HI_EXPR, half::high, LSHIFT_EXPR },
  { VEC_WIDEN_PLUS_LO_EXPR, half::low, PLUS_EXPR },
  { VEC_WIDEN_PLUS_HI_EXPR, half::high, PLUS_EXPR },
  { VEC_WIDEN_MINUS_LO_EXPR, half::low, MINUS_EXPR },
  { VEC_WIDEN_MINUS_HI_EXPR, half::high, MINUS_EXPR },
};

const widening *
find_widening (tree_code code)
{
  for (const widening &entry : widenings)
    if (entry.vector_code == code)
      return &entry;
  return nullptr;
}

/* The lane type of the result of OP, or its type if it is a scalar.  */
tree
result_type (const operation &op)
{
  if (!op.result)
    return boolean_type_node;
  return is_vector (op.result) ? layout_of_value (op.result).lane
                               : TREE_TYPE (op.result);
}

unsigned
result_count (const operation &op)
{
  return is_vector (op.result) ? layout_of_value (op.result).lane_count : 1;
}

/* Each lane is converted first, so that the arithmetic cannot overflow.  */
pieces
widen (lane_builder &out, const operation &op, const widening &how,
       const operand_lanes &operands)
{
  tree type = result_type (op);
  unsigned count = result_count (op);
  pieces result;
  for (unsigned i = 0; i < count; i++)
    {
      unsigned source
          = how.source == half::even ? 2 * i
            : how.source == half::odd
                ? 2 * i + 1
                : i
                      + ((how.source == half::high) != bool (BYTES_BIG_ENDIAN)
                             ? count
                             : 0);
      pieces wide;
      for (const pieces &lanes : operands)
        wide.push_back (
            out.convert (type, lanes[lanes.size () == 1 ? 0 : source]));
      result.push_back (wide.size () == 1
                            ? wide[0]
                            : compute_lane (out, how.scalar_code, type, wide));
    }
  return result;
}

/* The lanes of the first operand and then those of the second, converted.  */
pieces
narrow (lane_builder &out, const operation &op, const operand_lanes &operands)
{
  pieces result;
  for (const pieces &lanes : operands)
    for (tree lane : lanes)
      result.push_back (out.convert (result_type (op), lane));
  return result;
}

/* Adds a term for each lane of the narrow operands to the accumulator,
   which comes last.  GCC leaves open which term goes to which lane of it,
   since only the total is ever used.  Here neighbours go together:

     s = DOT_PROD_EXPR <a, b, t>;      =>      s0 = t0 + a0 * b0 + a1 * b1;
                                               s1 = t1 + a2 * b2 + a3 * b3;  */
pieces
accumulate (lane_builder &out, const operation &op,
            const operand_lanes &operands)
{
  tree type = result_type (op);
  pieces sums = operands.back ();
  unsigned terms_per_sum = operands[0].size () / sums.size ();
  for (unsigned i = 0; i < operands[0].size (); i++)
    {
      tree term = out.convert (type, operands[0][i]);
      if (op.code () == DOT_PROD_EXPR)
        term = out.wrapping (MULT_EXPR, term,
                             out.convert (type, operands[1][i]));
      else if (op.code () == SAD_EXPR)
        {
          tree difference = out.wrapping (MINUS_EXPR, term,
                                          out.convert (type, operands[1][i]));
          term = out.convert (type,
                              out.unary (ABSU_EXPR, unsigned_type_for (type),
                                         out.as_signed (difference)));
        }
      tree &sum = sums[i / terms_per_sum];
      sum = out.wrapping (PLUS_EXPR, sum, term);
    }
  return sums;
}

using reduction = std::variant<tree_code, internal_fn>;

/* The operation that the reduction FUNCTION repeats, if it is one.  */
std::optional<reduction>
reduction_step (internal_fn function)
{
  switch (function)
    {
    case IFN_REDUC_PLUS:
    case IFN_FOLD_LEFT_PLUS:
    case IFN_MASK_FOLD_LEFT_PLUS:
      return PLUS_EXPR;
    case IFN_REDUC_MIN:
      return MIN_EXPR;
    case IFN_REDUC_MAX:
      return MAX_EXPR;
    case IFN_REDUC_FMIN:
      return IFN_FMIN;
    case IFN_REDUC_FMAX:
      return IFN_FMAX;
    case IFN_REDUC_AND:
      return BIT_AND_EXPR;
    case IFN_REDUC_IOR:
      return BIT_IOR_EXPR;
    case IFN_REDUC_XOR:
      return BIT_XOR_EXPR;
    default:
      return std::nullopt;
    }
}

/* The operands are a vector, or a start, a vector and perhaps a mask.  */
tree
reduce (lane_builder &out, reduction step, const operand_lanes &operands)
{
  bool has_start = operands.size () > 1;
  const pieces &lanes = operands[has_start];
  tree type = TREE_TYPE (lanes[0]);
  tree total = operands[0][0];
  for (unsigned i = has_start ? 0 : 1; i < lanes.size (); i++)
    {
      auto apply = [&] (auto how) {
        return compute_lane (out, how, type, { total, lanes[i] });
      };
      tree next = std::visit (apply, step);
      total = operands.size () == 3 ? out.select (operands[2][i], next, total)
                                    : next;
    }
  return total;
}

/* The operands are a mask and a vector, perhaps after the value for an empty
   mask.  */
tree
last_active_lane (lane_builder &out, const operand_lanes &operands)
{
  const pieces &lanes = operands.back ();
  const pieces &mask = operands[operands.size () - 2];
  tree found = operands.size () == 3 ? operands[0][0] : lanes.back ();
  for (unsigned i = 0; i < lanes.size (); i++)
    found = out.select (mask[i], lanes[i], found);
  return found;
}

/* Even lanes subtract and odd lanes add, or the other way round.  */
pieces
alternate (lane_builder &out, const operation &op,
           const operand_lanes &operands)
{
  tree type = result_type (op);
  pieces result;
  for (unsigned i = 0; i < operands[0].size (); i++)
    {
      bool adds = (i % 2 == 1) != (op.function () == IFN_VEC_FMSUBADD);
      pieces lane;
      for (const pieces &lanes : operands)
        lane.push_back (lanes[i]);
      result.push_back (
          op.function () == IFN_VEC_ADDSUB
              ? compute_lane (out, adds ? PLUS_EXPR : MINUS_EXPR, type, lane)
              : compute_lane (out, adds ? IFN_FMA : IFN_FMS, type, lane));
    }
  return result;
}

/* Pairs of lanes are complex numbers; the second operand is turned by a
   right angle first.  For 90 degrees:

     r0 = a0 - b1;  r1 = a1 + b0;  */
pieces
add_rotated (lane_builder &out, const operation &op, const pieces &a,
             const pieces &b)
{
  pieces result;
  for (unsigned i = 0; i < a.size (); i++)
    {
      bool adds = (i % 2 == 1) == (op.function () == IFN_COMPLEX_ADD_ROT90);
      result.push_back (
          out.wrapping (adds ? PLUS_EXPR : MINUS_EXPR, a[i], b[i ^ 1]));
    }
  return result;
}

/* The product of complex numbers, with the two fused steps that the
   instructions take.  */
pieces
multiply_complex (lane_builder &out, const operation &op,
                  const operand_lanes &operands)
{
  internal_fn function = op.function ();
  bool subtracts
      = function == IFN_COMPLEX_FMS || function == IFN_COMPLEX_FMS_CONJ;
  bool conjugates = function == IFN_COMPLEX_MUL_CONJ
                    || function == IFN_COMPLEX_FMA_CONJ
                    || function == IFN_COMPLEX_FMS_CONJ;
  tree type = result_type (op);
  auto step = [&] (tree sum, tree x, tree y, bool negate) {
    if (SCALAR_FLOAT_TYPE_P (type))
      return compute_lane (out, negate ? IFN_FNMA : IFN_FMA, type,
                           { x, y, sum });
    return out.wrapping (negate ? MINUS_EXPR : PLUS_EXPR, sum,
                         out.wrapping (MULT_EXPR, x, y));
  };

  const pieces &a = operands[0];
  const pieces &b = operands[1];
  pieces result;
  for (unsigned i = 0; i < a.size (); i++)
    {
      tree sum = operands.size () == 3 ? operands[2][i] : build_zero_cst (type);
      sum = step (sum, a[i], b[i & ~1U], subtracts);
      result.push_back (step (sum, a[i ^ 1], b[i | 1],
                              ((i % 2 == 0) != conjugates) != subtracts));
    }
  return result;
}

/* Lane I is set while START + I stays below END.  That sum could wrap, so I
   is compared with the distance that is left.  */
pieces
while_below (lane_builder &out, unsigned count, tree start, tree end)
{
  start = out.as_unsigned (start);
  end = out.as_unsigned (end);
  tree lowest = out.binary (MIN_EXPR, start, end);
  tree left = out.binary (MINUS_EXPR, end, lowest);
  pieces result;
  for (unsigned i = 0; i < count; i++)
    result.push_back (out.compare (GT_EXPR, left, i));
  return result;
}

/* START, START + STEP and so on, wrapping round.  */
pieces
series (lane_builder &out, const operation &op, tree start, tree step)
{
  pieces result = { out.convert (result_type (op), start) };
  while (result.size () < result_count (op))
    result.push_back (out.wrapping (PLUS_EXPR, result.back (),
                                    out.convert (result_type (op), step)));
  return result;
}

/* The code of OP if it tests two whole vectors for equality, else
   ERROR_MARK.  */
tree_code
whole_comparison (const operation &op)
{
  tree_code code
      = is_a<gcond *> (op.stmt) ? gimple_cond_code (op.stmt) : op.code ();
  return (code == EQ_EXPR || code == NE_EXPR) && !is_vector (op.result)
             ? code
             : ERROR_MARK;
}

/* All lanes are compared, with no early exit, so that this adds no branch.  */
tree
compare_wholes (lane_builder &out, tree_code code, const pieces &a,
                const pieces &b)
{
  tree differ = boolean_false_node;
  for (unsigned i = 0; i < a.size (); i++)
    differ
        = out.binary (BIT_IOR_EXPR, differ, out.compare (NE_EXPR, a[i], b[i]));
  return code == NE_EXPR ? differ
                         : out.unary (BIT_NOT_EXPR, boolean_type_node, differ);
}

/* The groups of codes and internal functions that share one lowering.  */
enum class family
{
  none,
  widening,
  narrowing,
  accumulation,
  series,
  comparison,
  reduction,
  last_active,
  alternation,
  complex_sum,
  complex_product,
  loop_mask,
  shift_in
};

family
family_of_function (internal_fn function)
{
  switch (function)
    {
    case IFN_EXTRACT_LAST:
    case IFN_FOLD_EXTRACT_LAST:
      return family::last_active;
    case IFN_VEC_ADDSUB:
    case IFN_VEC_FMADDSUB:
    case IFN_VEC_FMSUBADD:
      return family::alternation;
    case IFN_COMPLEX_ADD_ROT90:
    case IFN_COMPLEX_ADD_ROT270:
      return family::complex_sum;
    case IFN_COMPLEX_MUL:
    case IFN_COMPLEX_MUL_CONJ:
    case IFN_COMPLEX_FMA:
    case IFN_COMPLEX_FMA_CONJ:
    case IFN_COMPLEX_FMS:
    case IFN_COMPLEX_FMS_CONJ:
      return family::complex_product;
    case IFN_WHILE_ULT:
      return family::loop_mask;
    case IFN_VEC_SHL_INSERT:
      return family::shift_in;
    default:
      return reduction_step (function) ? family::reduction : family::none;
    }
}

family
family_of (const operation &op)
{
  if (whole_comparison (op) != ERROR_MARK)
    return family::comparison;
  if (!op.result)
    return family::none;
  switch (op.code ())
    {
    case VEC_PACK_TRUNC_EXPR:
    case VEC_PACK_FIX_TRUNC_EXPR:
    case VEC_PACK_FLOAT_EXPR:
      return family::narrowing;
    case DOT_PROD_EXPR:
    case SAD_EXPR:
    case WIDEN_SUM_EXPR:
      return family::accumulation;
    case VEC_SERIES_EXPR:
      return family::series;
    default:
      return find_widening (op.code ()) ? family::widening
                                        : family_of_function (op.function ());
    }
}

} // namespace

bool
is_cross_lane (const operation &op)
{
  return family_of (op) != family::none;
}

pieces
compute_across_lanes (lane_builder &out, const operation &op,
                      const operand_lanes &operands)
{
  switch (family_of (op))
    {
    case family::widening:
      return widen (out, op, *find_widening (op.code ()), operands);
    case family::narrowing:
      return narrow (out, op, operands);
    case family::accumulation:
      return accumulate (out, op, operands);
    case family::series:
      return series (out, op, operands[0][0], operands[1][0]);
    case family::comparison:
      return { out.convert (result_type (op),
                            compare_wholes (out, whole_comparison (op),
                                            operands[0], operands[1])) };
    case family::reduction:
      return { out.convert (
          result_type (op),
          reduce (out, *reduction_step (op.function ()), operands)) };
    case family::last_active:
      return { out.convert (result_type (op),
                            last_active_lane (out, operands)) };
    case family::alternation:
      return alternate (out, op, operands);
    case family::complex_sum:
      return add_rotated (out, op, operands[0], operands[1]);
    case family::complex_product:
      return multiply_complex (out, op, operands);
    case family::loop_mask:
      return while_below (out, result_count (op), operands[0][0],
                          operands[1][0]);
    case family::shift_in:
      {
        pieces result = { out.convert (result_type (op), operands[1][0]) };
        result.insert (result.end (), operands[0].begin (),
                       operands[0].end () - 1);
        return result;
      }
    case family::none:
      break;
    }
  gcc_unreachable ();
}

} // namespace peepx::scalarize
