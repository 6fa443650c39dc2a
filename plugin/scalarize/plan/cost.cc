/* The unit is one instruction.  The figures are rough, since they only have
   to rank the two forms of an operation, and a conversion between them.
   For sixteen bytes on a 32-bit target:

                    packed     lanes
     load              4         16
     a ^ b             4         16
     a + b            27         16
     a * b           none        16

   Taking the four words apart costs 22, and putting them together 24.  So
   an addition between operations that favour words stays packed, although
   lanes alone would be cheaper.  */

#include "scalarize/plan/cost.h"

#include "scalarize/operations/memory.h"
#include "scalarize/operations/packed-shuffle.h"
#include "scalarize/operations/packed.h"
#include "support/options.h"

#include <sreal.h>

namespace peepx::scalarize
{

namespace
{

/* Whether a scalar of MODE with only ALIGNMENT bits of alignment has to be
   moved in parts.  */
bool
is_moved_in_parts (machine_mode mode, unsigned alignment)
{
#ifdef HAVE_movmisalignsi
  if (HAVE_movmisalignsi)
    return false;
#endif
  return !VECTOR_MODE_P (mode) && alignment < GET_MODE_ALIGNMENT (mode)
         && targetm.slow_unaligned_access (mode, alignment);
}

using kind = operation_kind;

/* Arithmetic on several lanes in a word needs its masks in registers.  */
constexpr unsigned mask_constants_cost = 3;

/* The vector that best tells how much work OP is: the one with the most
   lanes.  */
layout
main_layout (const operation &op)
{
  std::optional<layout> widest;
  for (tree vector : op.vectors ())
    if (layout shape = layout_of_value (vector);
        !widest || shape.lane_count > widest->lane_count
        || (widest->is_mask () && !shape.is_mask ()))
      widest = shape;
  return *widest;
}

template <typename Predicate>
bool
any_vector (const operation &op, Predicate predicate)
{
  pieces vectors = op.vectors ();
  return std::any_of (vectors.begin (), vectors.end (), [&] (tree vector) {
    return predicate (layout_of_value (vector));
  });
}

/* Whether all lanes of VECTOR are known to be equal.  */
bool
is_splat (tree vector)
{
  if (TREE_CODE (vector) == SSA_NAME
      && gimple_assign_single_p (SSA_NAME_DEF_STMT (vector)))
    vector = gimple_assign_rhs1 (SSA_NAME_DEF_STMT (vector));
  return uniform_vector_p (vector);
}

bool
has_optab (tree_code code, tree type, optab_subtype subtype = optab_default)
{
  return target_supports_op_p (type, code, subtype);
}

/* Whether the target has CODE for vectors of TYPE, or GCC can build it from
   what the target has.  */
bool
has_code (const operation &op, tree_code code, tree type)
{
  switch (code)
    {
    case LROTATE_EXPR:
    case RROTATE_EXPR:
      return has_code (op, LSHIFT_EXPR, type);
    case LSHIFT_EXPR:
    case RSHIFT_EXPR:
      return has_optab (code, type, optab_vector)
             || ((!is_vector (op.operands[1]) || is_splat (op.operands[1]))
                 && has_optab (code, type, optab_scalar));
    /* GCC divides by a constant with a multiplication and shifts.  */
    case TRUNC_DIV_EXPR:
    case TRUNC_MOD_EXPR:
      return has_optab (code, type)
             || (CONSTANT_CLASS_P (op.operands[1])
                 && (has_optab (RSHIFT_EXPR, type, optab_scalar)
                     || has_optab (RSHIFT_EXPR, type, optab_vector)));
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
    case RDIV_EXPR:
    case MIN_EXPR:
    case MAX_EXPR:
    case ABS_EXPR:
    case ABSU_EXPR:
    case NEGATE_EXPR:
      return has_optab (code, type);
    default:
      return TREE_CODE_CLASS (code) != tcc_comparison
             || expand_vec_cmp_expr_p (type, truth_type_for (type), code)
             || expand_vec_cond_expr_p (type, type, code);
    }
}

/* A piece that is not aligned may have to be loaded in parts, each of which
   is then shifted and merged.  */
unsigned
access_cost (const operation &op, const layout &shape, form f)
{
  tree type = shape.type_in (f);
  unsigned alignment = get_object_alignment (reference_of (op));
  unsigned each = is_moved_in_parts (TYPE_MODE (type), alignment)
                      ? 3 * bits_of (type) / alignment - 2
                      : 1;
  return each * shape.count_in (f);
}

/* Whether a cast between the two types is free.  */
bool
shares_registers (tree a, tree b)
{
  return SCALAR_FLOAT_TYPE_P (a) == SCALAR_FLOAT_TYPE_P (b);
}

/* Cutting or joining pieces of the scalar type FROM into BITS bits' worth of
   the type TO.  */
unsigned
regrouping_cost (tree from, tree to, unsigned bits)
{
  unsigned sources = std::max (bits / bits_of (from), 1U);
  unsigned results = std::max (bits / bits_of (to), 1U);
  if (sources == results)
    return shares_registers (from, to) ? 0 : results;
  unsigned moves = (SCALAR_FLOAT_TYPE_P (from) ? sources : 0)
                   + (SCALAR_FLOAT_TYPE_P (to) ? results : 0);
  /* Of the two halves of a word, one takes a shift and the other, half of
     the time, an extension.  */
  if (results == 2 * sources)
    return moves + 3 * sources / 2;
  return moves
         + (results > sources ? 3 * (results - sources) / 2 + sources
                              : 2 * (sources - results));
}

/* Lanes are there already.  Packing them costs less if they repeat, or are
   constant.  */
estimate
constructor_cost (const operation &op, const layout &shape)
{
  pieces distinct;
  for (tree element : op.operands)
    if (!CONSTANT_CLASS_P (element)
        && std::find (distinct.begin (), distinct.end (), element)
               == distinct.end ())
      distinct.push_back (element);
  unsigned packing = conversion_cost (shape, form::packed);
  return { std::min<unsigned> (packing, 3 * distinct.size ()), 0 };
}

/* A cast between vectors is free when packed, since the words stay as they
   are; as lanes it costs shifts, unless the lanes are of one size.  */
estimate
regroup_cost (const operation &op, const layout &shape)
{
  if (op.operands.empty ()
      || (op.code () == CONSTRUCTOR && !is_vector (op.operands[0])))
    return constructor_cost (op, shape);
  tree source = op.operands[0];
  if (!is_vector (source) || !is_vector (op.result))
    {
      tree scalar = TREE_TYPE (is_vector (source) ? op.result : source);
      unsigned bits = bits_of (scalar);
      unsigned packed = shape.in_vector_registers ()
                            ? 1
                            : regrouping_cost (shape.piece, scalar, bits);
      if (bits < shape.piece_bits () && !shape.in_vector_registers ())
        packed = 1 + SCALAR_FLOAT_TYPE_P (scalar);
      return { packed, shape.is_mask ()
                           ? shape.lane_count
                           : regrouping_cost (shape.lane, scalar, bits) };
    }
  layout from = layout_of_value (source);
  layout to = layout_of_value (op.result);
  if (from.is_mask () || to.is_mask ())
    return { 0, 0 };
  unsigned bits = bits_of (to.vector);
  unsigned packed = from.in_vector_registers () != to.in_vector_registers ();
  /* A cast between lanes of one size mostly serves a mask, and then vanishes.
   */
  return { packed, from.lane_bits == to.lane_bits
                       ? 0
                       : regrouping_cost (from.lane, to.lane, bits) };
}

/* A select or a comparison takes a test and a move; a cast mostly merges
   with its neighbour.  */
unsigned
lane_cost (const operation &op)
{
  switch (op.code ())
    {
    case VEC_COND_EXPR:
    case COND_EXPR:
      return 2;
    case NOP_EXPR:
    case CONVERT_EXPR:
      return 0;
    default:
      return TREE_CODE_CLASS (op.code ()) == tcc_comparison ? 2 : 1;
    }
}

/* What OP costs in each form, where it is split.  */
estimate
split_cost (const operation &op, const layout &shape)
{
  unsigned lanes = shape.lane_count;
  switch (op.kind)
    {
    case kind::phi:
      /* A value that has many pieces to carry round a loop pushes others out of
         registers.  */
      return { shape.piece_count / 2, lanes / 2 };
    case kind::load:
    case kind::store:
      return { access_cost (op, shape, form::packed),
               access_cost (op, shape, form::lanes) };
    case kind::regroup:
      return regroup_cost (op, shape);
    case kind::insert:
      if (is_vector (op.operands[1])
          || bits_of (TREE_TYPE (op.operands[1])) != shape.lane_bits)
        return { std::nullopt, 0 };
      return { shape.in_vector_registers ()   ? 1
               : shape.lanes_per_piece () > 1 ? 3
                                              : 0,
               0 };
    case kind::shuffle:
      return { packed_shuffle_steps (op), 0 };
    case kind::elementwise:
      {
        estimate cost{ std::nullopt, lanes * lane_cost (op) };
        if (std::optional<unsigned> steps = steps_per_word (op))
          cost.packed = *steps * shape.piece_count
                        + (*steps > 3 ? mask_constants_cost : 0);
        else if (splits_into_subvectors (op))
          cost.packed = shape.piece_count;
        return cost;
      }
    default:
      return { std::nullopt, 3 * lanes };
    }
}

/* The cost of GCC's way with an operation that the target lacks: take every
   operand apart, compute the lanes and put the result together.  */
unsigned
piecewise_cost (const operation &op, unsigned lanes_cost)
{
  for (tree vector : op.vectors ())
    if (!CONSTANT_CLASS_P (vector))
      lanes_cost
          += conversion_cost (layout_of_value (vector),
                              vector == op.result ? form::packed : form::lanes);
  return lanes_cost;
}

/* Such an operation needs registers of the target, but no arithmetic.  */
bool
only_moves_lanes (const operation &op)
{
  return op.kind == kind::phi || op.kind == kind::load || op.kind == kind::store
         || op.kind == kind::regroup || op.kind == kind::insert
         || op.kind == kind::shuffle;
}

/* Whether the masks of OP, if it has any, can stay packed.  */
bool
can_pack_masks (const operation &op)
{
  bool looks_inside = op.kind != kind::elementwise && op.kind != kind::phi;
  return !any_vector (op, [&] (const layout &each) {
    return each.is_mask () && (looks_inside || each.packed_as == packing::none);
  });
}

/* Whether a lane of OP would pass through the x87.  */
bool
has_inexact_lanes (const operation &op)
{
  return scalar_floats_are_inexact ()
         && any_vector (op, [] (const layout &each) {
              return SCALAR_FLOAT_TYPE_P (each.lane);
            });
}

/* What the target can do on vectors is never done as lanes.  What it cannot
   may still be left to GCC, if its neighbours want the vectors whole.  */
estimate
cost_with_vector_registers (const operation &op, const layout &shape)
{
  estimate cost = split_cost (op, shape);
  bool whole = !any_vector (op, [] (const layout &each) {
    return each.packed_as != packing::native;
  });
  cost.packed_is_whole = whole || !can_pack_masks (op) || !cost.packed;
  if (only_moves_lanes (op) && cost.packed)
    return cost;
  if (target_has (op))
    return { shape.piece_count, std::nullopt, cost.packed_is_whole };
  /* What is left whole although it is too wide goes through the stack.  */
  cost.packed = piecewise_cost (op, *cost.lanes)
                + (cost.packed_is_whole && !whole ? shape.lane_count : 0);
  return cost;
}

} // namespace

bool
is_native (const operation &op)
{
  pieces vectors = op.vectors ();
  return std::all_of (vectors.begin (), vectors.end (), [] (tree vector) {
    return VECTOR_MODE_P (TYPE_MODE (TREE_TYPE (vector)))
           || VECTOR_BOOLEAN_TYPE_P (TREE_TYPE (vector));
  });
}

bool
target_has (const operation &op)
{
  /* Only interleaving loads and stores have no vector value.  Their
     operands are arrays in memory.  */
  if (op.vectors ().empty ())
    return true;
  if (any_vector (op, [] (const layout &shape) {
        return !shape.in_vector_registers ();
      }))
    return false;
  /* GCC can build any shuffle somehow.  It counts as the target's own if it
     takes at most two permutations for each piece.  */
  if (op.kind == kind::shuffle)
    return packed_shuffle_steps (op).value_or (0)
           <= 2 * main_layout (op).piece_count;
  if (op.kind == kind::variable_shuffle)
    return main_layout (op).packed_as == packing::native;
  /* GCC converts between vectors in one step, or else lane by lane.  */
  if (op.function () == IFN_VEC_CONVERT)
    {
      auto [narrow, wide]
          = std::minmax ({ layout_of_value (op.result).lane_bits,
                           layout_of_value (op.operands[0]).lane_bits });
      return wide <= 2 * narrow;
    }
  if (op.kind != kind::elementwise || is_gimple_call (op.stmt)
      || main_layout (op).is_mask ())
    return true;

  /* Registers can be wider than the instructions that work on them.  */
  layout shape = layout_of_value (
      is_vector (op.operands[0]) && op.code () != VEC_COND_EXPR ? op.operands[0]
                                                                : op.result);
  for (unsigned count = shape.lanes_per_piece ();
       count >= std::min (shape.lane_count, 2U); count /= 2)
    if (tree type = build_vector_type (shape.lane, count);
        VECTOR_MODE_P (TYPE_MODE (type)) && has_code (op, op.code (), type))
      return true;
  return false;
}

estimate
estimate_cost (const operation &op)
{
  if (op.kind == kind::boundary)
    return { 0, std::nullopt, true };
  if (op.vectors ().empty ())
    return options ().scalarize_all ? estimate{ std::nullopt, 0 }
                                    : estimate{ 0, std::nullopt, true };

  layout shape = main_layout (op);
  estimate cost;
  if (any_vector (
          op, [] (const layout &each) { return each.in_vector_registers (); }))
    cost = cost_with_vector_registers (op, shape);
  else
    {
      cost = split_cost (op, shape);
      /* With a word for each lane, the packed form has nothing to offer.  */
      bool shares_words = any_vector (
          op, [] (const layout &each) { return each.lanes_per_piece () > 1; });
      if (!can_pack_masks (op) || !(shares_words || has_inexact_lanes (op)))
        cost.packed.reset ();
    }

  /* The x87 would change such lanes, so lanes are ruled out whatever they
     save.  */
  if (has_inexact_lanes (op))
    return { 0, std::nullopt, cost.packed_is_whole || !cost.packed };
  return cost;
}

unsigned
conversion_cost (const layout &shape, form to)
{
  if (shape.packed_as == packing::none)
    return 0;
  if (shape.is_mask ())
    return 3 * shape.lane_count;
  if (shape.in_vector_registers ())
    return shape.lane_count;
  unsigned bits = bits_of (shape.vector);
  return to == form::lanes ? regrouping_cost (shape.piece, shape.lane, bits)
                           : regrouping_cost (shape.lane, shape.piece, bits);
}

bool
takes_any_form (const operation &op, unsigned index)
{
  return op.kind == kind::variable_shuffle && index < 2;
}

unsigned
weight_of (basic_block block)
{
  constexpr unsigned once = 16;
  if (optimize_function_for_size_p (cfun))
    return once;
  sreal runs
      = block->count.to_sreal_scale (ENTRY_BLOCK_PTR_FOR_FN (cfun)->count)
        * once;
  return std::clamp<int64_t> (runs.to_int (), 1, 1 << 20);
}

} // namespace peepx::scalarize
