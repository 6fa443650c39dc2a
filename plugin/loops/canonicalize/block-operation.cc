#include "loops/canonicalize/block-operation.h"

#include "loops/query/loop-tree.h"
#include "loops/query/statements.h"

namespace peepx::loops
{

namespace
{

/* The number, or array of numbers, that POINTER or one that it was made from is
   declared to point to; or null.  */
tree
pointed_type (tree pointer)
{
  tree type = TREE_TYPE (TREE_TYPE (pointer));
  tree cell = strip_array_types (type);
  if (SCALAR_FLOAT_TYPE_P (cell) || TREE_CODE (cell) == INTEGER_TYPE)
    return type;
  if (TREE_CODE (pointer) != SSA_NAME)
    return NULL_TREE;
  auto *origin = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (pointer));
  if (!origin || gimple_assign_load_p (origin)
      || !POINTER_TYPE_P (TREE_TYPE (gimple_assign_rhs1 (origin))))
    return NULL_TREE;
  return pointed_type (gimple_assign_rhs1 (origin));
}

/* The type of the numbers that POINTER points to, or null.  */
tree
pointed_cell (tree pointer)
{
  tree type = pointed_type (pointer);
  return type ? TYPE_MAIN_VARIANT (strip_array_types (type)) : NULL_TREE;
}

/* A call whose result is used is left alone: the loop would not give it.  */
std::optional<block_operation>
operation_of_call (gimple *stmt)
{
  if (!gimple_call_builtin_p (stmt, BUILT_IN_NORMAL) || gimple_call_lhs (stmt))
    return std::nullopt;
  const combined_fn function = gimple_call_combined_fn (stmt);
  if (function != CFN_BUILT_IN_MEMSET && function != CFN_BUILT_IN_MEMCPY
      && function != CFN_BUILT_IN_MEMMOVE)
    return std::nullopt;
  return block_operation{ gimple_call_arg (stmt, 0), gimple_call_arg (stmt, 1),
                          gimple_call_arg (stmt, 2),
                          function == CFN_BUILT_IN_MEMMOVE };
}

/* The variable that REFERENCE covers, if that is a whole array too large for
   registers; or null.  */
tree
whole_array (tree reference)
{
  /* A smaller array is copied by a few moves, which no loop would beat.  */
  constexpr int least_bytes = 256;
  if (TREE_CODE (reference) != VAR_DECL && TREE_CODE (reference) != MEM_REF)
    return NULL_TREE;
  tree array = get_base_address (reference);
  if (!VAR_P (array) || TREE_CODE (TREE_TYPE (array)) != ARRAY_TYPE
      || !ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (array)))
      || DECL_HARD_REGISTER (array)
      || (reference != array && !integer_zerop (TREE_OPERAND (reference, 1))))
    return NULL_TREE;
  const HOST_WIDE_INT bytes = int_size_in_bytes (TREE_TYPE (array));
  return bytes >= least_bytes
                 && bytes == int_size_in_bytes (TREE_TYPE (reference))
             ? array
             : NULL_TREE;
}

/* GCC makes an assignment of a memcpy from one named array to another.  */
std::optional<block_operation>
operation_of_assignment (gimple *stmt)
{
  if (!gimple_assign_single_p (stmt) || gimple_has_volatile_ops (stmt)
      || gimple_clobber_p (stmt))
    return std::nullopt;
  tree to = whole_array (gimple_assign_lhs (stmt));
  tree value = gimple_assign_rhs1 (stmt);
  tree from = to ? whole_array (value) : NULL_TREE;
  if (!to || (!from && !initializer_zerop (value)))
    return std::nullopt;
  return block_operation{ build_fold_addr_expr (to),
                          from ? build_fold_addr_expr (from)
                               : integer_zero_node,
                          TYPE_SIZE_UNIT (TREE_TYPE (to)) };
}

/* Appends values whose product, each converted to sizetype, is VALUE so
   converted.  A narrow unsigned product is not taken apart, as it may have
   wrapped.  */
void
add_factors (tree value, std::vector<tree> &factors)
{
  constexpr size_t most_factors = 8;
  tree type = TREE_TYPE (value);
  const bool is_wide = TYPE_PRECISION (type) == TYPE_PRECISION (sizetype);
  auto *stmt = TREE_CODE (value) == SSA_NAME
                   ? dyn_cast<gassign *> (SSA_NAME_DEF_STMT (value))
                   : nullptr;
  if (!stmt || factors.size () >= most_factors
      || stmt_references_abnormal_ssa_name (stmt))
    factors.push_back (value);
  else if (gimple_assign_rhs_code (stmt) == MULT_EXPR
           && (is_wide || TYPE_OVERFLOW_UNDEFINED (type)))
    {
      add_factors (gimple_assign_rhs1 (stmt), factors);
      add_factors (gimple_assign_rhs2 (stmt), factors);
    }
  else if (tree before = gimple_assign_rhs1 (stmt);
           CONVERT_EXPR_CODE_P (gimple_assign_rhs_code (stmt)) && is_wide
           && TREE_CODE (TREE_TYPE (before)) == INTEGER_TYPE
           && TYPE_PRECISION (TREE_TYPE (before)) <= TYPE_PRECISION (type))
    add_factors (before, factors);
  else
    factors.push_back (value);
}

