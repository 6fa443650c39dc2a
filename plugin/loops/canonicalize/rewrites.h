/* The rewrites, one to a file.  To add one, write a function like these and
   give it a row in the table in canonicalize.cc.  */

#pragma once

#include "loops/canonicalize/canonicalize.h"

namespace peepx::loops
{

/* What a rewrite reports to.  */
class rewrite_log
{
public:
  explicit rewrite_log (canonical_form &result) : form (result) {}

  /* Asks for leave to change the code at WHERE, and counts the change.  If this
     returns false the code must be left alone.  */
  bool claim (location_t where);
  unsigned claimed () const { return m_claimed; }

  canonical_form &form;

private:
  unsigned m_claimed = 0;
};

/* STMT must have no result that is still used.  */
void delete_statement (gimple *stmt);
/* Makes the two-way branch before E always go the other way.  */
void never_take (edge e);
/* Removes such edges, and what only they lead to.  */
void remove_dead_edges ();

/* Each works on the current function.  It finds loops, dominators and SSA form
   up to date, and leaves them so.  These stay:  */
void fold_unreachable_exits (rewrite_log &log);
void drop_stack_marks (rewrite_log &log);
void place_constant_arrays (rewrite_log &log);
void peel_single_trips (rewrite_log &log);
void unfold_collapsed_loops (rewrite_log &log);
void promote_counters (rewrite_log &log);
void split_phi_loads (rewrite_log &log);

/* These add a step to canonical_form::undo_steps.  Such a step must allow for
   SSA names having been replaced in the meantime, as they are where old and new
   code join.  */
void lower_switches (rewrite_log &log);
void join_exits (rewrite_log &log);
void expand_block_calls (rewrite_log &log);
void split_record_copies (rewrite_log &log);

} // namespace peepx::loops
