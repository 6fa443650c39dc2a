#include "support/diagnostics.h"

#include <algorithm>
#include <ostream>

namespace peepx
{
namespace
{

constexpr size_t longest_excerpt = 160;

/* Control characters of the input must not reach the terminal.  */
std::string
printable (std::string_view text)
{
  std::string shown (text);
  std::replace_if (
      shown.begin (), shown.end (),
      [] (unsigned char c) {
        return (c < ' ' && c != '\t' && c != '\n') || c == 0x7f;
      },
      '?');
  return shown;
}

/* Blanks as wide as TEXT, one for each UTF-8 character, with its tabs.  */
std::string
blanks_for (std::string_view text)
{
  std::string blanks;
  for (const unsigned char c : text)
    if ((c & 0xc0) != 0x80)
      blanks += c == '\t' ? '\t' : ' ';
  return blanks;
}

/* Counts a swap of two neighbours as one edit.  */
size_t
edit_distance (std::string_view a, std::string_view b)
{
  std::vector<std::vector<size_t>> cost (a.size () + 1,
                                         std::vector<size_t> (b.size () + 1));
  for (size_t i = 0; i <= a.size (); i++)
    for (size_t j = 0; j <= b.size (); j++)
      {
        size_t &best = cost[i][j];
        best = i + j;
        if (i > 0 && j > 0)
          best = std::min ({ cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]) });
        if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
          best = std::min (best, cost[i - 2][j - 2] + 1);
      }
  return cost[a.size ()][b.size ()];
}

} // namespace

void
diagnostics::print (source_place place, const char *kind,
                    const std::string &message)
{
  if (m_errors > most_printed)
    return;
  const unsigned line = place.line ();
  const std::string_view text = place.file->line_text (line);
  const size_t at
      = std::min (place.offset - place.file->line_start (line), text.size ());
  const size_t from = at > longest_excerpt ? at - longest_excerpt / 2 : 0;
  m_out << place.file->name () << ':' << line << ':'
        << blanks_for (text.substr (0, at)).size () + 1 << ": " << kind << ": "
        << printable (message) << '\n'
        << printable (text.substr (from, at - from + longest_excerpt)) << '\n'
        << blanks_for (text.substr (from, at - from)) << "^\n";
}

void
diagnostics::error (source_place place, const std::string &message)
{
  if (++m_errors == most_printed + 1)
    m_out << "peepx-gen: further errors are not shown\n";
  print (place, "error", message);
}

void
diagnostics::error (const std::string &path, const std::string &message)
{
  m_errors++;
  m_out << path << ": error: " << message << '\n';
}

void
diagnostics::warning (source_place place, const std::string &message)
{
  print (place, "warning", message);
}

void
diagnostics::note (source_place place, const std::string &message)
{
  print (place, "note", message);
}

std::string
in_quotes (std::string_view text)
{
  return "'" + std::string (text.substr (0, longest_excerpt))
         + (text.size () > longest_excerpt ? "...'" : "'");
}

std::string
suggestion (std::string_view wrong, const std::vector<std::string_view> &known)
{
  if (wrong.size () > longest_excerpt)
    return {};
  std::string_view closest;
  size_t too_far = wrong.size () / 3 + 2;
  for (const std::string_view name : known)
    if (name.size () < wrong.size () + too_far)
      if (const size_t distance = edit_distance (wrong, name);
          distance < too_far && distance < wrong.size ())
        {
          too_far = distance;
          closest = name;
        }
  return closest.empty () ? "" : "; did you mean " + in_quotes (closest) + "?";
}

} // namespace peepx
