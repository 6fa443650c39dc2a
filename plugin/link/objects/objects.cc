#include "link/objects/objects.h"

#include "link/objects/same-object.h"
#include "outline/machine/code/assembly.h"

namespace peepx::link
{

namespace
{

/* TEXT without the contents of GCC's debug sections, which are most of it, and
   which no trial needs.  */
std::string
without_debug_data (std::string_view text)
{
  using machine::begins_with;
  std::string kept;
  bool is_in_debug_section = false;
  for (std::string_view line : machine::lines_of (text))
    {
      const std::string_view word
          = line.substr (0, line.find_first_of (" \t", 1));
      if (is_in_debug_section
              ? begins_with (word, ".L")
                    || machine::is_one_of (
                        word, { "\t.byte", "\t.2byte", "\t.4byte", "\t.8byte",
                                "\t.uleb128", "\t.sleb128", "\t.string",
                                "\t.ascii", "\t.value", "\t.long", "\t.quad" })
              : word == "\t.loc")
        continue;
      is_in_debug_section = begins_with (line, "\t.section\t.debug_");
      (kept += line) += '\n';
    }
  return kept;
}

} // namespace

inputs::inputs (const trial_link &link, request &asked, fs::path work_folder)
    : m_folder (std::move (work_folder)), m_driver (asked.driver)
{
  for (const std::string &name : link.map.files)
    read (name, link);
  std::vector<const char *> reasons (objects.size ());
  in_parallel (objects.size (), [&] (size_t id) { reasons[id] = unpack (id); });
  for (object_id id = 0; id < objects.size (); id++)
    if (reasons[id])
      {
        objects[id].unit.reset ();
        asked.remark_missed (objects[id].name + " left alone: " + reasons[id]);
      }
}

/* The map also names what is no object, such as "linker stubs".  */
void
inputs::read (const std::string &name, const trial_link &link)
{
  object_file object = { name, name, "", {}, &link };
  std::optional<elf_file> elf;
  if (fs::is_regular_file (name))
    elf = read_elf (read_file (name));
  for (size_t open = name.find ('('); open != name.npos && !elf;
       open = name.find ('(', open + 1))
    if (object.path = name.substr (0, open); fs::is_regular_file (object.path))
      {
        const fs::path path = fs::canonical (object.path);
        auto library = m_archives.find (path);
        if (library == m_archives.end ())
          library = m_archives.emplace (path, archive (read_file (path))).first;
        object.member = name.substr (open + 1, name.size () - open - 2);
        if (const auto bytes = library->second.member (object.member))
          elf = read_elf (*bytes);
      }
  if (elf ? elf->type != ET_REL : object.member.empty ())
    return;
  object.elf = std::move (elf).value_or (elf_file ());
  find_markers (object);
  objects.push_back (std::move (object));
}

void
inputs::find_markers (const object_file &object)
{
  std::map<uint32_t, bool> has_function;
  /* Names with a dollar tell a disassembler what is code.  */
  for (const elf_symbol &symbol : object.elf.symbols)
    if (symbol.section != 0 && symbol.type != STT_SECTION
        && !symbol.name.empty () && symbol.name[0] != '$')
      has_function[symbol.section] |= symbol.type == STT_FUNC;
  for (const auto &[index, is_code] : has_function)
    if (!is_code
        && (object.member.empty () || object.elf.sections[index].size == 0))
      m_markers.emplace (object.name, object.elf.sections[index].name);
}

void
inputs::split_at_markers (link_map &map) const
{
  map.split (
      [&] (const input_section &section) { return is_marker (section); });
}

/* Returns why the object's unit cannot be used, if it has one.  */
const char *
inputs::unpack (object_id id)
{
  object_file &object = objects[id];
  const elf_section *stored
      = object.elf.section_named (machine::stored_unit_section);
  if (object.elf.sections.empty ())
    return "its archive has another member of that name";
  if (!stored)
    return nullptr;
  /* The linker could be given only one substitute for both.  */
  if (object.member.empty () && fs::hard_link_count (object.path) > 1)
    for (const object_file &other : objects)
      if (&other != &object && fs::equivalent (other.path, object.path))
        return "it is in the link under two names";
  if (!object.member.empty () && !can_replace_member (id))
    return "its archive has a 64-bit index";
  object.unit = machine::unpack_unit (stored->bytes);
  if (!object.unit)
    return "it comes from another release of peepx, or from a partial link";
  for (const bool is_plain : { true, false })
    {
      std::optional<machine::stored_code> code = machine::unpack_code (
          is_plain ? object.unit->plain : object.unit->own);
      if (!code)
        return "its record is damaged";
      /* That file may be another by now, and code is not compared.  */
      if (machine::has (code->assembly, ".include \""))
        return "its assembly includes a file";
      /* The labels of strings are kept, to find equal ones by.  */
      const std::string text = without_debug_data (code->assembly);
      const std::optional<fs::path> path = assemble (
          id, text, is_plain ? "plain" : "own", { "-g0", "-Wa,-L" });
      std::optional<elf_file> elf
          = path ? read_elf (read_file (*path)) : std::nullopt;
      if (!elf)
        return "its code cannot be assembled here";
      (is_plain ? object.plain : object.own) = { std::move (*elf), *path };
      object.code = std::move (*code);
    }
  object.renames_symbols = machine::has (object.code.assembly, ".symver")
                           || machine::has (object.code.assembly, ".weakref");
  return is_same_object (object.elf, object.own.elf)
             ? nullptr
             : "it has been changed since it was compiled";
}

std::optional<fs::path>
inputs::assemble (object_id id, std::string_view text,
                  const std::string &purpose, const words &options) const
{
  const std::string stem = m_folder / (purpose + std::to_string (id));
  write_file (stem + ".s", text);
  words arguments = { m_driver, "-c", stem + ".s", "-o", stem + ".o" };
  /* An object is data, and must not get to choose a program or a file.  */
  for (const std::string &option : objects[id].unit->assembler_options)
    for (const char *start :
         { "-m", "-g", "-Wa,-m", "-Wa,--no", "-Wa,--defsym=" })
      if (machine::begins_with (option, start)
          && option.find (',', 4) == option.npos)
        arguments.push_back (option);
  arguments.insert (arguments.end (), options.begin (), options.end ());
  const int status = run ({ arguments, {}, "/dev/null", stem + ".errors" });
  fs::remove (stem + ".s");
  return status == 0 ? std::optional (stem + ".o") : std::nullopt;
}

substitution
inputs::plain_objects () const
{
  std::vector<std::optional<fs::path>> paths (objects.size ());
  in_parallel (objects.size (), [&] (size_t id) {
    if (objects[id].unit)
      paths[id] = assemble (id,
                            machine::unpack_code (objects[id].unit->plain)
                                .value ()
                                .assembly,
                            "whole")
                      .value ();
  });
  std::map<object_id, fs::path> made;
  for (object_id id = 0; id < objects.size (); id++)
    if (paths[id])
      made[id] = *paths[id];
  return substitute (made, "whole");
}

std::map<object_id, fs::path>
inputs::plain_choices () const
{
  std::map<object_id, fs::path> paths;
  for (object_id id = 0; id < objects.size (); id++)
    if (objects[id].takes_plain)
      paths[id] = objects[id].plain.object;
  return paths;
}

bool
inputs::can_replace_member (object_id id) const
{
  return !objects[id].member.empty ()
         && m_archives.at (fs::canonical (objects[id].path)).is_rewritable ();
}

std::string_view
inputs::bytes_of_member (object_id id) const
{
  return m_archives.at (fs::canonical (objects[id].path))
      .member (objects[id].member)
      .value ();
}

substitution
inputs::substitute (const std::map<object_id, fs::path> &others,
                    const std::string &purpose) const
{
  substitution changes;
  std::map<fs::path, std::map<std::string, std::string>> members;
  for (const auto &[id, path] : others)
    if (const object_file &object = objects[id]; object.member.empty ())
      changes.files[fs::canonical (object.path)] = path;
    else
      members[fs::canonical (object.path)][object.member] = read_file (path);
  for (const auto &[path, contents] : members)
    {
      const fs::path copy
          = m_folder
            / (purpose + std::to_string (changes.files.size ()) + ".a");
      write_file (copy, m_archives.at (path).with (contents));
      changes.files[path] = copy;
    }
  return changes;
}

} // namespace peepx::link
