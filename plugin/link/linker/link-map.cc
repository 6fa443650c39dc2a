#include "link/linker/link-map.h"

#include <array>
#include <charconv>
#include <set>

#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

using machine::begins_with;

std::string_view
trimmed (std::string_view text)
{
  return text.substr (std::min (text.size (), text.find_first_not_of (' ')));
}

/* These take what they return off the front of TEXT.  */
std::string_view
take_word (std::string_view &text)
{
  text = trimmed (text);
  const std::string_view word = text.substr (0, text.find (' '));
  text = trimmed (text.substr (word.size ()));
  return word;
}

std::optional<uint64_t>
take_number (std::string_view &text)
{
  if (!begins_with (trimmed (text), "0x"))
    return std::nullopt;
  const std::string_view word = take_word (text);
  uint64_t number = 0;
  std::from_chars (word.data () + 2, word.data () + word.size (), number, 16);
  return number;
}

class map_reader
{
public:
  explicit map_reader (std::string_view text) : lines (machine::lines_of (text))
  {
  }

  std::optional<link_map> run ();

private:
  /* A name with an address and a size, and the rest of their line.  */
  struct sized
  {
    std::string name;
    uint64_t address, size;
    std::string_view rest;
  };

  std::optional<sized> read_sized ();
  void read_member ();
  void read_region ();
  void read_output ();
  void read_input (bool is_kept);

  const std::vector<std::string_view> lines;
  size_t at = 0;
  link_map map;
  std::set<std::string> files;
};

/* After a long name, the numbers are on the next line.  */
std::optional<map_reader::sized>
map_reader::read_sized ()
{
  std::string_view rest = lines[at];
  const std::string name (take_word (rest));
  const bool wraps = rest.empty () && at + 1 < lines.size ();
  if (wraps)
    rest = lines[at + 1];
  const std::optional<uint64_t> address = take_number (rest),
                                size = take_number (rest);
  if (!address || !size)
    return std::nullopt;
  at += wraps;
  return sized{ name, *address, *size, rest };
}

/* "lib.a(x.o)   main.o (symbol)", perhaps on two lines.  */
void
map_reader::read_member ()
{
  constexpr size_t column = 30;
  std::string_view name = lines[at], why;
  if (at + 1 < lines.size () && begins_with (lines[at + 1], " "))
    why = trimmed (lines[++at]);
  else if (name.size () > column)
    {
      why = name.substr (column);
      name = name.substr (0, name.find_last_not_of (' ', column - 1) + 1);
    }
  const size_t open = begins_with (why, "(") ? 0 : why.find (" (");
  archive_member member = { std::string (name), std::string (why), {} };
  if (open != why.npos)
    {
      member.needed_by = why.substr (0, open);
      why = why.substr (why.find ('(', open) + 1);
      member.symbol = why.substr (0, why.size () - 1);
    }
  map.members.push_back (member);
}

void
map_reader::read_region ()
{
  if (const std::optional<sized> row = read_sized ();
      row && row->name != "*default*")
    map.regions.push_back ({ row->name, row->address, row->size });
}

void
map_reader::read_output ()
{
  std::string_view line = lines[at];
  output_section output = { std::string (take_word (line)) };
  if (std::optional<sized> row = read_sized ())
    {
      output = { row->name, row->address, row->size };
      if (take_word (row->rest) == "load" && take_word (row->rest) == "address")
        output.load_address = take_number (row->rest);
      map.outputs.push_back (output);
    }
  map.statements.push_back ({ output.name, "" });
}

void
map_reader::read_input (bool is_kept)
{
  const std::string_view line = lines[at];
  /* A statement may be followed by the line of a symbol, but never by one with
     two numbers.  */
  const std::optional<sized> row = read_sized ();
  if (!row && is_kept && line.back () == ')' && !map.statements.empty ())
    map.statements.push_back ({ map.statements.back ().output_section,
                                std::string (line.substr (1)) });
  if (!row || row->rest.empty () || row->name == "*fill*")
    return;
  const std::string file (row->rest);
  if (files.insert (file).second)
    map.files.push_back (file);
  if (!is_kept || map.statements.empty ())
    return;
  map.by_name.emplace (std::pair (file, row->name), map.sections.size ());
  map.sections.push_back (
      { file, row->name, row->address, row->size, map.statements.size () - 1 });
}

std::optional<link_map>
map_reader::run ()
{
  constexpr std::string_view members = "Archive member included",
                             dropped = "Discarded input sections",
                             regions = "Memory Configuration",
                             image = "Linker script and memory map";
  const std::array<std::string_view, 7> headings
      = { members,
          dropped,
          regions,
          image,
          "Allocating common symbols",
          "As-needed library included",
          "Merging program properties" };
  std::string_view part;
  for (; at < lines.size () && !begins_with (lines[at], "OUTPUT("); at++)
    {
      const std::string_view line = lines[at];
      const auto heading = std::find_if (
          headings.begin (), headings.end (),
          [&] (std::string_view start) { return begins_with (line, start); });
      if (line.empty ())
        continue;
      if (heading != headings.end ())
        part = *heading;
      else if (part == members)
        read_member ();
      else if (part == regions)
        read_region ();
      else if (part == image && line[0] != ' ')
        read_output ();
      else if ((part == image || part == dropped) && line.size () > 1
               && line[1] != ' ')
        read_input (part == image);
    }
  return part == image ? std::optional (std::move (map)) : std::nullopt;
}

} // namespace

const input_section *
link_map::find (const std::string &file, const std::string &name) const
{
  const auto [first, end] = by_name.equal_range ({ file, name });
  return first != end && std::next (first) == end ? &sections[first->second]
                                                  : nullptr;
}

void
link_map::split (const std::function<bool (const input_section &)> &is_marker)
{
  size_t whole = SIZE_MAX, current = 0;
  for (input_section &section : sections)
    {
      if (section.statement != whole)
        current = whole = section.statement;
      else if (is_marker (section))
        {
          statement next = statements[current];
          next.part++;
          current = statements.size ();
          statements.push_back (next);
        }
      section.statement = current;
    }
}

std::optional<link_map>
read_map (std::string_view text)
{
  return map_reader (text).run ();
}

} // namespace peepx::link
