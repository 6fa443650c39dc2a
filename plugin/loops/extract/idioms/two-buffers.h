/* What the idioms for double buffering share.  Two buffers that change places
   on each trip of a loop are one array, whose outer stride is the distance
   between them:

     for (t...) {                    for (t...)
       for (i...) v[i] = f (u[i]);     for (i...)
       swap (u, v);                      w[1 - t % 2][i] = f (w[t % 2][i]);
     }

   That the cells of w are distinct, which the check confirms of any array that
   is written, then means that the buffers do not overlap.  */

#pragma once

#include "loops/extract/idioms/idioms.h"

namespace peepx::loops::modelling
{

/* The PHI beside PHI, in a loop header, whose value that takes on the next
   trip; or null.  */
gphi *successor (gphi *phi);

/* The steps in which buffers of what POINTER is declared to point to lie apart,
   in bytes; or 0 if it is no pointer to numbers or records.  */
int64_t spacing_unit (tree pointer);

class two_buffers : public source_idiom
{
public:
  using source_idiom::source_idiom;
  void refine (tree reference, address &place) override;
  bool confirm (const std::vector<array_use> &uses) override;

protected:
  /* 0 or 1: the parity of the trip of LOOP that comes TRIPS_ON after this.  */
  std::optional<polynomial> parity_of (loop_p loop, int trips_on);
  /* The address NEAR where IS_FAR is 0, and FAR where it is 1.  They are
     assumed to lie a multiple of UNIT bytes apart.  */
  std::optional<evolution> either (const polynomial &near,
                                   const polynomial &far, int64_t unit,
                                   const std::optional<polynomial> &is_far);

private:
  /* The pointers whose buffers are reached from those they are swapped
     with.  */
  std::set<symbol_id> m_swapped;
  /* The constant distances between swapped buffers.  */
  std::set<int64_t> m_buffer_sizes;
};

} // namespace peepx::loops::modelling
