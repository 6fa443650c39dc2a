/* Shows the copy of a small record of numbers, such as a std::complex, to the
   model as copies of its fields.

     b[j][i] = a[i][j];            x = a[i][j].re, y = a[i][j].im;
                                   b[j][i].re = x, b[j][i].im = y;

   Afterwards the nest as it was has its whole copies again.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

class record_copies
{
public:
  /* Splits the copies in the nests of the current function.  */
  record_copies ();
  record_copies (const record_copies &) = delete;
  /* Makes them whole.  */
  ~record_copies ();

private:
  struct split_copy
  {
    /* The statement of the source, which now stores the last field.  */
    gassign *copy;
    /* The loads, then the other stores.  */
    std::vector<gassign *> added;
    /* The value of a statement that clears its record, or null.  */
    tree zeros;
  };

  void split (gassign *copy, const std::vector<tree> &fields);

  std::vector<split_copy> m_copies;
};

} // namespace peepx::loops
