#include "loops/narrow-integers.h"

#include "loops/target.h"

/* Its header is not one that a plugin can include.  */
insn_code can_extend_p (machine_mode, machine_mode, int);

namespace peepx::loops
{

/* GCC does not say which products go to which lane, since its vectorizer adds
   all lanes up in the end, and where it emulates the operation they are not
   adjacent.  So this names the instructions, and does not ask the optabs.  */
bool
is_instruction ([[maybe_unused]] const dot_product &form,
                [[maybe_unused]] unsigned width)
{
  [[maybe_unused]] const bool is_mixed
      = form.has_signed_rows != form.has_signed_lanes;
#if defined TARGET_AVX512VNNI
  /* vpdpbusd and pmaddwd.  */
  if (form.operand_bytes == 1)
    return is_mixed
           && (width == 16
                   ? TARGET_AVX512VNNI && TARGET_AVX512BW
                   : TARGET_AVXVNNI || (TARGET_AVX512VNNI && TARGET_AVX512VL));
  return width == 16 ? TARGET_AVX512BW : width == 8 ? TARGET_AVX2 : TARGET_SSE2;
#elif defined TARGET_DOTPROD
  /* sdot, udot and usdot, on Arm and AArch64.  */
  return form.operand_bytes == 1 && width == 4 && !BYTES_BIG_ENDIAN
         && TARGET_DOTPROD && (!is_mixed || TARGET_I8MM);
#else
  return false;
#endif
}

widening
widening_for (tree vector, tree narrow)
{
  if (TREE_CODE (narrow) != INTEGER_TYPE || !type_has_mode_precision_p (narrow)
      || !VECTOR_INTEGER_TYPE_P (vector))
    return widening::none;
  const unsigned width = TYPE_VECTOR_SUBPARTS (vector).to_constant ();
  tree from = lanes_type (narrow, width, narrow);
  if (VECTOR_MODE_P (TYPE_MODE (from))
      && can_extend_p (TYPE_MODE (vector), TYPE_MODE (from),
                       TYPE_UNSIGNED (narrow))
             != CODE_FOR_nothing)
    return widening::at_once;
  const unsigned bits = tree_to_uhwi (TYPE_SIZE (vector));
  if (BYTES_BIG_ENDIAN || TYPE_PRECISION (narrow) * width > BITS_PER_WORD)
    return widening::none;
  for (unsigned precision = TYPE_PRECISION (narrow); precision * width < bits;
       precision *= 2)
    if (!target_supports_op_p (
            build_vector_type (build_nonstandard_integer_type (
                                   precision, TYPE_UNSIGNED (narrow)),
                               bits / precision),
            VEC_UNPACK_LO_EXPR, optab_default))
      return widening::none;
  return widening::by_unpacking;
}

} // namespace peepx::loops
