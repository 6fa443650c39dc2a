/* Why a nest is left as it was.  Every stage gives up by returning a refusal,
   and the pass turns the last one for a nest into a remark:

     nest left as it is: a subscript depends on data: `*_7 = _9' at line 4

   To add a cause, give it its words and any advice in refusal.cc.  Advice
   needs a case in testsuite/loops/inputs/advice.c, which follows it.  */

#pragma once

#include <string>
#include <variant>

/* The scheduler refuses too, and includes no GCC header.  */
struct gimple;

namespace peepx
{
class tuning;
} // namespace peepx

namespace peepx::loops
{

enum class cause
{
  /* Found by detection.  */
  irreducible,
  several_exits,
  unusual_control,
  abnormal_value,
  call,
  errno_call,
  vector_math,
  inline_asm,
  is_volatile,
  may_throw,
  simd_loop,
  /* Found by extraction, or while the check is built.  */
  unknown_trip_count,
  data_dependent,
  indirect,
  row_pointers,
  polynomial,
  exponential,
  not_affine,
  mixed_shapes,
  unsupported_access,
  unsupported_operation,
  bound_overwritten,
  counter_in_memory,
  reallocation,
  error_test,
  reading_call,
  unsafe_hoist,
  unsafe_condition,
  never_valid,
  no_multiplier,
  no_effect,
  /* Budgets.  */
  too_deep,
  too_many_statements,
  too_many_borders,
  too_many_parameters,
  too_many_arrays,
  too_many_operations,
  too_many_regions,
  /* Found by scheduling.  */
  dependences,
  not_profitable,
  cannot_generate,
  /* Found by compiling the new code.  */
  too_much_stack
};

struct refusal
{
  cause why;
  /* The statement to blame; null stands for the nest as a whole.  */
  gimple *statement = nullptr;
  /* Words to add to those that WHY has of its own.  */
  std::string detail = {};

  /* The cause and the statement, as a clause for a remark.  */
  std::string message () const;
  /* What the author could change; empty if nothing helps.  */
  std::string advice () const;
};

/* A refusal that names the option LIMIT and its value.  */
refusal over_budget (cause why, const tuning &limit);

/* A T, or the reason why there is none.  */
template <typename T>
using or_refusal = std::variant<T, refusal>;

} // namespace peepx::loops