/* The values that the loops inside NEST multiply their own by, as they do the
   lengths of rows; each with its place in the order of first use, from 1.  */
std::map<tree, unsigned>
likely_strides (loop_p nest)
{
  auto is_inner = [nest] (basic_block bb) {
    return bb && flow_loop_nested_p (nest, bb->loop_father);
  };
  auto is_made_inside = [&] (tree value) {
    return TREE_CODE (value) == SSA_NAME
           && is_inner (gimple_bb (SSA_NAME_DEF_STMT (value)));
  };
  std::map<tree, unsigned> strides;
  for (basic_block bb : blocks_of (nest, get_loop_body_in_dom_order))
    for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
      if (auto *stmt = dyn_cast<gassign *> (gsi_stmt (gsi));
          stmt && is_inner (bb) && gimple_assign_rhs_code (stmt) == MULT_EXPR
          && INTEGRAL_TYPE_P (TREE_TYPE (gimple_assign_lhs (stmt))))
        {
          std::vector<tree> factors;
          add_factors (gimple_assign_lhs (stmt), factors);
          if (std::any_of (factors.begin (), factors.end (), is_made_inside))
            for (tree factor : factors)
              strides.emplace (factor, strides.size () + 1);
        }
  return strides;
}

/* The constant sizes of rows that may divide BYTES, largest first: those in the
   types of OPERATION, or else the best of STRIDES.  */
std::vector<tree>
fixed_rows (const block_operation &operation, tree bytes,
            const std::map<tree, unsigned> &strides)
{
  /* A smaller constant is more likely the size of a record than of a row.  */
  constexpr int least_cells = 16;
  std::vector<tree> sizes;
  for (tree row = pointed_type (operation.target);
       TREE_CODE (row) == ARRAY_TYPE; row = TREE_TYPE (row))
    if (int_size_in_bytes (row) > 0)
      sizes.push_back (TYPE_SIZE_UNIT (row));
  if (!sizes.empty ())
    return sizes;
  for (const auto &[stride, order] : strides)
    if (tree_fits_uhwi_p (stride) && tree_to_uhwi (stride) >= least_cells)
      if (tree size = size_binop (MULT_EXPR, fold_convert (sizetype, stride),
                                  TYPE_SIZE_UNIT (operation.cell));
          !TREE_OVERFLOW (size) && multiple_of_p (sizetype, bytes, size)
          && (sizes.empty () || tree_int_cst_lt (sizes[0], size)))
        sizes = { size };
  return sizes;
}

/* Whether OPERATION copies from one loaded pointer up to another, as from the
   beginning of a vector to its end.  */
bool
copies_a_container (const block_operation &operation)
{
  std::vector<tree> factors;
  add_factors (operation.bytes, factors);
  const gassign *length = assignment_of (factors[0]);
  if (factors.size () != 1 || !length
      || gimple_assign_rhs_code (length) != POINTER_DIFF_EXPR
      || gimple_assign_rhs2 (length) != operation.source)
    return false;
  const gassign *end = assignment_of (gimple_assign_rhs1 (length));
  return end && gimple_assign_load_p (end);
}

/* Adds the row lengths that the loops inside NEST multiply by to get VALUE.  */
void
add_row_lengths (tree value, loop_p nest, std::set<tree> &lengths, int depth)
{
  constexpr int least_cells = 16, deepest = 8;
  auto inner = [nest] (tree each) {
    gimple *stmt
        = TREE_CODE (each) == SSA_NAME ? SSA_NAME_DEF_STMT (each) : nullptr;
    return stmt && gimple_bb (stmt)
           && flow_loop_nested_p (nest, gimple_bb (stmt)->loop_father);
  };
  const gassign *stmt = inner (value) ? assignment_of (value) : nullptr;
  if (!stmt || gimple_assign_single_p (stmt) || depth == deepest)
    return;
  for (unsigned i = 1; i < gimple_num_ops (stmt); i++)
    if (tree operand = gimple_op (stmt, i); inner (operand))
      add_row_lengths (operand, nest, lengths, depth + 1);
    else if (gimple_assign_rhs_code (stmt) == MULT_EXPR
             && (TREE_CODE (operand) == SSA_NAME
                 || compare_tree_int (operand, least_cells) >= 0))
      lengths.insert (operand);
}

/* The length of the rows that the loops inside NEST store to, if they agree on
   one that is known in BB; or null.  */
