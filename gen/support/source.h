/* An input file, and places in it.  */

#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace peepx
{

class diagnostics;

class source_file
{
public:
  static constexpr size_t largest_size = 16 << 20;

  /* Drops a byte order mark and the CR of each CRLF, and ends the last
     line.  */
  source_file (std::string name, std::string_view bytes);

  /* Reports an error and returns null if the file cannot be read.  */
  static std::unique_ptr<source_file> read (const std::string &path,
                                            diagnostics &);

  /* Reports an error unless this is lines of ASCII or UTF-8.  */
  bool is_plain_text (diagnostics &) const;

  const std::string &name () const { return m_name; }
  std::string_view text () const { return m_text; }

  /* Lines count from 1, and come without their newline.  */
  unsigned line_count () const { return m_line_starts.size () - 1; }
  unsigned line_of (size_t offset) const;
  size_t line_start (unsigned line) const { return m_line_starts[line - 1]; }
  std::string_view line_text (unsigned line) const;

private:
  std::string m_name;
  std::string m_text;
  std::vector<size_t> m_line_starts;
};

struct source_place
{
  const source_file *file = nullptr;
  size_t offset = 0;

  unsigned line () const { return file->line_of (offset); }
};

} // namespace peepx
