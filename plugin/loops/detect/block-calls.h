/* Shows calls of memset, memcpy and memmove, and assignments of whole arrays,
   to the model as loops.

     memset (c[i], 0, n * sizeof (float));     for (j = 0; j != n; j++)
                                                 c[i][j] = 0;

   The loops are stand-ins that never run: afterwards the calls are put back,
   whether or not the nest around them was given a second version.  */

#pragma once

#include "loops/detect/block-work.h"
#include "loops/detect/region.h"

namespace peepx::loops
{

class block_calls
{
public:
  /* Replaces the calls that stand beside a loop in the current function.  */
  block_calls ();
  block_calls (const block_calls &) = delete;
  /* Puts them back, and leaves the stand-ins for GCC's clean-up.  */
  ~block_calls ();

  const std::vector<block_store> &stores () const { return m_stores; }

private:
  struct replaced_call
  {
    gimple *call;
    /* Copies of the arguments, which follow any renaming of those.  */
    std::vector<gassign *> arguments;
    gcond *test;
  };

  void replace (gimple *call, const block_work &work, const block_shape &shape);

  std::vector<replaced_call> m_calls;
  std::vector<block_store> m_stores;
};

} // namespace peepx::loops
