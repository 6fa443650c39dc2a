/* Owning handles for isl objects, and a context with an operation budget.

   A handle is made from the result of an isl call and passed back with copy ()
   where isl takes its argument, or get () where it only looks:

     isl::set both = isl_set_intersect (a.copy (), b.copy ());

   Once the budget is spent every isl call yields null, isl_bool_error or a
   negative size, and isl passes null through.  So compute freely, treat an
   error as the cautious answer, and ask context::failed before trusting a
   result.  */

#pragma once

#include <cstdlib>
#include <string>
#include <utility>

#include <isl/aff.h>
#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/constraint.h>
#include <isl/ctx.h>
#include <isl/flow.h>
#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/local_space.h>
#include <isl/map.h>
#include <isl/options.h>
#include <isl/point.h>
#include <isl/schedule.h>
#include <isl/schedule_node.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <isl/val.h>

namespace peepx::isl
{

template <typename T, T *(*Copy) (T *), T *(*Free) (T *), char *(*Print) (T *)>
class handle
{
public:
  handle () = default;
  /* Takes over OBJECT, which may be null.  */
  handle (T *object) : m_object (object) {}
  handle (const handle &other) : m_object (other.copy ()) {}
  handle (handle &&other) noexcept : m_object (other.release ()) {}
  ~handle () { Free (m_object); }

  handle &operator= (handle other) noexcept
  {
    std::swap (m_object, other.m_object);
    return *this;
  }

  explicit operator bool () const { return m_object != nullptr; }
  T *get () const { return m_object; }
  T *copy () const { return Copy (m_object); }
  T *release () { return std::exchange (m_object, nullptr); }

  /* The object in isl's notation.  */
  std::string str () const
  {
    char *text = m_object ? Print (m_object) : nullptr;
    std::string result = text ? text : "(null)";
    std::free (text);
    return result;
  }

private:
  T *m_object = nullptr;
};

#define PEEPX_ISL_HANDLE(NAME)                                                 \
  using NAME = handle<isl_##NAME, isl_##NAME##_copy, isl_##NAME##_free,        \
                      isl_##NAME##_to_str>

PEEPX_ISL_HANDLE (aff);
PEEPX_ISL_HANDLE (ast_expr);
PEEPX_ISL_HANDLE (ast_node);
PEEPX_ISL_HANDLE (basic_map);
PEEPX_ISL_HANDLE (basic_set);
PEEPX_ISL_HANDLE (id);
PEEPX_ISL_HANDLE (map);
PEEPX_ISL_HANDLE (multi_aff);
PEEPX_ISL_HANDLE (multi_pw_aff);
PEEPX_ISL_HANDLE (multi_union_pw_aff);
PEEPX_ISL_HANDLE (multi_val);
PEEPX_ISL_HANDLE (point);
PEEPX_ISL_HANDLE (pw_aff);
PEEPX_ISL_HANDLE (pw_multi_aff);
PEEPX_ISL_HANDLE (schedule);
PEEPX_ISL_HANDLE (schedule_constraints);
PEEPX_ISL_HANDLE (schedule_node);
PEEPX_ISL_HANDLE (set);
PEEPX_ISL_HANDLE (space);
PEEPX_ISL_HANDLE (union_flow);
PEEPX_ISL_HANDLE (union_map);
PEEPX_ISL_HANDLE (union_pw_aff);
PEEPX_ISL_HANDLE (union_pw_multi_aff);
PEEPX_ISL_HANDLE (union_set);
PEEPX_ISL_HANDLE (val);

#undef PEEPX_ISL_HANDLE

/* isl cannot print an AST builder.  */
inline char *
print_nothing (isl_ast_build *)
{
  return nullptr;
}

using ast_build = handle<isl_ast_build, isl_ast_build_copy, isl_ast_build_free,
                         print_nothing>;

/* Owns an isl context.  It must outlive every handle made in it.  */
class context
{
public:
  context () : m_ctx (isl_ctx_alloc ())
  {
    isl_options_set_on_error (m_ctx, ISL_ON_ERROR_CONTINUE);
  }
  context (const context &) = delete;
  context &operator= (const context &) = delete;
  ~context () { isl_ctx_free (m_ctx); }

  isl_ctx *get () const { return m_ctx; }

  /* Forgets past errors and allows OPERATIONS more steps; 0 is no limit.  */
  void set_budget (unsigned long operations) const
  {
    isl_ctx_reset_error (m_ctx);
    isl_ctx_reset_operations (m_ctx);
    isl_ctx_set_max_operations (m_ctx, operations);
  }

  /* Whether any call has failed since set_budget.  */
  bool failed () const { return isl_ctx_last_error (m_ctx) != isl_error_none; }

private:
  isl_ctx *m_ctx;
};

/* Whether SET is known to be empty: false once the budget is spent.  */
inline bool
is_empty (const set &set)
{
  return isl_set_is_empty (set.get ()) == isl_bool_true;
}

inline bool
is_empty (const map &map)
{
  return isl_map_is_empty (map.get ()) == isl_bool_true;
}

/* Whether PART is known to lie within WHOLE.  */
inline bool
is_subset (const set &part, const set &whole)
{
  return isl_set_is_subset (part.get (), whole.get ()) == isl_bool_true;
}

} // namespace peepx::isl
