#include "loops/remarks.h"

#include "support/remarks.h"

namespace peepx::loops
{

void
remark_refusal (location_t where, const refusal &reason)
{
  if (remarks_wanted ())
    remark_missed (pass_id::loops, cfun->decl, where,
                   "nest left as it is: " + reason.message (),
                   reason.advice ());
}

void
remark_outcome (const new_code &code)
{
  if (code.versions.empty ())
    return remark_refusal (code.location, refusal{ cause::too_much_stack });
  const version &best = code.versions.front ();
  change_details details;
  details.schedule = best.summary + "\n" + best.listing;
  details.last_line = code.last_line;
  remark_done (pass_id::loops, cfun->decl, code.location,
               "nest rescheduled: " + best.summary, details);
}

} // namespace peepx::loops
