#include "loops/extract/evolution/addresses.h"

namespace peepx::loops::modelling
{

/* The offset that the last subscript of REFERENCE, an ARRAY_REF, adds.  A
   subscript as wide as an address wraps along with it.  A narrower one is
   widened first, so it must be exact.  */
std::optional<polynomial>
address_analysis::subscript_bytes (tree reference, gimple *user)
{
  auto as_offset = [&] (tree value) -> std::optional<polynomial> {
    if (TYPE_PRECISION (TREE_TYPE (value)) < TYPE_PRECISION (sizetype))
      return m_evolver.exact (value, user);
    const auto found = m_evolver.evolve_addend (value, user);
    return found ? std::optional (found->value) : std::nullopt;
  };

  /* A variable size is given in units of the element's alignment.  */
  tree element = TREE_TYPE (reference);
  tree variable_size = TREE_OPERAND (reference, 3);
  if (!variable_size && !TYPE_SIZE_UNIT (element))
    return refuse (cause::unsupported_access, user);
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

/* Finds the address of what REFERENCE is part of, then adds its own offset.  */
std::optional<address>
address_analysis::address_of (tree reference, gimple *user)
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
      const auto pointer = m_evolver.evolve (TREE_OPERAND (reference, 0),
                                             m_graph.loop_of (user));
      if (!pointer)
        return std::nullopt;
      result.emplace ().bytes
          = pointer->value
            + wi::to_wide (TREE_OPERAND (reference, 1)).to_shwi ();
    }
  else if ((VAR_P (reference) && !DECL_HARD_REGISTER (reference))
           || code == PARM_DECL || code == RESULT_DECL || code == STRING_CST)
    result.emplace ().bytes
        = m_symbols.symbol_for (build_fold_addr_expr (reference));
  else
    return refuse (cause::unsupported_access, user);

  if (code == ARRAY_REF)
    {
      const auto offset = subscript_bytes (reference, user);
      if (!offset)
        return std::nullopt;
      /* The first subscript into a member, at a fixed place, names the
         array.  */
      if (!result->member && !m_symbols.varies (result->bytes)
          && TREE_CODE (TREE_OPERAND (reference, 0)) == COMPONENT_REF)
        result->member = result->bytes.constant_term ();
      result->bytes += *offset;
    }
  else if (code == COMPONENT_REF)
    {
      tree field = TREE_OPERAND (reference, 1);
      if (DECL_BIT_FIELD (field)
          || !tree_fits_shwi_p (DECL_FIELD_OFFSET (field)))
        return refuse (cause::unsupported_access, user);
      result->bytes += int_byte_position (field);
    }
  else if (code == IMAGPART_EXPR)
    result->bytes += int_size_in_bytes (type);
  else if (code == BIT_FIELD_REF || code == ARRAY_RANGE_REF)
    return refuse (cause::unsupported_access, user);

  /* Delinearization prefers the sizes in the types to its own guesses.  */
  if (TREE_CODE (type) == ARRAY_TYPE && int_size_in_bytes (type) > 0
      && (code == ARRAY_REF || code == MEM_REF))
    result->row_sizes.insert (int_size_in_bytes (type));
  for (const auto &each : m_idioms)
    each->refine (reference, *result);
  result->bytes = result->bytes.modulo (TYPE_PRECISION (sizetype));
  if (result->bytes.is_too_large ())
    return refuse (cause::not_affine, user);
  return result;
}

} // namespace peepx::loops::modelling