tree
stored_row_length (loop_p nest, basic_block bb)
{
  std::set<tree> lengths;
  for (basic_block block : blocks_of (nest))
    for (auto gsi = gsi_start_bb (block); !gsi_end_p (gsi); gsi_next (&gsi))
      if (gimple_store_p (gsi_stmt (gsi)))
        if (tree base = get_base_address (gimple_get_lhs (gsi_stmt (gsi)));
            base && TREE_CODE (base) == MEM_REF)
          add_row_lengths (TREE_OPERAND (base, 0), nest, lengths, 0);
  if (lengths.size () != 1)
    return NULL_TREE;
  tree length = *lengths.begin ();
  if (TREE_CODE (length) != SSA_NAME)
    return length;
  basic_block home = gimple_bb (SSA_NAME_DEF_STMT (length));
  return !SSA_NAME_OCCURS_IN_ABNORMAL_PHI (length)
                 && (!home
                     || (home != bb
                         && dominated_by_p (CDI_DOMINATORS, bb, home)))
             ? length
             : NULL_TREE;
}

/* The block of OPERATION as however many rows of LENGTH cells it holds.  Only
   the check can tell that nothing is left over.  */
block_shape
in_rows_of (const block_operation &operation, tree length)
{
  tree bytes = fold_convert (sizetype, operation.bytes);
  tree row = size_binop (MULT_EXPR, fold_convert (sizetype, length),
                         TYPE_SIZE_UNIT (operation.cell));
  tree rows = size_binop (TRUNC_DIV_EXPR, bytes,
                          size_binop (MAX_EXPR, row, size_one_node));
  return { { rows },
           row,
           build2 (EQ_EXPR, boolean_type_node,
                   build2 (MULT_EXPR, sizetype, rows, row), bytes) };
}

} // namespace

bool
moves_all_bits (tree cell)
{
  if (SCALAR_FLOAT_TYPE_P (cell)
      && targetm.c.excess_precision (EXCESS_PRECISION_TYPE_IMPLICIT)
             == FLT_EVAL_METHOD_PROMOTE_TO_LONG_DOUBLE)
    return false;
  return int_size_in_bytes (cell) <= 8 && type_has_mode_precision_p (cell)
         && !DECIMAL_FLOAT_TYPE_P (cell);
}

std::optional<block_operation>
as_block_operation (gimple *stmt)
{
  auto operation = is_gimple_call (stmt) ? operation_of_call (stmt)
                                         : operation_of_assignment (stmt);
  if (!operation || stmt_references_abnormal_ssa_name (stmt)
      || stmt_ends_bb_p (stmt))
    return std::nullopt;
  tree cell = operation->cell = pointed_cell (operation->target);
  if (!cell || !moves_all_bits (cell))
    return std::nullopt;
  /* memset repeats a byte.  Only these bytes make the same number in every
     type.  */
  const bool fits = operation->is_copy ()
                        ? pointed_cell (operation->source) == cell
                        : integer_zerop (operation->source)
                              || (integer_minus_onep (operation->source)
                                  && INTEGRAL_TYPE_P (cell));
  return fits ? operation : std::nullopt;
}

/* Takes the size apart into factors.  Those that the inner loops multiply by
   are lengths of rows, and go innermost.  Where that leaves the order in doubt,
   the block is one row, which is always right but may not tile.  */
block_shape
shape_of (const block_operation &operation, basic_block bb, loop_p nest)
{
  /* std::copy of a grid in a vector: its size is end - begin, which has no
     factors.  The stores of the nest beside it tell the length of a row.  */
  if (nest_height (nest) == 3 && copies_a_container (operation))
    if (tree length = stored_row_length (nest, bb))
      return in_rows_of (operation, length);

  std::vector<tree> factors, counts;
  add_factors (operation.bytes, factors);
  /* REST gathers the constant factors, and COUNTS the others.  */
  tree rest = size_one_node;
  for (tree factor : factors)
    if (TREE_CODE (factor) == INTEGER_CST)
      rest = size_binop (MULT_EXPR, rest, fold_convert (sizetype, factor));
    else
      counts.push_back (factor);

  std::map<tree, unsigned> strides = likely_strides (nest);
  std::stable_sort (counts.begin (), counts.end (),
                    [&] (tree a, tree b) { return strides[a] < strides[b]; });
  if (TREE_OVERFLOW (rest) || (counts.size () > 1 && strides[counts[1]] == 0))
    return { {}, fold_convert (sizetype, operation.bytes) };

  /* Constant rows come off next: of float (*)[100], n * 400 bytes are n
     rows.  */
  bool has_fixed_rows = false;
  for (tree row : fixed_rows (operation, rest, strides))
    if (multiple_of_p (sizetype, rest, row))
      {
        if (!tree_int_cst_equal (rest, row))
          counts.push_back (size_binop (EXACT_DIV_EXPR, rest, row));
        rest = row;
        has_fixed_rows = true;
      }
  for (tree &count : counts)
    count = fold_convert (sizetype, count);
  /* Failing those, the innermost count is the length of a row.  */
  if (!has_fixed_rows && !counts.empty ())
    {
      rest = size_binop (MULT_EXPR, counts.back (), rest);
      counts.pop_back ();
    }
  return { counts,
           counts.empty () ? fold_convert (sizetype, operation.bytes) : rest };
}

} // namespace peepx::loops
