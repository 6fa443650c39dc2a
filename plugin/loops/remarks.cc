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
  std::string text;
  change_details details = code.details;
  for (const version &one : code.versions)
    {
      const std::string before = text.empty () ? "" : "; otherwise ";
      text += before + one.summary + "; "
              + (one.condition.empty () ? "always runs"
                                        : "runs when " + one.condition);
      details.schedule += one.summary + "\n" + one.listing;
    }
  remark_done (pass_id::loops, cfun->decl, code.location,
               "nest rescheduled: " + text, details);
}

} // namespace peepx::loops
