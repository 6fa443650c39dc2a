/* Threaded interpreters, coroutines and state machines go from function to
   function by sibling calls, without end and without using stack.  A call in
   such a chain may move to a body only if both it and the call of the body stay
   jumps.

   The opposite matters to whoever walks frame pointers: a function that had a
   frame during a call must not lose it by jumping to a body.  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

/* What becomes of its function's frame during a call.  */
enum class call_position : std::uint8_t
{
  none,    /* It is no call.  */
  inner,   /* The frame stays.  */
  final,   /* The frame may go, but the calls that follow come to an end.  */
  chained, /* The frame goes, and must: an endless chain may follow.  */
};

/* A question about a function's declaration.  */
using function_test = std::function<bool (tree)>;

/* Follows sibling calls through the unit.  What it learns of a function is
   kept, so no function may change while it lives.  */
class tail_chains
{
public:
  /* IS_OPTIMIZED tells the functions in which GCC has marked the sibling calls.
     In the others, any call before a return may yet become one.  */
  explicit tail_chains (function_test is_optimized)
      : m_is_optimized (std::move (is_optimized))
  {
  }

  /* The calls of the current function that are not inner ones.  */
  std::unordered_map<gimple *, call_position> final_calls_here ();

private:
  bool ends_chain (gcall *call, unsigned depth);

  const function_test m_is_optimized;
  /* By function: whether every chain that enters it comes to an end.  */
  std::unordered_map<tree, bool> m_ends;
};

/* How many argument registers a TYPE can use up, with those it skips.  */
unsigned most_registers_for (tree type);

/* Whether GCC is sure to keep CALL, a chained one of the current function, a
   jump if it moves to a body that takes all its arguments in registers, and to
   make the call of that body a jump too.  */
bool stays_jump_in_body (gcall *call);

/* Whether the current function is compiled for walks of the frame pointer.  */
bool keeps_frame_pointer ();

/* Notes that BODY makes inner calls on behalf of its callers.  */
void mark_inner_calls (tree body);

/* Whether the current function is a body or calls one, and would make no inner
   call had the code stayed where it was.  */
bool was_leaf_before_outlining ();

/* If the current function keeps a frame pointer, turns its jumps to such bodies
   into calls.  */
void keep_callers_on_stack ();

} // namespace peepx::outline
