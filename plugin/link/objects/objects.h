/* The objects of a link, and the units that some of them carry.  */

#pragma once

#include <deque>
#include <set>

#include "link/linker/linker.h"
#include "link/request.h"
#include "outline/machine/store/stored-unit.h"

namespace peepx::link
{

/* An index into `inputs::objects'.  */
using object_id = uint32_t;

/* One compilation of a unit, assembled without its debug information.  */
struct compilation
{
  elf_file elf;
  fs::path object;
};

struct object_file
{
  /* As the map has it, and in its two parts.  MEMBER is empty for a file.  */
  std::string name, path, member;
  /* Empty if it cannot be told from another member.  For a carried unit, this
   * comes to be that of the chosen compilation.  */
  elf_file elf;
  /* A link that had that code, and so says what becomes of each section.  */
  const trial_link *linked = nullptr;

  /* The rest is for one that carries its unit.  */
  std::optional<machine::stored_unit> unit = {};
  compilation own = {}, plain = {};
  machine::stored_code code = {};
  /* Whether its text has names for symbols that the object does not show.  */
  bool renames_symbols = false;
  bool takes_plain = false;

  /* For a member that has lost unused functions, the object that is left.  */
  std::optional<fs::path> pruned = {};

  /* Whether the image has this section, or another of its name.  */
  bool keeps (uint32_t section) const
  {
    return linked->map.by_name.count ({ name, elf.sections[section].name });
  }

  /* Null if the section is not in the image.  */
  const input_section *place_of (uint32_t section) const
  {
    return linked->map.find (name, elf.sections[section].name);
  }
};

class inputs
{
public:
  /* Reads each object of LINK, and assembles the units that they carry.  */
  inputs (const trial_link &link, request &, fs::path work_folder);

  /* Makes an object of the unit ID from TEXT.  Each PURPOSE has a file of its
     own.  Returns nothing if the assembler fails.  */
  std::optional<fs::path> assemble (object_id id, std::string_view text,
                                    const std::string &purpose,
                                    const words &options = {}) const;

  /* For a link with these OBJECTS in place of the user's.  */
  substitution substitute (const std::map<object_id, fs::path> &objects,
                           const std::string &purpose) const;

  /* For a link of plain GCC's code, with its debug information.  */
  substitution plain_objects () const;

  /* The objects for trials, of the units that take plain GCC's code.  */
  std::map<object_id, fs::path> plain_choices () const;

  /* Whether ID is a member of an archive, for which another can be given.  */
  bool can_replace_member (object_id id) const;
  std::string_view bytes_of_member (object_id id) const;

  /* Whether SECTION has symbols, but no function.  */
  bool is_marker (const input_section &section) const
  {
    return m_markers.count ({ section.file, section.name });
  }
  void split_at_markers (link_map &map) const;

  std::deque<object_file> objects;

private:
  void read (const std::string &name, const trial_link &link);
  void find_markers (const object_file &);
  const char *unpack (object_id id);

  /* By file and name.  */
  std::set<std::pair<std::string, std::string>> m_markers;
  const fs::path m_folder;
  const std::string m_driver;
  /* By their canonical paths.  */
  std::map<fs::path, archive> m_archives;
};

} // namespace peepx::link
