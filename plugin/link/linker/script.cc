#include "link/linker/script.h"

#include <algorithm>
#include <set>

#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

/* The words and brackets of TEXT, without its comments.  */
std::vector<std::string_view>
tokens_of (std::string_view text)
{
  constexpr std::string_view blanks = " \t\r\n\f,\"", marks = "(){};";
  std::vector<std::string_view> tokens;
  for (size_t at = 0, end; at < text.size (); at = end)
    {
      end = at + 1;
      if (text.substr (at, 2) == "/*")
        end = std::min (text.find ("*/", at + 2), text.size ()) + 2;
      else if (marks.find (text[at]) != marks.npos)
        tokens.push_back (text.substr (at, 1));
      else if (blanks.find (text[at]) == blanks.npos)
        {
          end = std::min (text.find_first_of (" \t\r\n\f,\"(){};", at),
                          text.size ());
          tokens.push_back (text.substr (at, end - at));
        }
    }
  return tokens;
}

struct occurrence
{
  size_t offset;
  /* Within KEEP, or after a condition that the map does not show.  */
  bool is_qualified;
};

std::vector<occurrence>
occurrences (std::string_view script, const statement &wanted)
{
  const std::vector<std::string_view> all = tokens_of (script),
                                      own = tokens_of (wanted.text);
  std::vector<occurrence> found;
  for (auto at = all.begin ();
       (at = std::search (at, all.end (), own.begin (), own.end ()))
       != all.end ();
       ++at)
    {
      auto before = at;
      if (at != all.begin () && at[-1] == ")")
        while (before != all.begin () && *--before != "(")
          ;
      size_t offset = at->data () - script.data ();
      offset -= offset > 0 && script[offset - 1] == '"';
      found.push_back ({ offset, before == all.begin ()
                                     || machine::is_one_of (
                                         before[-1], { "INPUT_SECTION_FLAGS",
                                                       "EXCLUDE_FILE" })
                                     || at[-1] == "(" });
    }
  return found;
}

/* NAME with a wildcard for each character that a script might not take.  */
std::string
as_pattern (std::string name)
{
  for (char &each : name)
    if (!isalnum (static_cast<unsigned char> (each))
        && std::string_view ("_./-").find (each) == std::string_view::npos)
      each = '?';
  return name;
}

} // namespace

script_editor::script_editor (const trial_link &link)
{
  std::set<fs::path> seen;
  for (const fs::path &path : link.scripts)
    if (fs::is_regular_file (path) && seen.insert (fs::canonical (path)).second)
      m_scripts.push_back ({ path, read_file (path), {} });
  if (!link.default_script.empty ())
    m_scripts.push_back ({ {}, link.default_script, {} });
}

bool
script_editor::may_order (const statement &wanted) const
{
  const auto [entry, is_new] = m_answers.try_emplace (wanted.text);
  if (is_new)
    entry->second = leaves_order_open (wanted);
  return entry->second;
}

bool
script_editor::leaves_order_open (const statement &wanted) const
{
  if (wanted.text.empty () || machine::has (wanted.text, "SORT")
      || machine::has (wanted.text, "REVERSE"))
    return false;
  bool is_found = false;
  for (const script &each : m_scripts)
    for (const occurrence &place : occurrences (each.text, wanted))
      {
        if (place.is_qualified)
          return false;
        is_found = true;
      }
  return is_found;
}

/* Of equal statements, whichever comes first has taken the sections.  The same
   will hold for the patterns, so each statement gets them.  */
void
script_editor::insert (const statement &wanted, const std::string &patterns)
{
  for (script &each : m_scripts)
    for (const occurrence &place : occurrences (each.text, wanted))
      each.insertions[place.offset] += patterns;
}

void
script_editor::add_to (substitution &changes, const fs::path &folder) const
{
  for (const script &each : m_scripts)
    {
      if (each.insertions.empty ())
        continue;
      std::string text = each.text;
      for (auto at = each.insertions.rbegin (); at != each.insertions.rend ();
           ++at)
        text.insert (at->first, at->second);
      const fs::path copy
          = folder / ("script" + std::to_string (&each - m_scripts.data ()));
      write_file (copy, text);
      (each.path.empty () ? changes.default_script : changes.files[each.path])
          = copy;
    }
}

std::string
section_pattern (const std::string &path, const std::string &member,
                 bool is_also_member, const std::string &section)
{
  std::string file = as_pattern (path);
  if (!member.empty ())
    file += ':' + as_pattern (member);
  else if (is_also_member)
    file.insert (0, ":");
  file.back () = '?';
  /* All on one line, so that the linker's messages give the user's lines.  */
  return " \"" + file + "\"(" + as_pattern (section) + ") ";
}

} // namespace peepx::link
