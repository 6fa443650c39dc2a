/* Holds back what GCC writes to one of its output files.  */

#pragma once

#include "support/gcc.h"

namespace peepx
{

class held_output
{
public:
  /* Points STREAM, one of GCC's variables, at memory.  */
  explicit held_output (FILE *&stream);
  held_output (const held_output &) = delete;
  ~held_output ();

  /* All that was written so far.  Valid until more is.  */
  std::string_view text ();
  size_t size () const { return ftell (memory); }

  /* Gives GCC its file back, and returns it for the text to be written to.  */
  FILE *release ();

private:
  FILE *&stream;
  FILE *const file;
  char *buffer = nullptr;
  size_t length = 0;
  FILE *const memory;
};

} // namespace peepx
