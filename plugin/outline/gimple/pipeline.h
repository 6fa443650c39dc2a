/* Lets a late pass see every function.

   GCC takes one function at a time from the late optimizers to assembly.  Here
   each is first taken only as far as expansion; when GCC comes to it, it picks
   up from there.  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

class pipeline
{
public:
  /* Makes GCC skip what is done ahead.  GCC keeps the address of the object,
     which must therefore be the only one, and last as long as the compilation.
   */
  pipeline ();
  pipeline (const pipeline &) = delete;

  /* Runs the GIMPLE optimizers on the function of NODE.  Callees should come
     first, as they do in GCC.  The garbage collector may run meanwhile.  */
  void optimize_ahead (cgraph_node *node);

  /* Notes that FNDECL, a new function, needs nothing more before expansion.  */
  void mark_optimized (tree fndecl);

  /* Whether FNDECL is through the optimizers, and not yet expanded.  */
  bool is_optimized (tree fndecl) const;

private:
  void skip_finished_passes ();
  void restore_passes ();

  /* By DECL_UID, each with the variables whose scope the address sanitizer
     checks: it leaves those for the expander in a global set.  */
  std::unordered_map<unsigned, hash_set<tree> *> m_optimized;
  /* GCC's own first pass, while all_passes points further on.  */
  opt_pass *m_skipped_passes = nullptr;
};

} // namespace peepx::outline
