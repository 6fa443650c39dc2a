#include "link/objects/same-object.h"

#include <set>

#include "outline/machine/code/assembly.h"
#include "outline/machine/store/stored-unit.h"

namespace peepx::link
{
namespace
{

using machine::begins_with;

bool
is_of_machine_body (std::string_view name)
{
  return machine::has (name, "peepx.outlined.");
}

/* Whether SECTION tells of the code, and so changes with it.  */
bool
follows_code (const elf_section &section)
{
  for (const char *start :
       { ".debug", ".zdebug", ".eh_frame", ".ARM.ex", ".gcc_except_table",
         ".sframe", machine::stored_unit_section })
    if (begins_with (section.name, start))
      return true;
  return is_of_machine_body (section.name);
}

/* Where relocations have no addends, the bytes hold offsets into code.  */
std::string
bytes_without_addends (const elf_section &section)
{
  std::string bytes = section.bytes;
  for (const elf_relocation &relocation : section.relocations)
    if (relocation.offset + 4 <= bytes.size ())
      bytes.replace (relocation.offset, 4, 4, '\0');
  return bytes;
}

using section_summary
    = std::tuple<std::string, uint64_t, uint64_t, uint64_t, std::string>;

std::multiset<section_summary>
sections_of (const elf_file &file)
{
  std::multiset<section_summary> found;
  for (const elf_section &section : file.sections)
    {
      if (follows_code (section)
          || !(section.flags & SHF_ALLOC || section.type == SHT_PROGBITS))
        continue;
      /* AArch64's jump tables hold distances, which need no relocation.  */
      const bool is_fixed
          = !section.is_code ()
            && (file.machine != EM_AARCH64 || section.flags & SHF_WRITE);
      found.emplace (
          section.name, section.flags, section.is_code () ? 0 : section.size,
          section.is_code () && section.alignment <= 4 ? 0 : section.alignment,
          is_fixed ? bytes_without_addends (section) : "");
    }
  return found;
}

std::set<std::tuple<std::string, std::string, int, int>>
global_symbols_of (const elf_file &file)
{
  std::set<const elf_symbol *> named;
  for (const elf_section &section : file.sections)
    for (const elf_relocation &relocation : section.relocations)
      named.insert (&file.symbols[relocation.symbol]);
  /* Under -flto, only debug information names a symbol such as x.c.5f3a09e1. */
  const auto is_for_debugging = [&] (const elf_symbol &symbol) {
    return !symbol.is_defined && machine::has (symbol.name, ".")
           && !named.count (&symbol);
  };
  std::set<std::tuple<std::string, std::string, int, int>> found;
  for (const elf_symbol &symbol : file.symbols)
    if (symbol.binding != STB_LOCAL && !is_of_machine_body (symbol.name)
        && !is_for_debugging (symbol)
        && !begins_with (symbol.name, "__aeabi_unwind_cpp_pr"))
      found.emplace (symbol.name, file.sections[symbol.section].name,
                     symbol.binding, symbol.visibility);
  return found;
}

} // namespace

bool
is_same_object (const elf_file &given, const elf_file &remade)
{
  return given.machine == remade.machine
         && sections_of (given) == sections_of (remade)
         && global_symbols_of (given) == global_symbols_of (remade);
}

} // namespace peepx::link
