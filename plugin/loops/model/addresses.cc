/* The address of a memory reference, as a polynomial.  */

#include "loops/model/analysis.h"

namespace peepx::loops::modelling
{

/* The offset that the last subscript of REFERENCE, an ARRAY_REF, adds.  */
std::optional<polynomial>
analysis::subscript_bytes (tree reference, gimple *user)
{
  auto as_offset = [&] (tree value) -> std::optional<polynomial> {
    if (TYPE_PRECISION (TREE_TYPE (value)) < TYPE_PRECISION (sizetype))
      return exact (value, user);
    const auto found = evolve_addend (value, user);
    return found ? std::optional (found->value) : std::nullopt;
  };

  /* A variable size is given in units of the element's alignment.  */
  tree element = TREE_TYPE (reference);
  tree variable_size = TREE_OPERAND (reference, 3);
  if (!variable_size && !TYPE_SIZE_UNIT (element))
    return fail (cause::unsupported_access, user);
  const auto index = as_offset (TREE_OPERAND (reference, 1));
  const auto low
      = index ? as_offset (array_ref_low_bound (reference)) : std::nullopt;
  const auto size = low ? as_offset (variable_size ? variable_size
                                                   : TYPE_SIZE_UNIT (element))
                        : std::nullopt;
  if (!size)
    return std::nullopt;
  return (*index - *low) * *size
         * (variable_size ? TYPE_ALIGN_UNIT (element) : 1);
}

std::optional<address>
analysis::address_of (tree reference, gimple *user)
{
  std::optional<address> result;
  tree type = TREE_TYPE (reference);
  const tree_code code = TREE_CODE (reference);
  if (handled_component_p (reference))
    {
      if (!(result = address_of (TREE_OPERAND (reference, 0), user)))
        return std::nullopt;
    }
  else if (code == MEM_REF)
    {
      const auto pointer = evolve (TREE_OPERAND (reference, 0), loop_of (user));
      if (!pointer)
        return std::nullopt;
      result.emplace ().bytes
          = pointer->value
            + wi::to_wide (TREE_OPERAND (reference, 1)).to_shwi ();
    }
  else if ((VAR_P (reference) && !DECL_HARD_REGISTER (reference))
           || code == PARM_DECL || code == RESULT_DECL || code == STRING_CST)
    result.emplace ().bytes = symbol_for (build_fold_addr_expr (reference));
  else
    return fail (cause::unsupported_access, user);

  if (code == ARRAY_REF)
    {
      const auto offset = subscript_bytes (reference, user);
      if (!offset)
        return std::nullopt;
      if (!result->member && !varies (result->bytes)
          && TREE_CODE (TREE_OPERAND (reference, 0)) == COMPONENT_REF)
        result->member = result->bytes.constant_term ();
      result->bytes += *offset;
    }
  else if (code == COMPONENT_REF)
    {
      tree field = TREE_OPERAND (reference, 1);
      if (DECL_BIT_FIELD (field)
          || !tree_fits_shwi_p (DECL_FIELD_OFFSET (field)))
        return fail (cause::unsupported_access, user);
      result->bytes += int_byte_position (field);
    }
  else if (code == IMAGPART_EXPR)
    result->bytes += int_size_in_bytes (type);
  else if (code == BIT_FIELD_REF || code == ARRAY_RANGE_REF)
    return fail (cause::unsupported_access, user);

  if (TREE_CODE (type) == ARRAY_TYPE && int_size_in_bytes (type) > 0
      && (code == ARRAY_REF || code == MEM_REF))
    result->row_sizes.insert (int_size_in_bytes (type));
  for (const auto &[symbols, factor] : result->bytes.terms ())
    if (!result->row_sizes.empty () && symbols.size () == 1
        && (*this)[symbols[0]].kind == symbol_kind::piecewise
        && m_buffer_sizes.count (std::abs (factor)) != 0)
      result->row_sizes.insert (std::abs (factor));
  if (code == MEM_REF)
    result->bytes = with_usual_span (result->bytes, type);
  result->bytes = result->bytes.modulo (TYPE_PRECISION (sizetype));
  if (result->bytes.is_too_large ())
    return fail (cause::not_affine, user);
  return result;
}

} // namespace peepx::loops::modelling
