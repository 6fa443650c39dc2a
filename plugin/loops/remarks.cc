#include "loops/remarks.h"

#include "loops/query/loop-tree.h"
#include "loops/words/advice.h"
#include "support/remarks.h"

namespace peepx::loops
{
namespace
{

void
remark_left (location_t where, const refusal &reason, const std::string &advice)
{
  remark_missed (pass_id::loops, cfun->decl, where,
                 "nest left as it is: " + reason.message (), advice);
}

std::string
version_text (const version &one)
{
  const long tenths = std::lround (10 * one.gain);
  return one.summary + "; predicted " + std::to_string (tenths / 10) + "."
         + std::to_string (tenths % 10) + " times as fast; "
         + (one.condition.empty () ? "always runs"
                                   : "runs when " + one.condition);
}

} // namespace

void
remark_refusal (loop_p nest, const refusal &reason)
{
  if (remarks_wanted ())
    remark_left (loop_location (nest), reason, advice_for (nest, reason));
}

void
remark_outcome (const new_code &code)
{
  if (code.versions.empty ())
    {
      const refusal reason{ cause::too_much_stack };
      return remark_left (code.location, reason, reason.advice ());
    }
  std::string text;
  change_details details = code.details;
  for (const version &one : code.versions)
    {
      text += (text.empty () ? "" : "; otherwise ") + version_text (one);
      details.schedule += one.summary + "\n" + one.listing;
    }
  remark_done (pass_id::loops, cfun->decl, code.location,
               "nest rescheduled: " + text, details);
}

} // namespace peepx::loops
