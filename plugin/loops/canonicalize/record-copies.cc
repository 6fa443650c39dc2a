/* Shows the copy of a small record of numbers, such as a std::complex, to the
   model as copies of its fields.

     b[j][i] = a[i][j];            x = a[i][j].re, y = a[i][j].im;
                                   b[j][i].re = x, b[j][i].im = y;

   All the loads come before the stores, so a record may be copied onto itself.
   Afterwards the nest as it was has its whole copies again, which GCC makes
   with wider moves.  */

#include "loops/canonicalize/block-operation.h"
#include "loops/canonicalize/rewrites.h"
#include "loops/cfg-update.h"
#include "loops/query/validity.h"

namespace peepx::loops
{
namespace
{

/* A copy that has been split, with all that is needed to make it whole.  */
struct split_copy
{
  /* The statement of the source, which now stores the last field.  */
  gassign *copy;
  /* The loads, then the other stores.  */
  std::vector<gassign *> added;
  /* The value of a statement that clears its record, or null.  */
  tree zeros;
};

/* The fields of RECORD, if a few numbers of one type fill it; otherwise none.
   With no padding, copying the fields copies every byte.  */
std::vector<tree>
number_fields (tree record)
{
  constexpr size_t most_fields = 4;
  std::vector<tree> fields;
  HOST_WIDE_INT bytes = 0;
  for (tree field = TYPE_FIELDS (record); field; field = DECL_CHAIN (field))
    if (TREE_CODE (field) == FIELD_DECL)
      {
        tree type = TREE_TYPE (field);
        tree cell = TREE_CODE (type) == COMPLEX_TYPE ? TREE_TYPE (type) : type;
        if ((!SCALAR_FLOAT_TYPE_P (cell) && TREE_CODE (cell) != INTEGER_TYPE)
            || !moves_all_bits (cell) || DECL_BIT_FIELD_TYPE (field)
            || TREE_THIS_VOLATILE (field) || fields.size () == most_fields
            || int_byte_position (field) != bytes
            || (bytes > 0 && !types_compatible_p (type, TREE_TYPE (fields[0]))))
          return {};
        fields.push_back (field);
        bytes += int_size_in_bytes (type);
      }
  return bytes == int_size_in_bytes (record) ? fields : std::vector<tree> ();
}

/* Whether REFERENCE is to a RECORD that is sure to stay in memory.  */
bool
is_stored_record (tree reference, tree record)
{
  tree base = get_base_address (reference);
  return TYPE_MAIN_VARIANT (TREE_TYPE (reference)) == record && base
         && (TREE_CODE (base) == MEM_REF
             || (DECL_P (base) && AGGREGATE_TYPE_P (TREE_TYPE (base))));
}

/* Whether VALUE is the {} by which GIMPLE sets a whole record to zero.  */
bool
is_cleared (tree value)
{
  return TREE_CODE (value) == CONSTRUCTOR && CONSTRUCTOR_NELTS (value) == 0;
}

/* The fields of the record that STMT copies or clears, if it can be split.  */
std::vector<tree>
copied_fields (gimple *stmt)
{
  if (!gimple_assign_single_p (stmt) || gimple_clobber_p (stmt))
    return {};
  tree to = gimple_assign_lhs (stmt), from = gimple_assign_rhs1 (stmt);
  tree record = TYPE_MAIN_VARIANT (TREE_TYPE (to));
  if (TREE_CODE (record) != RECORD_TYPE || int_size_in_bytes (record) <= 0
      || !is_stored_record (to, record)
      || (!is_cleared (from) && !is_stored_record (from, record)))
    return {};
  return number_fields (record);
}

tree
field_of (tree record, tree field)
{
  return build3 (COMPONENT_REF, TREE_TYPE (field), unshare_expr (record), field,
                 NULL_TREE);
}

/* Makes COPY store only the last of FIELDS, and adds the rest before it.  */
split_copy
split_by_fields (gassign *copy, const std::vector<tree> &fields)
{
  tree to = gimple_assign_lhs (copy), from = gimple_assign_rhs1 (copy);
  split_copy result{ copy, {}, is_cleared (from) ? from : NULL_TREE };
  gimple_stmt_iterator position = gsi_for_stmt (copy);
  auto add = [&] (tree target, tree value) {
    result.added.push_back (gimple_build_assign (target, value));
    gimple_set_location (result.added.back (), gimple_location (copy));
    gsi_insert_before (&position, result.added.back (), GSI_SAME_STMT);
    return target;
  };

  std::vector<tree> values;
  values.reserve (fields.size ());
  for (tree field : fields)
    values.push_back (result.zeros ? build_zero_cst (TREE_TYPE (field))
                                   : add (make_ssa_name (TREE_TYPE (field)),
                                          field_of (from, field)));
  for (size_t i = 0; i + 1 < fields.size (); i++)
    add (field_of (to, fields[i]), values[i]);
  gimple_assign_set_lhs (copy, field_of (to, fields.back ()));
  gimple_assign_set_rhs_from_tree (&position, values.back ());
  update_stmt (copy);
  return result;
}

/* The references are taken from the split statements, which have followed any
   renaming of their operands.  */
void
restore_copies (const std::vector<split_copy> &copies)
{
  for (const auto &[copy, added, zeros] : copies)
    {
      gimple_stmt_iterator position = gsi_for_stmt (copy);
      gimple_assign_set_lhs (copy, TREE_OPERAND (gimple_assign_lhs (copy), 0));
      gimple_assign_set_rhs_from_tree (
          &position, zeros ? zeros
                           : unshare_expr (TREE_OPERAND (
                               gimple_assign_rhs1 (added.front ()), 0)));
      update_stmt (copy);
      for (auto each = added.rbegin (); each != added.rend (); ++each)
        {
          position = gsi_for_stmt (*each);
          unlink_stmt_vdef (*each);
          gsi_remove (&position, true);
          release_defs (*each);
        }
    }
}

} // namespace

void
split_record_copies (rewrite_log &log)
{
  std::vector<split_copy> copies;
  loop_validator validator;
  basic_block bb = nullptr;
  FOR_EACH_BB_FN (bb, cfun)
    if (loop_p loop = bb->loop_father;
        loop_depth (loop) > (loop->inner ? 0U : 1U))
      for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
        if (const std::vector<tree> fields = copied_fields (gsi_stmt (gsi));
            !fields.empty () && !validator.refusal_of (loop)
            && log.claim (gimple_location (gsi_stmt (gsi))))
          copies.push_back (
              split_by_fields (as_a<gassign *> (gsi_stmt (gsi)), fields));
  if (copies.empty ())
    return;
  update_virtual_operands ();
  log.form.undo_steps.emplace_back ([copies] { restore_copies (copies); });
}

} // namespace peepx::loops
