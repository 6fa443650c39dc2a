#include "support/source.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "support/diagnostics.h"

namespace peepx
{

source_file::source_file (std::string name, std::string_view bytes)
    : m_name (std::move (name)), m_line_starts{ 0 }
{
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.substr (0, byte_order_mark.size ()) == byte_order_mark)
    bytes.remove_prefix (byte_order_mark.size ());
  do
    {
      std::string_view line = bytes.substr (0, bytes.find ('\n'));
      bytes.remove_prefix (std::min (line.size () + 1, bytes.size ()));
      if (!line.empty () && line.back () == '\r')
        line.remove_suffix (1);
      m_text.append (line).push_back ('\n');
      m_line_starts.push_back (m_text.size ());
    }
  while (!bytes.empty ());
}

std::unique_ptr<source_file>
source_file::read (const std::string &path, diagnostics &faults)
{
  const std::unique_ptr<FILE, int (*) (FILE *)> file (
      fopen (path.c_str (), "rb"), fclose);
  const std::unique_ptr<char[]> bytes (new char[largest_size + 1]);
  const size_t size
      = file ? fread (bytes.get (), 1, largest_size + 1, file.get ()) : 0;
  if (!file || ferror (file.get ()))
    faults.error (path, std::string ("cannot read: ") + strerror (errno));
  else if (size > largest_size)
    faults.error (path, "the file is larger than the limit of "
                            + std::to_string (largest_size >> 20) + " MiB");
  else
    return std::make_unique<source_file> (
        path, std::string_view (bytes.get (), size));
  return nullptr;
}

/* Taken for a space, a carriage return would let a comment swallow the lines
   after it.  */
bool
source_file::is_plain_text (diagnostics &faults) const
{
  const size_t nul = m_text.find ('\0'), cr = m_text.find ('\r');
  if (nul != m_text.npos)
    faults.error ({ this, nul },
                  "a null byte; the file must be text, in ASCII or UTF-8");
  else if (cr != m_text.npos)
    faults.error ({ this, cr },
                  "a carriage return by itself; lines must end in LF or CRLF");
  return nul == m_text.npos && cr == m_text.npos;
}

unsigned
source_file::line_of (size_t offset) const
{
  return std::upper_bound (m_line_starts.begin (), m_line_starts.end () - 1,
                           offset)
         - m_line_starts.begin ();
}

std::string_view
source_file::line_text (unsigned line) const
{
  return text ().substr (line_start (line),
                         m_line_starts[line] - line_start (line) - 1);
}

} // namespace peepx
