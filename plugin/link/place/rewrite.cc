#include "link/place/rewrite.h"

#include <mutex>

#include "link/place/debug-ranges.h"
#include "outline/machine/code/assembly.h"
#include "outline/machine/write/write.h"

namespace peepx::link
{
namespace
{

using namespace machine;

/* A body is written in the object that its first copy came from, after the last
   function of its domain there.  Unless it is a piece, it shares the section of
   that function.  */
class link_host : public host
{
public:
  link_host (const image &whole, const plan &places)
      : whole (whole), places (places)
  {
    for (routine_id id = 0; id < whole.functions.size (); id++)
      homes[{ whole.code.routines[id].source, whole.code.routines[id].domain }]
          = id;
  }

  std::optional<seat> seat_of (routine_id id) const override
  {
    const routine &body = whole.code.routines[id];
    const routine_id home = homes.at ({ body.source, body.domain });
    if (const auto own = places.bodies.find (id); own != places.bodies.end ())
      return seat{ body_name (id), places.pieces[own->second].section, "",
                   home };
    const definition &place = whole.functions[home].place;
    return seat{
      body_name (id),
      whole.files.objects[place.object].elf.sections[place.section].name,
      whole.functions[home].group, home
    };
  }
  bool has_unwind_directives () const override
  {
    return current->has_unwind_directives;
  }
  range_labels add_debug_range (const std::string &) override
  {
    return ranges.add ();
  }

