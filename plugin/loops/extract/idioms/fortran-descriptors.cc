/* gfortran reaches an array through a descriptor, whose fields allow for far
   more than most programs do:

     a(i, j)       data + (offset + i * stride0 + j * stride1) * span

   With all of them as parameters the model would be right, but no loop could be
   vectorized.  So some are assumed to have their usual values.  Descriptors are
   known by the names of their fields, which survive link-time optimization; a
   wrong guess can only make the check fail.  */

#include "loops/extract/idioms/idioms.h"
#include "loops/query/loop-tree.h"

namespace peepx::loops::modelling
{

namespace
{

bool
has_field (tree record, const char *name)
{
  for (tree field = TYPE_FIELDS (record); field; field = DECL_CHAIN (field))
    if (DECL_NAME (field) && id_equal (DECL_NAME (field), name))
      return true;
  return false;
}

/* Whether REFERENCE is to a field of a Fortran descriptor.  */
bool
is_in_descriptor (tree reference)
{
  return TREE_CODE (reference) == COMPONENT_REF
         && has_field (DECL_CONTEXT (TREE_OPERAND (reference, 1)), "dtype")
         && has_field (DECL_CONTEXT (TREE_OPERAND (reference, 1)), "span");
}

/* The reference to the integer field called NAME that VALUE is loaded from, or
   null.  */
tree
loaded_field (tree value, const char *name)
{
  if (TREE_CODE (value) != SSA_NAME || !INTEGRAL_TYPE_P (TREE_TYPE (value))
      || !gimple_assign_load_p (SSA_NAME_DEF_STMT (value)))
    return NULL_TREE;
  tree reference = gimple_assign_rhs1 (SSA_NAME_DEF_STMT (value));
  if (TREE_CODE (reference) != COMPONENT_REF)
    return NULL_TREE;
  tree field = DECL_NAME (TREE_OPERAND (reference, 1));
  return field && id_equal (field, name) ? reference : NULL_TREE;
}

/* Whether VALUE is the stride of the first dimension of a Fortran descriptor,
   perhaps with 0 replaced by 1.  */
bool
is_first_stride (tree value)
{
  if (auto *phi = dyn_cast<gphi *> (SSA_NAME_DEF_STMT (value)))
    {
      if (gimple_phi_num_args (phi) != 2)
        return false;
      const unsigned one = integer_onep (gimple_phi_arg_def (phi, 0)) ? 0 : 1;
      if (!integer_onep (gimple_phi_arg_def (phi, one)))
        return false;
      value = gimple_phi_arg_def (phi, 1 - one);
    }
  tree reference = loaded_field (value, "stride");
  if (!reference)
    return false;
  tree dimension = TREE_OPERAND (reference, 0);
  return TREE_CODE (dimension) == ARRAY_REF
         && integer_zerop (TREE_OPERAND (dimension, 1))
         && is_in_descriptor (TREE_OPERAND (dimension, 0));
}

/* The dimension of a Fortran descriptor whose lower bound VALUE is, or null. */
tree
dimension_begun_by (tree value)
{
  tree reference = loaded_field (value, "lbound");
  tree dimension = reference ? TREE_OPERAND (reference, 0) : NULL_TREE;
  return dimension && TREE_CODE (dimension) == ARRAY_REF
                 && is_in_descriptor (TREE_OPERAND (dimension, 0))
             ? dimension
             : NULL_TREE;
}

/* Whether VALUE is the distance in bytes between cells of a Fortran pointer. */
bool
is_span (tree value)
{
  tree reference = loaded_field (value, "span");
  return reference && is_in_descriptor (reference);
}

class fortran_descriptors : public source_idiom
{
public:
  using source_idiom::source_idiom;
  std::optional<int64_t> usual_value (tree name, const polynomial &symbol,
                                      bool is_new) override;
  std::optional<int64_t>
  usual_difference (gassign *stmt, const polynomial &difference) override;
  void refine (tree reference, address &place) override;
};

/* Nearly all Fortran arrays are contiguous, and only those vectorize.  */
std::optional<int64_t>
fortran_descriptors::usual_value (tree name, const polynomial &symbol,
                                  bool is_new)
{
  if (!is_first_stride (name))
    return std::nullopt;
  if (is_new)
    m_assumptions.assume_zero (symbol - 1);
  return 1;
}

/* STMT may line up two whole arrays, as u = v does, on each step of an
   outermost loop.  They are then assumed to be numbered alike, for no tile
   spans steps that shift a grid by an unknown amount.  */
std::optional<int64_t>
fortran_descriptors::usual_difference (gassign *stmt,
                                       const polynomial &difference)
{
  loop_p loop = m_graph.loop_of (stmt);
  tree a = dimension_begun_by (gimple_assign_rhs1 (stmt));
  tree b = dimension_begun_by (gimple_assign_rhs2 (stmt));
  auto is_swept_whole = [loop] (tree dimension) {
    tree last = array_type_nelts (TREE_TYPE (TREE_OPERAND (dimension, 0)));
    return tree_fits_uhwi_p (last)
           && tree_to_uhwi (last) + 1 < nest_height (loop);
  };
  if (!a || !b || m_graph.depth (loop) != 1 || m_symbols.varies (difference)
      || !operand_equal_p (TREE_OPERAND (a, 1), TREE_OPERAND (b, 1))
      || !is_swept_whole (a) || !is_swept_whole (b))
    return std::nullopt;
  auto shift = m_symbols.affine (difference, 0, stmt);
  if (!shift)
    return std::nullopt;
  m_assumptions.exclude (isl_pw_aff_non_zero_set (shift->release ()));
  return 0;
}

/* A Fortran pointer is assumed to have its cells side by side, rather than
   spread over an array of records.  */
void
fortran_descriptors::refine (tree reference, address &place)
{
  if (TREE_CODE (reference) != MEM_REF)
    return;
  const polynomial bytes = place.bytes;
  const int64_t size = int_size_in_bytes (TREE_TYPE (reference));
  for (symbol_id id = 0; size > 0 && id < m_symbols.size (); id++)
    if (bytes.mentions ([id] (symbol_id other) { return other == id; })
        && m_symbols[id].kind == symbol_kind::parameter && m_symbols[id].value
        && is_span (m_symbols[id].value))
      {
        place.bytes = place.bytes.with (id, size);
        m_assumptions.assume_zero (polynomial::of (id) - size);
      }
}

} // namespace

std::unique_ptr<idiom>
make_fortran_descriptors (const idiom_environment &around)
{
  return std::make_unique<fortran_descriptors> (around);
}

} // namespace peepx::loops::modelling
