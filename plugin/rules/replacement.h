// Putting a rule's new insns in the place of those that it matched.

#pragma once

#include "rules/rule.h"
#include "rules/window.h"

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

  void add (rtx pattern) { emit (pattern, false); }

  // Makes the change if the target has each new insn and the notes of the old
  // ones can be kept.  The window is spent if so.
  bool commit ();

private:
  void close_sequence ();
  const char *find_fault () const;
  const char *find_fault_in_control_flow () const;
  const char *find_fault_in_dataflow () const;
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
