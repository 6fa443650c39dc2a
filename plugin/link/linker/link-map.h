/* What GNU ld's map says of a link.  The map lists the script's statements with
   the input sections that each took:

     .text           0x08000000     0x1234        an output section
      *(.text .text.*)                            a statement
      .text.main     0x08000000       0x20 a.o    an input section

   So the step need not evaluate a script to know what it has done.  */

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace peepx::link
{

struct memory_region
{
  std::string name;
  uint64_t origin, length;
};

struct output_section
{
  std::string name;
  uint64_t address = 0, size = 0;
  std::optional<uint64_t> load_address = {};
};

/* Where the script takes some input sections.  Sections that no statement takes
   have one with no text.  */
struct statement
{
  std::string output_section, text;

  /* A label among the sections may mark a range, so it begins a new part.  */
  unsigned part = 0;

  std::string name () const
  {
    return output_section + ' ' + text + ' ' + std::to_string (part);
  }
};

struct input_section
{
  std::string file, name;
  uint64_t address, size;
  size_t statement;
};

/* Why a member of an archive is in the link.  */
struct archive_member
{
  std::string name, needed_by, symbol;
};

struct link_map
{
  std::vector<memory_region> regions;
  std::vector<output_section> outputs;
  std::vector<statement> statements;
  /* Those that were kept, in the order of the image.  */
  std::vector<input_section> sections;
  /* In the order in which they were loaded.  */
  std::vector<archive_member> members;
  /* Each that has a section, kept or not.  A member is "archive(name)".  */
  std::vector<std::string> files;

  /* Null unless FILE has just one section of this NAME in the image.  */
  const input_section *find (const std::string &file,
                             const std::string &name) const;
  const statement &statement_of (const input_section &section) const
  {
    return statements[section.statement];
  }

  /* Begins a new part of its statement with each section that IS_MARKER.  */
  void split (const std::function<bool (const input_section &)> &is_marker);

  std::multimap<std::pair<std::string, std::string>, size_t> by_name;
};

/* Nothing if TEXT is not GNU ld's.  */
std::optional<link_map> read_map (std::string_view text);

} // namespace peepx::link
