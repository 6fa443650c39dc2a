/* A debugger looks for the line of an address only in a compilation unit that
   claims the address.  GCC's unit knows nothing of the step's bodies, so a
   second one claims those, and shares its line table.  */

#pragma once

#include "link/objects/objects.h"
#include "outline/machine/write/host.h"

namespace peepx::link
{

class debug_ranges
{
public:
  debug_ranges () = default;
  explicit debug_ranges (const object_file &);

  /* The labels to put round some bodies.  */
  machine::range_labels add ();

  /* The assembly of the unit, if there is any need for it.  */
  std::string text () const;

private:
  /* Null if the object has no line table.  */
  const object_file *m_object = nullptr;
  unsigned m_count = 0;
};

} // namespace peepx::link
