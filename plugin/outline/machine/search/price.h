/* What a body saves, in bytes of the linked image.

   For three copies of 20 bytes on x86-64, with unwind tables:

     copies                3 * 20 = 60
     calls                 3 *  5 = 15
     body, and its return  20 + 1 = 21
     its unwind entry                0, or 28 if it can share none
                                    --
     saving                         24, or -4

   Literals, range checks and bodies that run on into the new one count too.  */

#pragma once

#include <set>

#include "outline/machine/code/time-budget.h"
#include "outline/machine/search/body-text.h"
#include "outline/machine/search/body.h"
#include "outline/machine/search/nearness.h"

namespace peepx::machine
{

using repeats::benefit;

struct price_settings
{
  /* Every repeat counts as a saving, so that tests reach every form.  */
  bool stress = false;
  /* Whether the last jump of a body can be saved by placing it just before the
     body that it jumps to.  */
  bool may_fall_through = true;
  /* What a routine grows by once it enters a body in another section; see
     sharing/range-checks.h.  */
  int range_check_bytes = 0;
  /* Whether a body can be put so near its last callee that a short jump
   * reaches.
   */
  bool reaches_callees = false;
  /* Null unless it is known where each routine will lie.  */
  const nearness *near = nullptr;
};

/* A body, and the copies that would give way to it.  */
struct plan
{
  shape form = {};
  std::vector<usable_copy> copies;
  routine body;
  benefit saving = 0;
  time_bill time;
};

/* Some costs arise once for many bodies, so one pricer serves all rounds.  */
class pricer
{
public:
  pricer (const program &unit, const price_settings &settings)
      : unit (unit), settings (settings)
  {
  }

  /* At least what any plan saves for COPIES copies of the LENGTH instructions
     at START.  Takes constant time.  */
  benefit bound (const stream &text, position start, position length,
                 position copies) const;

  /* The plan for those of COPIES that gain by a body of FORM, if it saves more
     than RIVAL.  */
  std::optional<plan> price (const stream &text, const shape &form,
                             const std::vector<usable_copy> &copies,
                             benefit rival) const;

  /* Notes that CHOSEN is carried out, so that later plans get for nothing what
     it has paid for.  */
  void commit (const stream &text, const plan &chosen);

private:
  benefit saving_at (const stream &, const shape &, const usable_copy &,
                     bool &predecessor_found) const;
  benefit suffix_saving (const stream &, const usable_copy &,
                         bool &predecessor_found) const;
  int unwind_overhead (const routine &body) const;
  std::set<const routine *>
  needing_checks (const stream &, const std::vector<usable_copy> &) const;

  const program &unit;
  const price_settings settings;
  /* What has been paid for: entries in the unwind tables that bodies share,
     return columns, and the range checks of routines.  */
  std::set<unwind_class> shared_entries;
  std::set<unsigned> columns;
  std::set<const routine *> checked;
};

} // namespace peepx::machine
