/* Overrules GCC's choice between calling a function and expanding it in its
   callers.  */

#pragma once

#include "support/gcc.h"

#include "settings/outcome.h"

namespace peepx::settings
{

std::string name_of (tree fndecl);

/* Whether FNDECL is to stay as GCC makes it, since it may run where nothing
   else can be reached.  */
bool is_sealed (tree fndecl);

struct call_candidate
{
  std::string function;
  call_choice choice;
};

/* The calls of the unit as they were written.  */
class source_calls
{
public:
  /* To be made before any inlining.  */
  source_calls ();

  /* The choices that differ from those in PLAIN and may pay, best first.  */
  std::vector<call_candidate> candidates (const outcome &plain) const;

  /* The functions of UNIT that call FUNCTION or hold its code.  */
  name_set hosts (const std::string &function, const outcome &unit) const;

private:
  bool is_recursive (const std::string &function) const;

  std::map<std::string, name_set> m_callers;
};

/* To be called before any inlining.  */
void impose_choice (cgraph_node *node, call_choice choice);

/* To be called after inlining.  A script that takes a function by the name of
   its section took the code that was inlined into it too.  So each function
   that PLANNED keeps apart joins the section of its one caller.  */
void place_with_callers (const plan &planned);

} // namespace peepx::settings
