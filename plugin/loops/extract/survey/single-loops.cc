#include "loops/extract/survey/single-loops.h"

#include "loops/extract/survey/sketch.h"
#include "loops/query/loop-tree.h"
#include "loops/query/statements.h"

namespace peepx::loops::modelling
{

namespace
{

/* Whether STMT is arithmetic on reals that GCC will not take out of a branch.
 */
bool
may_raise_exception (gimple *stmt)
{
  return is_gimple_assign (stmt) && !gimple_assign_single_p (stmt)
         && FLOAT_TYPE_P (TREE_TYPE (gimple_assign_rhs1 (stmt)))
         && gimple_could_trap_p (stmt);
}

bool
has_guarded_arithmetic (loop_p loop)
{
  for (basic_block bb : blocks_of (loop))
    if (!dominated_by_p (CDI_DOMINATORS, loop->latch, bb))
      for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
        if (may_raise_exception (gsi_stmt (gsi)))
          return true;
  return false;
}

/* The kinds of statements in a loop.  */
class census
{
public:
  void add (basic_block bb);
  /* It stores, has a branch besides its exit or what stands for one, and calls
     nothing but built-in functions.  */
  bool may_choose () const { return m_stores && m_tests > 1 && !m_calls; }

private:
  unsigned m_tests = 0;
  bool m_stores = false, m_calls = false;
};

void
census::add (basic_block bb)
{
  for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
    {
      const gimple *stmt = gsi_stmt (gsi);
      const tree_code code = is_gimple_assign (stmt)
                                 ? gimple_assign_rhs_code (stmt)
                                 : ERROR_MARK;
      m_calls |= is_gimple_call (stmt)
                 && gimple_call_combined_fn (stmt) == CFN_LAST;
      m_stores |= gimple_store_p (stmt) && !is_ignorable (stmt);
      m_tests += gimple_code (stmt) == GIMPLE_COND || code == MIN_EXPR
                 || code == MAX_EXPR || code == TRUNC_MOD_EXPR
                 || code == FLOOR_MOD_EXPR;
    }
}

} // namespace

bool
may_have_choosing_loop (function *fn)
{
  std::map<int, census> loops;
  basic_block bb = nullptr;
  FOR_EACH_BB_FN (bb, fn)
    if (bb->loop_father && loop_outer (bb->loop_father))
      loops[bb->loop_father->num].add (bb);
  return std::any_of (loops.begin (), loops.end (), [] (const auto &each) {
    return each.second.may_choose ();
  });
}

/* Each store must go along a row, and no address may depend on data except by a
   choice.  */
bool
is_choosing_loop (loop_p loop)
{
  census kinds;
  for (basic_block bb : blocks_of (loop))
    kinds.add (bb);
  const auto graph = kinds.may_choose ()
                         ? region_graph::of (region_of ({ loop }))
                         : std::nullopt;
  if (!graph)
    return false;
  const sketch body (*graph);
  auto is_choice = [&] (symbol_id id) { return body[id].is_choice; };
  auto is_data = [&] (symbol_id id) { return body[id].is_data (); };

  bool chooses = has_guarded_arithmetic (loop);
  for (const sketch::access &each : body.accesses ())
    {
      const std::map<symbol_id, polynomial> steps = body.steps (each.address);
      const bool is_along_row
          = steps.size () == 1 && steps.begin ()->second.degree () == 0
            && steps.begin ()->second.content () == each.bytes;
      if (each.address.mentions (is_data)
          || (each.is_store () && !is_along_row))
        return false;
      chooses |= each.address.mentions (is_choice);
    }
  for (const polynomial &test : body.tests ())
    chooses |= !test.mentions (is_data) && !body.steps (test).empty ();
  return chooses;
}

} // namespace peepx::loops::modelling
