/* Where in the new code a group will run, and the code that is proposed for
   it.  */

#pragma once

#include "loops/schedule/ast/symbols.h"
#include "loops/schedule/environment.h"

#include <functional>

namespace peepx::loops
{

class yardstick;

/* What the loops around a group have settled.  Each level of the search has a
   copy of its own, so a tactic that gives up leaves no trace in it.  */
struct ast_context
{
  const environment *env = nullptr;
  symbol_table *symbols = nullptr;
  /* Gives what candidates are priced against.  It is made on first use, as most
     nests have no candidate.  */
  std::function<yardstick &()> measure;
  /* Receives what kept the tactics from the main statements of the SCoP.  */
  std::string *obstacles = nullptr;
  /* The loops around it, outermost first, each without its body.  */
  code layers;
  /* What holds there of the parameters and of the symbols bound so far.  */
  isl::set context;
  /* The next parallel loop should run on threads.  */
  bool wants_threads = false;
  /* Taken by the temporaries of enclosing tiles.  */
  unsigned scratch_bytes = 0;
  /* The statements are a strip of several nests, taken in turn.  */
  bool is_fused = false;
};

/* One way to run a group.  It is right at all sizes.  */
struct candidate
{
  code steps;
  /* What was done, in the words of the remark.  */
  std::vector<std::string> notes = {};
  unsigned panel_bytes = 0, scratch_bytes = 0;
  /* How many clusters it runs.  Only fusion takes several.  */
  unsigned clusters = 1;
  /* Several nests take turns in it.  */
  bool is_fusion = false;

  /* Adds LATER, to run afterwards.  The two use their buffers in turn.  */
  void add (candidate later);
  /* Adds WHAT to the notes, unless it is there.  */
  void note (const std::string &what);
};

} // namespace peepx::loops
