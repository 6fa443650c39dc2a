/* As much of an object, an image or an archive as the step needs, read with
   libelf.  */

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <elf.h>

namespace peepx::link
{

struct elf_relocation
{
  uint64_t offset;
  uint32_t type, symbol;
};

struct elf_section
{
  std::string name;
  uint32_t type = SHT_NULL;
  uint64_t flags = 0, address = 0, size = 0, alignment = 1, entry_size = 0;
  /* These are read only for an object's loaded sections, and for ours.  */
  std::string bytes;
  std::vector<elf_relocation> relocations;

  bool takes_flash () const { return flags & SHF_ALLOC && type != SHT_NOBITS; }
  bool is_code () const { return flags & SHF_EXECINSTR; }
};

struct elf_symbol
{
  /* Empty for the assembler's private labels, but for those of data.  */
  std::string name;
  uint64_t value, size;
  /* Zero if it is undefined, absolute or common.  */
  uint32_t section;
  uint8_t type, binding, visibility;
  bool is_defined;
};

struct elf_file
{
  uint16_t type = ET_NONE, machine = EM_NONE;
  unsigned address_bytes = 0;
  bool is_little_endian = true;
  std::vector<elf_section> sections;
  std::vector<elf_symbol> symbols;

  const elf_section *section_named (std::string_view name) const;
  /* What `size' calls text and data.  */
  uint64_t flash_bytes () const;
};

std::optional<elf_file> read_elf (std::string_view bytes);

class archive
{
public:
  explicit archive (std::string bytes);

  /* Nothing unless just one member has this NAME.  */
  std::optional<std::string_view> member (const std::string &name) const;

  /* Whether `with' can keep its index right.  */
  bool is_rewritable () const { return !has_wide_index; }

  /* The archive with other contents for some members, by their names.  Its
     index lists the same symbols, so a linker takes the same members, in the
     same order.  */
  std::string with (const std::map<std::string, std::string> &contents) const;

private:
  struct entry
  {
    std::string name;
    /* Of its header, and of its contents.  */
    size_t offset, size;
  };

  std::string bytes;
  std::vector<entry> entries;
  std::multimap<std::string, size_t> by_name;
  bool has_wide_index = false;
};

} // namespace peepx::link
