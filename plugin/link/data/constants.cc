#include "link/data/constants.h"

namespace peepx::link
{
namespace
{

/* The sections of OBJECT that hold one such constant, and nothing else.  */
std::set<uint32_t>
sections_of_constants (const object_file &object)
{
  const std::vector<std::string> &names = object.unit->anonymous_constants;
  std::set<uint32_t> found, others;
  for (const elf_symbol &symbol : object.elf.symbols)
    if (symbol.type == STT_OBJECT || symbol.binding != STB_LOCAL)
      {
        const elf_section &section = object.elf.sections[symbol.section];
        const bool fits
            = symbol.binding == STB_LOCAL && symbol.size == section.size
              && section.flags == SHF_ALLOC && section.relocations.empty ()
              && section.size > 0 && section.size % section.alignment == 0
              && std::binary_search (names.begin (), names.end (), symbol.name);
        (fits ? found : others).insert (symbol.section);
      }
  for (uint32_t index : others)
    found.erase (index);
  return found;
}

/* Whether the linker has dropped a section of OBJECT that names anything.  */
bool
drops_a_user (const object_file &object)
{
  for (uint32_t index = 0; index < object.elf.sections.size (); index++)
    if (!object.elf.sections[index].relocations.empty ()
        && !object.keeps (index))
      return true;
  return false;
}

} // namespace

unsigned
merge_constants (image &whole, const script_editor &scripts)
{
  std::map<std::tuple<std::string, uint64_t, std::string_view>,
           std::vector<std::pair<object_id, uint32_t>>>
      equals;
  for (object_id id = 0; id < whole.files.objects.size (); id++)
    if (const object_file &object = whole.files.objects[id]; object.unit)
      for (uint32_t index : sections_of_constants (object))
        if (const input_section *place = object.place_of (index))
          equals[{ object.linked->map.statement_of (*place).output_section
                       + object.linked->map.statement_of (*place).text,
                   object.elf.sections[index].alignment,
                   object.elf.sections[index].bytes }]
              .emplace_back (id, index);
  unsigned merged = 0;
  for (const auto &[key, all] : equals)
    {
      const object_file &first = whole.files.objects[all[0].first];
      if (all.size () < 2
          || !scripts.may_order (
              first.linked->map.statement_of (*first.place_of (all[0].second))))
        continue;
      unsigned marked = 0;
      for (const auto &[id, index] : all)
        {
          const elf_section &section
              = whole.files.objects[id].elf.sections[index];
          const std::string &text = whole.files.objects[id].code.assembly;
          const std::string opening
              = "\t.section\t" + section.name + ",\"a\"\n";
          const size_t at = text.find (opening);
          if (at == text.npos)
            continue;
          whole.edits[id][at]
              = { opening.size (), "\t.section\t" + section.name
                                       + ",\"aM\",%progbits,"
                                       + std::to_string (section.size) + '\n' };
          marked++;
        }
      merged += marked - (marked > 0);
    }
  return merged;
}

void
separate_constants (image &whole)
{
  for (object_id id = 0; id < whole.files.objects.size (); id++)
    {
      const object_file &object = whole.files.objects[id];
      if (!drops_a_user (object))
        continue;
      /* The user's assembly may have such numbers too.  */
      unsigned number = 1u << 24;
      for (const auto &[name, offset] : constant_labels (object.code.assembly))
        {
          const elf_symbol *symbol = whole.symbols.find (id, name);
          if (!symbol || symbol->value == 0 || !object.keeps (symbol->section))
            continue;
          const elf_section &section = object.elf.sections[symbol->section];
          if ((section.flags & ~SHF_STRINGS) == (SHF_ALLOC | SHF_MERGE))
            whole.edits[id][offset] = {
              0, "\t.section\t" + section.name
                     + (section.flags & SHF_STRINGS ? ",\"aMS\"" : ",\"aM\"")
                     + ",%progbits," + std::to_string (section.entry_size)
                     + ",unique," + std::to_string (number++) + "\n\t.balign\t"
                     + std::to_string (section.alignment) + '\n'
            };
        }
    }
}

std::map<std::string_view, size_t>
constant_labels (std::string_view assembly)
{
  std::map<std::string_view, size_t> labels;
  for (size_t at = 0; (at = assembly.find ("\n.LC", at)) != assembly.npos;)
    {
      at++;
      labels.emplace (assembly.substr (at, assembly.find (':', at) - at), at);
    }
  return labels;
}

} // namespace peepx::link
