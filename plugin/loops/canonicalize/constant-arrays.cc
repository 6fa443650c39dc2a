/* Gives a small variable-length array whose length is a constant a place in the
   frame, so that the nest round it has no call.

     const int block = 8;                   float sums[8];
     for (...)                              for (...)
       {                                      {
         sums = alloca (32);                    ...
         ...                                  }
       }

   Such an array dies with its scope, so one place serves all iterations.  */

#include "loops/canonicalize/rewrites.h"
#include "loops/query/loop-tree.h"

namespace peepx::loops
{
namespace
{

/* The frame holds the array even on paths that never reach it.  */
constexpr unsigned largest_array_bytes = 256;

bool
is_small_array (gcall *call)
{
  return gimple_call_builtin_p (call, BUILT_IN_ALLOCA_WITH_ALIGN)
         && gimple_call_alloca_for_var_p (call) && !stmt_ends_bb_p (call)
         && gimple_call_lhs (call)
         && TREE_CODE (gimple_call_lhs (call)) == SSA_NAME
         && !SSA_NAME_OCCURS_IN_ABNORMAL_PHI (gimple_call_lhs (call))
         && tree_fits_uhwi_p (gimple_call_arg (call, 0))
         && IN_RANGE (tree_to_uhwi (gimple_call_arg (call, 0)), 1,
                      largest_array_bytes);
}

/* Points-to sets know the memory that CALL gives by a number, which the new
   array must take over.  Nothing if it has none.  */
std::optional<unsigned>
points_to_number (gcall *call)
{
  ptr_info_def *info = SSA_NAME_PTR_INFO (gimple_call_lhs (call));
  unsigned number = 0;
  if (!info || !pt_solution_singleton_or_null_p (&info->pt, &number))
    return std::nullopt;
  return number;
}

void
place_in_frame (gcall *call, unsigned number)
{
  tree pointer = gimple_call_lhs (call);
  tree array = create_tmp_var (
      build_array_type_nelts (unsigned_char_type_node,
                              tree_to_uhwi (gimple_call_arg (call, 0))),
      get_name (pointer));
  SET_DECL_ALIGN (array, TREE_INT_CST_LOW (gimple_call_arg (call, 1)));
  SET_DECL_PT_UID (array, number);
  TREE_ADDRESSABLE (array) = 1;
  replace_uses_by (pointer,
                   build_fold_addr_expr_with_type (array, TREE_TYPE (pointer)));
  delete_statement (call);
}

} // namespace

void
place_constant_arrays (rewrite_log &log)
{
  std::vector<gcall *> found;
  for (loop_p loop : loops_list (cfun, 0))
    if (is_in_nest (loop))
      for (basic_block bb : blocks_of (loop))
        for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
          if (auto *call = dyn_cast<gcall *> (gsi_stmt (gsi));
              call && bb->loop_father == loop && is_small_array (call))
            found.push_back (call);
  for (gcall *call : found)
    if (const std::optional<unsigned> number = points_to_number (call);
        number && log.claim (gimple_location (call)))
      place_in_frame (call, *number);
}

} // namespace peepx::loops
