#include "loops/generate/function/operations.h"

#include "loops/target.h"

namespace peepx::loops
{
namespace
{

/* Whether CODE is a quiet comparison of values of TYPE, which are vectors or
   which GCC's vectorizer could put in vectors.  */
bool
may_signal_in_vectors (tree_code code, tree type)
{
  const bool is_quiet = code == UNLT_EXPR || code == UNLE_EXPR
                        || code == UNGT_EXPR || code == UNGE_EXPR
                        || code == UNEQ_EXPR;
  return is_quiet && flag_trapping_math && HONOR_NANS (type)
         && (VECTOR_TYPE_P (type) || !vector_widths (type).empty ());
}

/* VALUE, or zero where IS_UNORDERED.  A selection between scalars could become
   a branch, so they are masked.  */
tree
without_nans (gimple_builder &out, tree value, tree is_unordered)
{
  tree type = TREE_TYPE (value);
  if (VECTOR_TYPE_P (type))
    return out.verbatim (VEC_COND_EXPR, TYPE_MAIN_VARIANT (type), is_unordered,
                         build_zero_cst (type), value);
  tree bits
      = build_nonstandard_integer_type (tree_to_uhwi (TYPE_SIZE (type)), true);
  tree mask = out.fold (MINUS_EXPR, bits, out.convert (bits, is_unordered),
                        build_one_cst (bits));
  tree kept = out.fold (BIT_AND_EXPR, bits,
                        out.fold (VIEW_CONVERT_EXPR, bits, value), mask);
  return out.fold (VIEW_CONVERT_EXPR, type, kept);
}

/* For vectors, GCC expands a quiet comparison such as `isgreater' into an
   instruction that raises FE_INVALID on a NaN.  Only UNORDERED_EXPR stays
   quiet, so it goes first and the comparison sees no NaN:

     a u<= b        u = a unord b;
                    u | ((u ? 0 : a) u<= (u ? 0 : b))  */
tree
compare_quietly (gimple_builder &out, tree_code code, tree type, tree a, tree b)
{
  tree is_unordered = out.verbatim (UNORDERED_EXPR, type, a, b);
  a = without_nans (out, a, is_unordered);
  b = without_nans (out, b, is_unordered);
  tree holds = out.verbatim (code, type, a, b);
  return out.verbatim (BIT_IOR_EXPR, type, is_unordered, holds);
}

/* GCC 12's vectorizer fuses a product into alternating sums and differences,
   even under -ffp-contract=off.  It does not look through parentheses.  */
bool
may_be_fused_anyway (tree type)
{
  return flag_fp_contract_mode == FP_CONTRACT_OFF && SCALAR_FLOAT_TYPE_P (type)
         && direct_internal_fn_supported_p (IFN_FMA, type, OPTIMIZE_FOR_SPEED);
}

} // namespace

tree
apply_operation (gimple_builder &out, tree_code code, tree type,
                 const std::vector<tree> &operands)
{
  if (may_signal_in_vectors (code, TREE_TYPE (operands[0])))
    return compare_quietly (out, code, TYPE_MAIN_VARIANT (type), operands[0],
                            operands[1]);
  /* GIMPLE has no statement for a part or a view of a constant.  */
  if (get_gimple_rhs_class (code) == GIMPLE_SINGLE_RHS)
    return out.assign (fold_build1 (code, type, operands[0]));
  tree result = out.verbatim (code, TYPE_MAIN_VARIANT (type), operands);
  return code == MULT_EXPR && may_be_fused_anyway (type)
             ? out.verbatim (PAREN_EXPR, TYPE_MAIN_VARIANT (type), { result })
             : result;
}

std::vector<tree>
transposed (gimple_builder &out, std::vector<tree> vectors, unsigned width)
{
  const unsigned side = vectors.size (), half = side / 2;
  for (unsigned done = 1; done < side; done *= 2)
    {
      std::vector<tree> zipped;
      for (unsigned at = 0; at < side; at++)
        {
          std::vector<unsigned> lanes (width);
          /* Lanes alternate between the two vectors.  An even result takes the
             first half of each block, and an odd one the second.  */
          for (unsigned lane = 0; lane < width; lane++)
            lanes[lane] = lane % 2 * width + lane / side * side + at % 2 * half
                          + lane % side / 2;
          zipped.push_back (
              out.shuffle (vectors[at / 2], vectors[at / 2 + half], lanes));
        }
      vectors = std::move (zipped);
    }
  return vectors;
}

} // namespace peepx::loops
