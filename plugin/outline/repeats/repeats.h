/* Chooses which repeats of a text to outline.

   An outliner numbers its instructions so that interchangeable ones get the
   same symbol, and says what a set of copies would save.  The search finds
   the repeats and hands them out best first, never two that overlap:

       a b c x a b c y a b   =>   "a b c" at 0 and 4, or "a b" at 0, 4 and 8

   It knows neither GCC nor a target.  */

#pragma once

#include "outline/repeats/suffix-array.h"

namespace peepx::repeats
{

/* A saving, in whatever unit the client counts.  */
using benefit = std::int64_t;

/* Copies of one string.  STARTS ascend, and the copies do not overlap.  */
struct repeat
{
  position length;
  std::vector<position> starts;
};

class client
{
public:
  virtual ~client () = default;

  /* At least what EVALUATE could give for COPIES copies of the LENGTH symbols
     at START.  Asked of every repeat, so it must take constant time.  The
     tighter it is, the fewer repeats are evaluated.  */
  virtual benefit bound (position start, position length,
                         position copies) const = 0;

  /* What outlining CANDIDATE saves; zero or less refuses it.  May drop copies,
     which are offered again later, and may shorten it.  */
  virtual benefit evaluate (repeat &candidate) = 0;

  /* CHOSEN is to be outlined.  It is what the latest call of EVALUATE left, so
     a plan made there still holds.  */
  virtual void accept (const repeat &chosen, benefit saving) = 0;
};

struct limits
{
  position min_length = 1;
  position max_length = UINT32_MAX;
  /* Once the candidates evaluated add up to this many times the text, only
     short ones are still tried.  This keeps the search near linear.  */
  unsigned effort = 200;
};

/* Calls OUTLINER.accept for disjoint repeats of TEXT, greatest benefit first.
   The outcome depends on nothing but the arguments.  */
void choose (const std::vector<symbol> &text, client &outliner,
             const limits &bounds = {});

} // namespace peepx::repeats
