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

} // namespace peepx::link
