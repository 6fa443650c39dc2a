#include "loops/generate/tiles/vectors.h"

#include "loops/generate/function/operations.h"
#include "loops/narrow-integers.h"
#include "loops/target.h"

namespace peepx::loops
{

tree
value_of (function_context &context, const assignment &what, unsigned n)
{
  std::vector<tree> values (n + 1);
  std::function<tree (unsigned)> compute = [&] (unsigned at) {
    if (values[at])
      return values[at];
    std::vector<tree> operands;
    for (unsigned operand : what.nodes[at].operands)
      operands.push_back (compute (operand));
    return values[at] = context.evaluate (what, what.nodes[at], operands);
  };
  return compute (n);
}

tree
vector_operation (function_context &context, const assignment &what,
                  const node &one, tree type, const std::vector<tree> &operands)
{
  function_builder &out = context.out;
  if (!VECTOR_TYPE_P (type))
    return context.evaluate (what, one, operands);
  if (one.kind == node_kind::call)
    return out.call (internal_form (context.trees, one), type, operands);
  const tree_code code = code_of (one);
  /* The scheduler allows a change of sign, or of width by a factor of two.  */
  if (CONVERT_EXPR_CODE_P (code))
    return tree_int_cst_equal (TYPE_SIZE (type),
                               TYPE_SIZE (TREE_TYPE (operands[0])))
               ? out.convert (type, operands[0])
               : out.call (IFN_VEC_CONVERT, type, operands);
  if (TREE_CODE_CLASS (code) == tcc_comparison)
    type = truth_type_for (TREE_TYPE (operands[0]));
  return apply_operation (out, code == COND_EXPR ? VEC_COND_EXPR : code, type,
                          operands);
}

/* A value with one user is a step of its own.  A mask is computed where it is
   used, for GCC to fuse it with the selection.  */
std::vector<unsigned>
steps_of_update (const assignment &what,
                 const std::vector<unsigned> &variations)
{
  std::vector<unsigned> users (what.nodes.size ()), steps;
  for (const node &one : what.nodes)
    for (unsigned operand : one.operands)
      users[operand]++;
  for (unsigned n = 0; n <= what.value; n++)
    if (const node &one = what.nodes[n];
        (variations[n] & by_sum)
        && (n == what.value
            || (one.operands.size () > 1 && users[n] == 1
                && one.type->kind != type_kind::boolean)))
      steps.push_back (n);
  return steps;
}

tree
widening_load (function_builder &out, tree vector, tree narrow,
               const std::function<tree (tree)> &load)
{
  const unsigned width = TYPE_VECTOR_SUBPARTS (vector).to_constant ();
  if (widening_for (vector, narrow) == widening::at_once)
    return out.verbatim (NOP_EXPR, vector,
                         load (lanes_type (narrow, width, narrow)));
  const unsigned bits = tree_to_uhwi (TYPE_SIZE (vector));
  auto filled_with = [&] (unsigned precision, bool is_unsigned) {
    return build_vector_type (
        build_nonstandard_integer_type (precision, is_unsigned),
        bits / precision);
  };
  unsigned precision = TYPE_PRECISION (narrow);
  tree copies = filled_with (precision * width, true);
  tree value = out.convert (filled_with (precision, TYPE_UNSIGNED (narrow)),
                            out.splat (copies, load (TREE_TYPE (copies))));
  while (precision * width < bits)
    value = out.verbatim (VEC_UNPACK_LO_EXPR,
                          filled_with (precision *= 2, TYPE_UNSIGNED (narrow)),
                          value);
  return out.convert (vector, value);
}

} // namespace peepx::loops
