/* Messages about the input, as FILE:LINE:COL with the line and a caret.  */

#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "support/source.h"

namespace peepx
{

class diagnostics
{
public:
  /* Errors past this many are counted but not printed.  */
  static constexpr unsigned most_printed = 50;

  explicit diagnostics (std::ostream &out) : m_out (out) {}

  void error (source_place, const std::string &message);
  /* For a fault of a whole file.  */
  void error (const std::string &path, const std::string &message);
  void warning (source_place, const std::string &message);
  void note (source_place, const std::string &message);

  unsigned error_count () const { return m_errors; }

private:
  void print (source_place, const char *kind, const std::string &message);

  std::ostream &m_out;
  unsigned m_errors = 0;
};

/* TEXT in single quotes.  */
std::string in_quotes (std::string_view text);

/* "; did you mean 'X'?" if one of KNOWN is close to WRONG, and otherwise
   nothing.  */
std::string suggestion (std::string_view wrong,
                        const std::vector<std::string_view> &known);

} // namespace peepx
