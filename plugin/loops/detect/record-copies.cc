#include "loops/detect/record-copies.h"

#include "loops/detect/block-work.h"
#include "loops/detect/region.h"
#include "support/remarks.h"

namespace peepx::loops
{
namespace
{

/* The fields of RECORD, if a few numbers of one type fill it.  */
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

void
link_memory ()
{
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa_only_virtuals);
}

} // namespace

record_copies::record_copies ()
{
  detector judge;
  basic_block bb = nullptr;
  FOR_EACH_BB_FN (bb, cfun)
    if (loop_p loop = bb->loop_father;
        loop_depth (loop) > (loop->inner ? 0U : 1U))
      for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
        if (const std::vector<tree> fields = copied_fields (gsi_stmt (gsi));
            !fields.empty () && !judge.fault (loop)
            && claim_change (pass_id::loops, cfun->decl,
                             gimple_location (gsi_stmt (gsi))))
          split (as_a<gassign *> (gsi_stmt (gsi)), fields);
  if (!m_copies.empty ())
    link_memory ();
}

void
record_copies::split (gassign *copy, const std::vector<tree> &fields)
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
  m_copies.push_back (std::move (result));
}

/* The references are taken from the split statements, which have followed any
   renaming of their operands.  */
record_copies::~record_copies ()
{
  for (const auto &[copy, added, zeros] : m_copies)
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

} // namespace peepx::loops