  /* Of the object that is being written.  */
  const stored_code *current = nullptr;
  debug_ranges ranges;

private:
  const image &whole;
  const plan &places;
  std::map<std::pair<uint32_t, unsigned>, routine_id> homes;
};

/* A reference that has gone into another object's body must still make the
   linker load what it did.  */
std::string
undefined_symbols (const elf_file &elf)
{
  std::string text;
  for (const elf_symbol &symbol : elf.symbols)
    if (const std::vector<std::string_view> parts = words_in (symbol.name);
        !symbol.is_defined && symbol.binding == STB_GLOBAL && !parts.empty ()
        && parts[0] == symbol.name)
      text += "\t.globl\t" + symbol.name + '\n';
  return text;
}

std::string
text_of (image &whole, object_id id,
         std::pair<routine_id, routine_id> functions, const layout &bodies,
         link_host &names)
{
  const object_file &object = whole.files.objects[id];
  names.current = &object.code;
  names.ranges = debug_ranges (object);
  whole.code.source_files = object.code.source_files;
  char *buffer = nullptr;
  size_t size = 0;
  FILE *out = open_memstream (&buffer, &size);
  if (!out)
    throw std::bad_alloc ();
  write_assembly (out, object.code.assembly, whole.code, functions.first,
                  functions.second, bodies, names, whole.edits[id]);
  fclose (out);
  const std::unique_ptr<char, decltype (&free)> owner (buffer, free);
  return std::string (buffer, size) + whole.appendices[id]
         + undefined_symbols (object.elf) + names.ranges.text ();
}

/* One of our patterns might take a section that it was not meant for.  */
bool
keeps_output_sections (const inputs &files, const link_map &map)
{
  std::map<std::string_view, const link_map *> earlier;
  for (const object_file &object : files.objects)
    earlier[object.name] = &object.linked->map;
  return std::all_of (
      map.sections.begin (), map.sections.end (),
      [&] (const input_section &section) {
        const auto old = earlier.find (section.file);
        const input_section *was
            = old == earlier.end ()
                  ? nullptr
                  : old->second->find (section.file, section.name);
        return !was
               || old->second->statement_of (*was).output_section
                      == map.statement_of (section).output_section;
      });
}

/* The new references must load no other member, and need no lost function.  */
bool
keeps_members (const inputs &files, const link_map &map)
{
  const std::vector<archive_member> &earlier
      = files.objects.front ().linked->map.members;
  return std::equal (earlier.begin (), earlier.end (), map.members.begin (),
                     map.members.end (),
                     [] (const auto &one, const auto &other) {
                       return one.name == other.name;
                     })
         && std::none_of (
             files.objects.begin (), files.objects.end (),
             [&] (const object_file &object) {
               return object.pruned
                      && std::any_of (
                          object.elf.sections.begin (),
                          object.elf.sections.end (),
                          [&] (const elf_section &section) {
                            return section.is_code ()
                                   && map.by_name.count (
                                          { object.name, section.name })
                                          > 1;
                          });
             });
}

/* GNU ld does not check that a short load of Thumb's reaches its literal.  */
bool
loads_reach (const image &whole, const rewritten &made, const link_map &map)
{
  std::map<std::string, uint64_t> literals;
  std::vector<std::pair<uint64_t, std::string>> loads;
  for (const auto &[id, elf] : made.objects)
    {
      const auto find = [&, id = id] (const elf_section &section) {
        return map.find (whole.files.objects[id].name, section.name);
      };
      for (const elf_symbol &symbol : elf.symbols)
        if (begins_with (symbol.name, "peepx.literal."))
          if (const input_section *place = find (elf.sections[symbol.section]))
            literals[symbol.name] = place->address + symbol.value;
      for (const elf_section &section : elf.sections)
        if (const input_section *place = find (section))
          for (const elf_relocation &relocation : section.relocations)
            if (is_unchecked_load (elf.machine, relocation.type))
              loads.emplace_back (place->address + relocation.offset,
                                  elf.symbols[relocation.symbol].name);
    }
  return std::all_of (loads.begin (), loads.end (), [&] (const auto &load) {
    return !begins_with (load.second, "peepx.literal.")
           || short_load_reaches (load.first, literals[load.second]);
  });
}

} // namespace

rewritten
rewrite (image &whole, const plan &places)
{
  link_host names (whole, places);
  const layout bodies (whole.code, names);
  std::vector<std::pair<routine_id, routine_id>> functions (
      whole.files.objects.size ());
  for (routine_id id = whole.functions.size (); id-- > 0;)
    {
      auto &[first, end] = functions[whole.functions[id].place.object];
      first = id;
      end = std::max (end, id + 1);
    }
  rewritten made;
  std::mutex writing;
  in_parallel (functions.size (), [&] (size_t id) {
    std::unique_lock lock (writing);
    if (const std::optional<fs::path> &pruned = whole.files.objects[id].pruned)
      made.paths[id] = *pruned;
    if (!whole.files.objects[id].unit)
      return;
    const std::string text = text_of (whole, id, functions[id], bodies, names);
    lock.unlock ();
    const std::optional<fs::path> object
        = whole.files.assemble (id, text, "new");
    if (!object)
      throw refusal ("the assembler refuses the new code for "
                     + whole.files.objects[id].name);
    elf_file elf = read_elf (read_file (*object)).value ();
    lock.lock ();
    made.paths[id] = *object;
    made.objects[id] = std::move (elf);
  });
  return made;
}

void
write_order (const image &whole, const plan &places, script_editor scripts,
             substitution &changes, const fs::path &work_folder)
{
  std::set<std::string> members;
  for (const object_file &object : whole.files.objects)
    members.insert (object.member);
  for (unsigned zone = 0; zone < places.orders.size (); zone++)
    {
      std::string patterns;
      for (piece_id id : places.orders[zone])
        {
          const object_file &object
              = whole.files.objects[places.pieces[id].object];
          patterns += section_pattern (object.path, object.member,
                                       members.count (object.path),
                                       places.pieces[id].section);
        }
      if (!patterns.empty ())
        scripts.insert (whole.zones[zone].taken_by, patterns);
    }
  scripts.add_to (changes, work_folder);
}

bool
follows_plan (const image &whole, const plan &places, const rewritten &made,
              const trial_link &link)
{
  if (whole.processor == EM_ARM && !loads_reach (whole, made, link.map))
    return false;
  if (!keeps_output_sections (whole.files, link.map)
      || !keeps_members (whole.files, link.map))
    return false;
  const auto find = [&] (piece_id id) {
    return link.map.find (whole.files.objects[places.pieces[id].object].name,
                          places.pieces[id].section);
  };
  for (unsigned zone = 0; zone < places.orders.size (); zone++)
    {
      const input_section *last = nullptr;
      for (piece_id id : places.orders[zone])
        if (const input_section *place = find (id))
          {
            if (link.map.statement_of (*place).output_section
                    != whole.zones[zone].taken_by.output_section
                || (last && place < last))
              return false;
            last = place;
          }
    }
  return std::all_of (
      places.joints.begin (), places.joints.end (), [&] (auto joint) {
        const input_section *from = find (joint.first),
                            *to = find (joint.second);
        return !from || (to && from->address + from->size == to->address);
      });
}

} // namespace peepx::link
