/* Measures stack frames before they exist.

   How much stack a function takes is known only after register allocation, long
   after the loop pass has had to decide.  So the compiler forks.  The copy goes
   on with the current function, compiles the generated ones, reports their
   frames through a pipe and ends, having written no file.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* In bytes.  */
struct frame_size
{
  /* All that the function itself may take.  */
  HOST_WIDE_INT total;
  /* What -Wstack-usage and -Wframe-larger-than compare with their limits.  */
  HOST_WIDE_INT usage, locals;
};

/* Sets flag_stack_usage_info, for the current function, which is not RTL yet,
   and for those after it.  */
void ask_for_frame_size ();

/* The frame of such a function once its prologue has been written, if the back
   end tells.  */
std::optional<frame_size> current_frame ();

struct measurement
{
  enum class outcome
  {
    done,
    failed,
    /* This process is the copy: it must return from the pass at once.  */
    in_copy
  };

  outcome status = outcome::failed;
  /* By declaration.  */
  std::map<tree, frame_size> frames;
};

/* The frames of the current function and of GENERATED, which are finished and
   not yet added to the unit.  PREPARE runs first, in the copy alone.  */
measurement measure_frames (const std::vector<tree> &generated,
                            const std::function<void ()> &prepare);

/* The frames of GENERATED alone.  This copy never returns.  */
measurement measure_callees (const std::vector<tree> &generated);

} // namespace peepx::loops
