/* The symbols of bodies and tables.

     peepx.KIND.7.1a2b3c4d      local: a serial number, and a digest of the unit
     peepx.KIND.<32 digits>     COMDAT: a digest of the content

   Either way a profile or a backtrace tells one from all others in the image,
   and the name is the same wherever and whenever the unit is compiled.  */

#pragma once

#include "support/gcc.h"

namespace peepx::sharing
{

/* The kinds of body, by the outliner that makes them.  */
constexpr char gimple_body_kind[] = "shared";
constexpr char machine_body_kind[] = "outlined";

/* What the names of KIND begin with.  */
std::string name_prefix (std::string_view kind);

/* The COMDAT name for CONTENT, which must spell out all that users rely on.  */
std::string content_name (std::string_view kind, std::string_view content);

/* Hands out local names that the unit does not have yet.  */
class local_namer
{
public:
  explicit local_namer (std::string_view kind);

  std::string next ();

private:
  const std::string m_prefix, m_suffix;
  unsigned m_number = 0;
};

/* Whether the unit has a symbol NAME.  */
bool is_taken (const std::string &name);

/* Whether FNDECL is a body of the GIMPLE outliner, perhaps one from an earlier
   compilation.  */
bool is_gimple_body (tree fndecl);

} // namespace peepx::sharing
