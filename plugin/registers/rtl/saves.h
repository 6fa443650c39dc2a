/* Which registers the function may use and must save, and what that costs.  */

#pragma once

#include "registers/frame/survey.h"
#include "registers/rtl/places.h"

namespace peepx::registers
{

class saved_registers
{
public:
  /* With a SURVEY of its frame, the function has no prologue yet, and what it
     will save may change.  */
  saved_registers (const place_map &, const frame_survey *survey);

  /* The places to which a value may move.  */
  place_set open () const { return available; }

  /* The price of prologue and epilogue if the function uses USED.  */
  int price (place_set used);

  /* The function now uses AFTER.  Those of BEFORE were saved only because it
     used them.  */
  void update (place_set before, place_set after);

private:
  bool is_frame_empty (place_set used) const;
  bool keeps_layout (place_set saved);
  void offer_more ();

  const place_map &places;
  const bool may_change;
  /* Whether nothing but the slots that are places needs the frame.  */
  const bool has_only_slots;
  const place_set callee_saved;
  place_set saved_at_first = 0, available = 0;
  std::array<poly_int64, 2> first_layout = {};
  std::vector<std::pair<place_set, int>> prices;
};

} // namespace peepx::registers
