#include "outline/sharing/held-output.h"

namespace peepx
{

held_output::held_output (FILE *&stream)
    : stream (stream), file (stream), memory (open_memstream (&buffer, &length))
{
  if (!memory)
    fatal_error (UNKNOWN_LOCATION, "peepx: cannot hold back output: %m");
  stream = memory;
}

held_output::~held_output ()
{
  fclose (memory);
  free (buffer);
}

std::string_view
held_output::text ()
{
  if (fflush (memory) != 0 || ferror (memory))
    fatal_error (UNKNOWN_LOCATION, "peepx: cannot hold back output: %m");
  return { buffer, length };
}

FILE *
held_output::release ()
{
  return stream = file;
}

} // namespace peepx
