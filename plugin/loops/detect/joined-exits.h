/* Shows a loop with several bounds to the model as a loop with one exit.

     for (j = jj; j < jj + 64 && j < n; j++)     for (...; (j < jj + 64)
                                                           & (j < n); j++)

   GCC counts iterations better from the separate tests, so afterwards those are
   put back.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

class joined_exits
{
public:
  /* Joins the exits in the nests of the current function.  */
  joined_exits ();
  joined_exits (const joined_exits &) = delete;
  /* Parts them again.  */
  ~joined_exits ();

private:
  /* An exit test, as a flag that is set while the loop goes on.  */
  struct flag
  {
    gassign *comparison;
    bool exits_if_true;
  };

  struct joint
  {
    flag early, late;
    gassign *both;
    gcond *test;
    /* Taken out, and kept for the joint before, whose test it may be.  */
    gcond *early_test;
    /* Of leaving by the early exit.  */
    profile_probability odds;
  };

  static flag flag_for (edge exit);
  static void test_instead (const flag &old, gcond *test);
  void join (edge early, edge late);
  static void part (const joint &joined);

  std::vector<joint> m_joints;
};

} // namespace peepx::loops
