/* SCoPs for tests to start from.  */

#pragma once

#include "loops/scop/text.h"

#include <cstdio>

namespace peepx::unit
{

/* The SCoP in TEXT.  A fault there ends the test program.  */
inline loops::scop
parsed (std::string_view text, const isl::context &isl)
{
  auto result = loops::from_text (text, isl);
  if (const auto *error = std::get_if<loops::text_error> (&result))
    {
      std::printf ("FAIL: a test's SCoP: %s\n", error->message ().c_str ());
      std::exit (1);
    }
  return std::get<loops::scop> (std::move (result));
}

} // namespace peepx::unit
