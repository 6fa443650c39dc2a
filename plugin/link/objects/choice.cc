#include "link/objects/choice.h"

#include "link/objects/processor.h"
#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

uint64_t
surviving_bytes (const std::string &file, const elf_file &elf,
                 const link_map &map)
{
  uint64_t bytes = 0;
  for (const elf_section &section : elf.sections)
    if (section.takes_flash () && map.by_name.count ({ file, section.name }))
      bytes += section.size;
  return bytes;
}

/* With other definitions, the linker might take other copies of inline
   functions than it did on trial.  */
std::set<std::string>
definitions_of (const elf_file &elf)
{
  std::set<std::string> names;
  for (const elf_symbol &symbol : elf.symbols)
    if (symbol.is_defined && symbol.binding != STB_LOCAL)
      names.insert (symbol.name);
  return names;
}

bool
is_plain_smaller (const object_file &object, const trial_link &plain)
{
  return !object.unit->reports_stack
         && surviving_bytes (object.name, object.plain.elf, plain.map)
                < surviving_bytes (object.name, object.own.elf,
                                   object.linked->map)
         && definitions_of (object.plain.elf)
                == definitions_of (object.own.elf);
}

} // namespace

/* Of an object without its unit we see only relocations.  An archive without
   units is a library, which knows nothing of the user's RAM.  */
std::set<std::string>
symbols_used_as_data (const inputs &files)
{
  std::set<std::string> names;
  for (const object_file &object : files.objects)
    if (object.unit)
      names.insert (object.unit->data_symbols.begin (),
                    object.unit->data_symbols.end ());
    else if (object.member.empty ())
      for (const elf_section &section : object.elf.sections)
        for (const elf_relocation &relocation : section.relocations)
          if (const elf_symbol &symbol = object.elf.symbols[relocation.symbol];
              !symbol.is_defined
              && !is_call (object.elf.machine, relocation.type))
            names.insert (symbol.name);
  names.erase ("main");
  return names;
}

bool
misplaces_a_body (const object_file &object, const elf_file &elf,
                  const std::set<std::string> &data_symbols)
{
  std::set<uint32_t> copied;
  for (const elf_symbol &symbol : elf.symbols)
    if (symbol.type == STT_FUNC && symbol.binding != STB_LOCAL
        && data_symbols.count (symbol.name)
        && symbol.size + 4 > elf.sections[symbol.section].size)
      copied.insert (symbol.section);
  const link_map &map = object.linked->map;
  for (uint32_t index = 0; index < elf.sections.size (); index++)
    for (const elf_relocation &relocation : elf.sections[index].relocations)
      {
        const elf_symbol &symbol = elf.symbols[relocation.symbol];
        const std::string &target = elf.sections[symbol.section].name;
        if (!elf.sections[index].is_code () || symbol.section == index
            || !elf.sections[symbol.section].is_code ()
            || !machine::has (symbol.type == STT_SECTION ? target : symbol.name,
                              "peepx."))
          continue;
        const input_section *from
            = map.find (object.name, elf.sections[index].name),
            *to = map.find (object.name, target);
        if (from && to
            && (copied.count (index) || from->statement != to->statement))
          return true;
      }
  return false;
}

void
choose_compilations (inputs &files, const trial_link &plain,
                     const std::set<std::string> &data_symbols, request &asked)
{
  for (object_file &object : files.objects)
    {
      if (!object.unit)
        continue;
      const bool is_misplaced
          = misplaces_a_body (object, object.own.elf, data_symbols);
      object.takes_plain
          = is_misplaced || (!asked.stress && is_plain_smaller (object, plain));
      object.elf
          = std::move ((object.takes_plain ? object.plain : object.own).elf);
      if (object.takes_plain)
        {
          asked.remark_done (
              object.name + ": went back to GCC's own code, since "
              + (is_misplaced
                     ? "a function would lie apart from a body that it calls"
                     : "what is kept of that is smaller"));
          object.code = machine::unpack_code (object.unit->plain).value ();
          object.linked = &plain;
        }
      object.own.elf = object.plain.elf = {};
      object.unit->own = {};
    }
}

} // namespace peepx::link
