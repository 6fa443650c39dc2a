/* The verdicts of a unit test, in the form that unit.exp reads.  */

#pragma once

#include <cstdio>
#include <string>

namespace peepx::unit
{

inline int failures;

inline void
check (bool holds, const std::string &what)
{
  std::printf ("%s: %s\n", holds ? "PASS" : "FAIL", what.c_str ());
  failures += !holds;
}

/* Shows both texts if they differ.  */
inline void
check_text (const std::string &got, const std::string &wanted,
            const std::string &what)
{
  check (got == wanted, what);
  if (got != wanted)
    std::printf ("--- wanted\n%s\n--- got\n%s\n", wanted.c_str (),
                 got.c_str ());
}

} // namespace peepx::unit
