#include "link/libraries/division.h"

#include <set>

#include "link/objects/processor.h"

namespace peepx::link
{
namespace
{

/* A compiler signs its work.  What is written by hand may measure one function
   from another, and a table with an entry for each function would have to lose
   some.  */
std::optional<uint32_t>
only_code_section (const elf_file &elf)
{
  if (elf.machine != EM_ARM || !elf.is_little_endian
      || !elf.section_named (".comment"))
    return std::nullopt;
  std::vector<uint32_t> code;
  for (uint32_t index = 0; index < elf.sections.size (); index++)
    if (const elf_section &section = elf.sections[index];
        section.flags & SHF_LINK_ORDER || section.type == SHT_RELA
        || section.type == SHT_SYMTAB_SHNDX || section.name == ".eh_frame")
      return std::nullopt;
    else if (section.is_code () && section.size > 0)
      code.push_back (index);
  return code.size () == 1
                 && elf.sections[code[0]].flags == (SHF_ALLOC | SHF_EXECINSTR)
                 && elf.sections[code[0]].type == SHT_PROGBITS
             ? std::optional (code[0])
             : std::nullopt;
}

/* For each offset at which code or data begins, whether it is code.  */
using code_marks = std::map<uint32_t, bool>;

/* Fails unless the section holds Thumb functions, and nothing between them.  */
bool
find_parts (const elf_file &elf, division &found, code_marks &marks)
{
  const elf_section &section = elf.sections[found.section];
  std::map<uint32_t, uint32_t> ends;
  for (const elf_symbol &symbol : elf.symbols)
    if (symbol.section != found.section || symbol.type == STT_SECTION)
      continue;
    else if (const std::string kind = symbol.name.substr (0, 2);
             symbol.type == STT_NOTYPE && (kind == "$t" || kind == "$d"))
      marks[symbol.value] = kind == "$t";
    else if (takes_short_forms (elf.machine, symbol))
      {
        uint32_t &end = ends[offset_of (elf.machine, symbol)];
        end = std::max<uint32_t> (end, symbol.value - 1 + symbol.size);
      }
    else
      return false;
  for (auto at = ends.begin (); at != ends.end ();)
    {
      const auto [begin, end] = *at++;
      const uint32_t next = at == ends.end () ? section.size : at->first;
      if (end == begin || end > next || next - end >= section.alignment)
        return false;
      found.parts.push_back ({ begin, next });
    }
  return ends.size () > 1 && ends.count (0) && marks.count (0);
}

/* Fails if a function shares more with another than calls.  */
bool
read_part (const elf_section &section, const code_marks &marks,
           const std::set<uint64_t> &relocated, size_t index, division &found)
{
  const stretch part = found.parts[index];
  bool runs_on = true;
  for (auto mark = std::prev (marks.upper_bound (part.begin));
       mark != marks.end () && mark->first < part.end;)
    {
      const auto [begin, is_code] = *mark++;
      if (!is_code)
        continue;
      const stretch run
          = { std::max (begin, part.begin),
              std::min (mark == marks.end () ? part.end : mark->first,
                        part.end) };
      const std::optional<thumb_code> code = read_thumb (section.bytes, run);
      if (!code)
        return false;
      for (const thumb_reference &each : code->references)
        if (relocated.count (each.at) || part.holds (each.target))
          continue;
        else if (each.can_aim && each.target < section.size)
          found.crossings.push_back (each);
        else
          return false;
      /* A call before a pool does not return.  */
      runs_on = code->runs_on && !(code->ends_in_call && run.end < part.end);
    }
  if (runs_on && index + 1 < found.parts.size ())
    found.open_ended.push_back (index);
  return true;
}

/* Whether each reference by the section's own symbol is a plain address.  */
bool
has_readable_addends (const elf_file &elf, uint32_t code)
{
  for (const elf_section &section : elf.sections)
    for (const elf_relocation &relocation : section.relocations)
      if (const elf_symbol &symbol = elf.symbols[relocation.symbol];
          symbol.section == code && symbol.type == STT_SECTION
          && (relocation.type != R_ARM_ABS32
              || relocation.offset + 4 > section.bytes.size ()
              || number_at (section.bytes, relocation.offset, 4)
                     > elf.sections[code].size))
        return false;
  return true;
}

} // namespace

size_t
division::part_at (uint32_t offset) const
{
  return std::partition_point (
             parts.begin (), parts.end () - 1,
             [&] (const stretch &part) { return part.end <= offset; })
         - parts.begin ();
}

std::optional<division>
divide (const elf_file &elf)
{
  const std::optional<uint32_t> code = only_code_section (elf);
  division found = { code.value_or (0), {}, {}, {} };
  code_marks marks;
  if (!code || !find_parts (elf, found, marks)
      || !has_readable_addends (elf, *code))
    return std::nullopt;
  std::set<uint64_t> relocated;
  for (const elf_relocation &relocation : elf.sections[*code].relocations)
    if (relocation.type != R_ARM_NONE)
      relocated.insert (relocation.offset);
  for (size_t index = 0; index < found.parts.size (); index++)
    if (!read_part (elf.sections[*code], marks, relocated, index, found))
      return std::nullopt;
  return found;
}

uint32_t
target_offset (const elf_file &elf, const elf_section &section,
               const elf_relocation &relocation)
{
  const elf_symbol &symbol = elf.symbols[relocation.symbol];
  return symbol.type == STT_SECTION
             ? number_at (section.bytes, relocation.offset, 4)
             : offset_of (elf.machine, symbol);
}

} // namespace peepx::link
