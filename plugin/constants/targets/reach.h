/* The encodings of a jump, and how far each of them reaches.  */

#pragma once

#include <array>
#include <climits>

namespace peepx::constants
{

struct jump_form
{
  int bytes = 0;
  /* The distances that it covers, from where the jump begins.  */
  int least = INT_MIN, most = INT_MAX;
};

/* Shortest first.  The last one that is given must cover every distance.  */
struct reach
{
  std::array<jump_form, 4> forms;

  /* The size of a form that covers all of LEAST to MOST.  */
  int bytes_for (int least, int most) const
  {
    const jump_form *form = forms.data ();
    while (least < form->least || most > form->most)
      form++;
    return form->bytes;
  }
  int bytes_for (int distance) const { return bytes_for (distance, distance); }
  int fewest_bytes () const { return forms[0].bytes; }
};

} // namespace peepx::constants
