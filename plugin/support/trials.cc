/* A pass cannot know what it saves: GCC's optimizers, the later passes and the
   assembler all have their say.  So the compiler is forked before the first
   pass, once with all passes and then with one fewer each time, and `size' is
   asked about each copy's object:

     rules + outline-late + outline-machine    8200
     rules + outline-late                      8900    outline-machine: 700
     rules                                     9100    outline-late:    200
     none                                      9150    rules:            50

   The real compilation only waits, so a report changes nothing in its code.  */

#include "support/trials.h"

#include "support/compiler-copy.h"
#include "support/measured-copy.h"
#include "support/options.h"
#include "support/remarks.h"

namespace peepx
{
namespace
{

const tuning measure{ "report-measure", 1, 0, 1,
                      "at -Os and -Oz, measure a report's savings by compiling "
                      "again for each pass" };

bool
worth_measuring ()
{
  /* A trial would count other changes against `limit'.  */
  return options ().report_folder && measure.get () && optimize_size
         && can_measure_copies () && !options ().limit && !is_compiler_copy ();
}

std::string
passes_that_fired ()
{
  pass_set fired;
  for (const remark &entry : current_report ().remarks)
    if (entry.kind == remark::outcome::done)
      fired.set (static_cast<size_t> (entry.where.pass));
  return fired.to_string ();
}

/* Returns nothing if the trial fails, and in the trial itself.  */
std::optional<measured_copy>
try_passes (const pass_set &passes)
{
  std::optional<measured_copy> found = measure_copy (passes_that_fired);
  if (in_measured_copy ())
    disable_passes (~passes);
  return found;
}

} // namespace

void
size_trials::run ()
{
  if (!worth_measuring ())
    return;
  const std::optional<measured_copy> whole = try_passes (pass_set ().set ());
  if (!whole)
    return;
  measurements found{ whole->size, {} };
  pass_set left (whole->verdict);
  for (size_t i = left.size (); i-- > 0;)
    if (left[i])
      {
        const std::optional<measured_copy> fewer = try_passes (left.reset (i));
        if (!fewer)
          return;
        found.without.emplace_back (static_cast<pass_id> (i), fewer->size);
      }
  m_measured = found;
}

void
size_trials::finish () const
{
  if (m_measured)
    correct_savings (current_report (), *m_measured);
}

} // namespace peepx
