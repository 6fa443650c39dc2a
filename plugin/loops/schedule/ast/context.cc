#include "loops/schedule/ast/context.h"

namespace peepx::loops
{

void
candidate::add (candidate later)
{
  append (steps, std::move (later.steps));
  for (const std::string &what : later.notes)
    note (what);
  is_fusion |= later.is_fusion;
  panel_bytes = std::max (panel_bytes, later.panel_bytes);
  scratch_bytes = std::max (scratch_bytes, later.scratch_bytes);
}

void
candidate::note (const std::string &what)
{
  if (std::find (notes.begin (), notes.end (), what) == notes.end ())
    notes.push_back (what);
}

} // namespace peepx::loops
