/* Writing generated files.  */

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostics.h"

namespace peepx
{

struct output_file
{
  std::string path;
  std::string text;
};

/* Writes all of FILES or, after an error, none.  A file that has the right
   text already keeps its time stamp, which spares make a rebuild.  */
bool write_files (const std::vector<output_file> &files, diagnostics &);

/* TEXT as a C++ string literal.  */
std::string cxx_string (std::string_view text);

} // namespace peepx
