/* How a pass says what it did and why it did not.  A remark goes to
   -fopt-info, to the dump of the pass, and into the report.  */

#pragma once

#include "support/gcc.h"
#include "support/report.h"

namespace peepx
{

/* Asks for leave to make one change, once it is known to be possible.  Returns
   false when `limit' is used up; the code must then be left as it is.  */
bool claim_change (pass_id pass, tree fndecl, location_t where);

/* Whether anyone reads remarks, for callers whose text is costly to make.  */
bool remarks_wanted ();

/* WHERE may be unknown: the place of FNDECL then stands in.  */
void remark_done (pass_id pass, tree fndecl, location_t where,
                  const std::string &text, const change_details & = {});

/* ADVICE says what the author of the code could change.  */
void remark_missed (pass_id pass, tree fndecl, location_t where,
                    const std::string &text, const std::string &advice = {});

/* A file in which the program can count OUTCOMES.  It is written with the
   report if a remark has it among its details.  */
count_file new_count_file (std::vector<check_outcome> outcomes);

/* GCC opens the -fopt-info stream and the dump only while it runs a pass.
   Work that is done at another time opens those of PASS with this.  */
class remark_scope
{
public:
  explicit remark_scope (const opt_pass &pass);
  remark_scope (const remark_scope &) = delete;
  ~remark_scope ();

private:
  const int dump_number;
};

/* What has been recorded of the unit so far.  */
unit_report &current_report ();

/* Writes the report of the unit, if the user asked for one.  */
void finish_report ();

} // namespace peepx
