// Putting a rule's new insns in the place of those that it matched.
//
// A proof says that the new insns compute what the old did.  It cannot say that
// the target has them, or that GCC's records of the function stay true: the
// control flow graph, the unwind information, the exception regions, and where
// the debugger finds each variable.  That is checked here, and a change that
// would spoil one is refused with a remark.

#pragma once

#include "rules/rtl/window.h"
#include "rules/rule.h"

namespace peepx::rules
{

// While it lives, emitted insns go to a sequence of its own.  The function is
// not touched unless commit succeeds.
class replacement
{
public:
  // For the first LENGTH insns of a window.
  replacement (window &, std::size_t length, const firing &);
  replacement (const replacement &) = delete;
  ~replacement ();

  // Appends an insn with PATTERN, which must share no rtx with the old ones.
  void add (rtx pattern);

  // Makes the change if the target has each new insn and the notes of the old
  // ones can be kept.  The window is spent if so.
  bool commit ();

private:
  void close_sequence ();
  bool commit_after_premise ();
  // Each says why the change cannot be made, or gives null.
  const char *refusal () const;
  const char *control_flow_refusal () const;
  const char *dataflow_refusal () const;
  bool is_read_wider_than_written () const;
  void carry_notes_over () const;
  void reset_debug_insns (const HARD_REG_SET &new_writes) const;
  void splice ();

  window &m_window;
  const firing &m_firing;
  std::vector<rtx_insn *> m_old, m_new;
  bool m_is_open = true;
};

} // namespace peepx::rules
