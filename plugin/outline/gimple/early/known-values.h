/* Programs rely on GCC to remove calls that can never run: of a function that
   exists nowhere, or one with the error attribute.  Some are found dead only
   once the whole unit has been analyzed,

       static int tracing;                  (never written)
       if (tracing) trace (1);

   and a body made before that would hide the value from the condition.  So the
   early stages leave alone what such values flow through, and the calls that
   they guard.  The same goes for the conditions that keep GCC from warning
   about a call of the library.  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

class known_values
{
public:
  /* Follows the values through every function of the unit.  */
  known_values ();

  /* Whether STMT, which may be null, has to stay in its function for now.  */
  bool must_stay (gimple *stmt) const { return m_staying.count (stmt); }

private:
  /* What inlining would make of a call.  */
  struct callee_facts
  {
    bool only_computes = true, checks_constants = false;
    bool returns_constant = false;
  };

  bool is_never_written (tree variable);
  const callee_facts &facts_of (cgraph_node *callee);
  void find_source (gimple *stmt, cgraph_node *owner);
  void keep_guards_of_builtin (gcall *call);
  void keep_tests_of (tree operand);
  void keep_constant_stores (tree pointer);
  void add_name (tree name, cgraph_node *owner);
  void follow (tree name, gimple *user, cgraph_node *owner);
  void keep_guarded_calls (cgraph_node *node);

  std::unordered_map<tree, bool> m_never_written;
  std::unordered_map<cgraph_node *, callee_facts> m_callees;
  /* The names whose values may become known.  */
  std::unordered_set<tree> m_names;
  std::unordered_set<tree> m_pointers_to_locals, m_guarded;
  std::vector<std::pair<tree, cgraph_node *>> m_pending;
  std::unordered_set<gimple *> m_staying;
};

} // namespace peepx::outline
