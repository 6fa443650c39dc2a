#include "outline/sharing/eligibility.h"

#include "support/self-contained.h"

namespace peepx::sharing
{
namespace
{

/* A body would have an ordinary function's convention, or run elsewhere.  */
constexpr std::array restricting_attributes = { "no_caller_saved_registers",
                                                "cmse_nonsecure_entry",
                                                "no_split_stack",
                                                "zero_call_used_regs",
                                                "indirect_branch",
                                                "function_return",
                                                "oacc function",
                                                "omp declare target",
                                                "omp target entrypoint" };

constexpr std::array bare_attributes
    = { "naked", "interrupt", "isr", "signal" };

template <size_t count>
bool
has_any (tree fndecl, const std::array<const char *, count> &names)
{
  return std::any_of (names.begin (), names.end (), [&] (const char *name) {
    return lookup_attribute (name, DECL_ATTRIBUTES (fndecl))
           || lookup_attribute (name, TYPE_ATTRIBUTES (TREE_TYPE (fndecl)));
  });
}

} // namespace

const char *
refusal_to_share (tree fndecl)
{
  if (has_any (fndecl, bare_attributes))
    return "it is naked or handles an interrupt";
  if (has_any (fndecl, restricting_attributes))
    return "an attribute restricts how it calls and returns";
  return why_self_contained (fndecl);
}

} // namespace peepx::sharing
