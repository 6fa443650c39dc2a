#include "loops/refusal.h"

#include "support/gcc.h"
#include "support/options.h"

namespace peepx::loops
{

namespace
{

struct wording
{
  const char *message;
  const char *advice = "";
};

wording
wording_of (cause why)
{
  switch (why)
    {
    case cause::irreducible:
      return { "its control flow is irreducible",
               "do not jump into the middle of a loop" };
    case cause::several_exits:
      return {
        "a loop has more than one exit",
        "work out the bound before the loop instead of leaving it early"
      };
    case cause::unusual_control:
      return { "its control flow is not made of loops and two-way branches" };
    case cause::abnormal_value:
      return { "a value is live across setjmp or a computed goto",
               "move the nest into a function of its own" };
    case cause::call:
      return { "a call may have side effects",
               "define the function where it can be inlined" };
    case cause::errno_call:
      return { "a call may set errno or depend on the rounding mode",
               "compile with -fno-math-errno and without -frounding-math" };
    case cause::vector_math:
      return { "a call has vector variants that round differently, and "
               "-ffp-contract=off asks for the same bits",
               "move the call to a loop of its own" };
    case cause::inline_asm:
      return { "it holds inline assembly", "move the asm out of the nest" };
    case cause::is_volatile:
      return { "an access is volatile",
               "copy the volatile value to a local before the nest" };
    case cause::may_throw:
      return { "a statement may throw",
               "compile without -fnon-call-exceptions" };
    case cause::simd_loop:
      return { "an `omp simd' loop has private variables that are arrays or "
               "outlive the nest" };
    case cause::unknown_trip_count:
      return { "a loop is not known to end" };
    case cause::data_dependent:
      return { "a loop bound depends on data" };
    case cause::indirect:
      return { "a subscript depends on data",
               "copy those cells to an array before the nest" };
    case cause::row_pointers:
      return {
        "an array is reached through a pointer that changes with the data",
        "keep the rows in one block and index it as a[i * columns + j]"
      };
    case cause::polynomial:
      return { "a bound or subscript is a polynomial in the counters" };
    case cause::exponential:
      return { "a counter grows or shrinks exponentially" };
    case cause::not_affine:
      return { "a bound or subscript is not affine",
               "use sums of counters times constants" };
    case cause::mixed_shapes:
      return { "an array is walked both by rows and as one block",
               "index it in the same way throughout" };
    case cause::unsupported_access:
      return { "an access is not to a whole number or pointer in plain memory",
               "copy records field by field, and avoid bit-fields" };
    case cause::unsupported_operation:
      return { "an operation is not on plain numbers" };
    case cause::bound_overwritten:
      return { "it overwrites one of its own bounds or subscripts",
               "keep counters and sizes in local variables" };
    case cause::reallocation:
      return { "an array may be allocated anew while it runs",
               "resize it before the nest" };
    case cause::reading_call:
      return { "a pure function may read what the nest writes" };
    case cause::error_test:
      return { "a test for an error cannot be made before the nest" };
    case cause::counter_in_memory:
      return { "a loop counter lives in memory",
               "make it a local variable, whose address is not taken" };
    case cause::unsafe_hoist:
      return { "a size or address cannot safely be computed before the nest",
               "load it into a local variable before the nest" };
    case cause::unsafe_condition:
      return { "a condition has too many parts" };
    case cause::never_valid:
      return { "its run-time check could never pass" };
    case cause::no_multiplier:
      return { "its run-time check would multiply by calling a library" };
    case cause::no_effect:
      return { "it has no effect" };
    case cause::too_deep:
      return { "it is too deep" };
    case cause::too_many_statements:
      return { "it has too many statements" };
    case cause::too_many_borders:
      return { "its borders have too many cases to take all at once" };
    case cause::too_many_parameters:
      return { "it has too many parameters" };
    case cause::too_many_arrays:
      return { "too many of its arrays may overlap",
               "declare the pointers restrict" };
    case cause::too_many_operations:
      return { "isl ran out of its budget" };
    case cause::too_many_regions:
      return { "too many nests of its function have been rescheduled",
               "divide the function" };
    case cause::dependences:
      return { "its dependences allow no better order" };
    case cause::not_profitable:
      return { "no faster order was found" };
    case cause::cannot_generate:
      return { "code for the new order cannot be generated" };
    case cause::too_much_stack:
      return { "the new loops would take too much stack",
               "raise -fplugin-arg-peepx-loops-stack-bytes, and any limit of "
               "-Wstack-usage or -Wframe-larger-than" };
    }
  gcc_unreachable ();
}

/* STMT as GCC's dumps show it, on one line.  */
std::string
text_of (gimple *stmt)
{
  pretty_printer printer;
  pp_gimple_stmt_1 (&printer, stmt, 0, TDF_SLIM);
  std::string text = pp_formatted_text (&printer);
  std::replace (text.begin (), text.end (), '\n', ' ');
  return text.substr (0, text.find_last_not_of ("; ") + 1);
}

} // namespace

std::string
refusal::message () const
{
  std::string text = wording_of (why).message;
  if (!detail.empty ())
    text += " (" + detail + ")";
  if (!statement)
    return text;
  text += ": `" + text_of (statement) + "'";
  if (gimple_has_location (statement))
    text += " at line " + std::to_string (gimple_lineno (statement));
  return text;
}

std::string
refusal::advice () const
{
  return wording_of (why).advice;
}

refusal
over_budget (cause why, const tuning &limit)
{
  return { why, nullptr,
           std::string (limit.name) + "=" + std::to_string (limit.get ()) };
}

} // namespace peepx::loops
