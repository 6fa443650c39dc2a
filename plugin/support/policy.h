/* Where each pass runs and at which levels.  peepx-gen writes these tables
   from the `pass' and `stage' lines of the policy rules.  */

#pragma once

#include "support/gcc.h"
#include "support/pass-id.h"

namespace peepx
{

enum class optimization_level
{
  O1,
  O2,
  O3,
  Os,
  Oz
};

struct default_level
{
  pass_id pass;
  optimization_level level;
};

/* One of the GCC passes that a peepx pass is made of.  */
struct stage
{
  pass_id pass;
  opt_pass *(*make) (gcc::context *);
  pass_positioning_ops position;
  const char *anchor;
  int anchor_instance;
};

extern const std::vector<default_level> default_levels;
extern const std::vector<stage> stages;

} // namespace peepx
