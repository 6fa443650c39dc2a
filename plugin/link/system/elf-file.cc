#include "link/system/elf-file.h"

#include <memory>

#include <ar.h>
#include <arpa/inet.h>
#include <gelf.h>

#include "outline/machine/code/assembly.h"
#include "outline/machine/store/stored-unit.h"

namespace peepx::link
{
namespace
{

using elf_handle = std::unique_ptr<Elf, decltype (&elf_end)>;

/* libelf may convert BYTES in place.  */
elf_handle
open_elf (std::string &bytes)
{
  [[maybe_unused]] static const unsigned version = elf_version (EV_CURRENT);
  return { elf_memory (bytes.data (), bytes.size ()), elf_end };
}

std::string
string_at (Elf *elf, size_t table, size_t offset)
{
  const char *text = elf_strptr (elf, table, offset);
  return text ? text : "";
}

void
read_symbols (Elf *elf, Elf_Scn *section, size_t names, elf_file &file)
{
  Elf_Data *wide_indices = nullptr;
  for (Elf_Scn *other = nullptr; (other = elf_nextscn (elf, other));)
    if (GElf_Shdr header;
        gelf_getshdr (other, &header) && header.sh_type == SHT_SYMTAB_SHNDX)
      wide_indices = elf_getdata (other, nullptr);
  Elf_Data *data = elf_getdata (section, nullptr);
  GElf_Sym symbol;
  Elf32_Word wide = 0;
  for (int i = 0; gelf_getsymshndx (data, wide_indices, i, &symbol, &wide); i++)
    {
      std::string name = string_at (elf, names, symbol.st_name);
      if (machine::begins_with (name, ".L")
          && !machine::begins_with (name, ".LC")
          && !machine::begins_with (name, ".LANCHOR"))
        name = {};
      const uint32_t index = symbol.st_shndx == SHN_XINDEX     ? wide
                             : symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx
                                                               : 0;
      file.symbols.push_back ({ std::move (name), symbol.st_value,
                                symbol.st_size,
                                index < file.sections.size () ? index : 0,
                                uint8_t (GELF_ST_TYPE (symbol.st_info)),
                                uint8_t (GELF_ST_BIND (symbol.st_info)),
                                uint8_t (GELF_ST_VISIBILITY (symbol.st_other)),
                                symbol.st_shndx != SHN_UNDEF });
    }
}

void
read_relocations (Elf_Scn *section, bool has_addends, elf_section &target)
{
  Elf_Data *data = elf_getdata (section, nullptr);
  const auto add = [&] (const auto &entry) {
    target.relocations.push_back ({ entry.r_offset,
                                    uint32_t (GELF_R_TYPE (entry.r_info)),
                                    uint32_t (GELF_R_SYM (entry.r_info)) });
  };
  int i = 0;
  for (GElf_Rela entry; has_addends && gelf_getrela (data, i, &entry); i++)
    add (entry);
  for (GElf_Rel entry; !has_addends && gelf_getrel (data, i, &entry); i++)
    add (entry);
}

} // namespace

const elf_section *
elf_file::section_named (std::string_view name) const
{
  for (const elf_section &section : sections)
    if (section.name == name)
      return &section;
  return nullptr;
}

uint64_t
elf_file::flash_bytes () const
{
  uint64_t bytes = 0;
  for (const elf_section &section : sections)
    bytes += section.takes_flash () ? section.size : 0;
  return bytes;
}

std::optional<elf_file>
read_elf (std::string_view bytes)
{
  std::string copy (bytes);
  const elf_handle handle = open_elf (copy);
  Elf *const elf = handle.get ();
  GElf_Ehdr top;
  size_t names, count;
  if (!gelf_getehdr (elf, &top) || elf_getshdrstrndx (elf, &names) != 0
      || elf_getshdrnum (elf, &count) != 0)
    return std::nullopt;
  elf_file file = { top.e_type,
                    top.e_machine,
                    gelf_getclass (elf) == ELFCLASS64 ? 8u : 4u,
                    top.e_ident[EI_DATA] == ELFDATA2LSB,
                    std::vector<elf_section> (count),
                    {} };
  std::vector<GElf_Shdr> headers (count);
  for (size_t i = 1; i < count; i++)
    {
      GElf_Shdr &header = headers[i];
      if (!gelf_getshdr (elf_getscn (elf, i), &header))
        return std::nullopt;
      elf_section &section = file.sections[i]
          = { string_at (elf, names, header.sh_name),
              header.sh_type,
              header.sh_flags,
              header.sh_addr,
              header.sh_size,
              std::max<uint64_t> (header.sh_addralign, 1),
              header.sh_entsize,
              {},
              {} };
      if (file.type == ET_REL
          && (section.takes_flash ()
              || section.name == machine::stored_unit_section))
        if (const Elf_Data *data = elf_rawdata (elf_getscn (elf, i), nullptr);
            data && data->d_buf)
          section.bytes.assign (static_cast<char *> (data->d_buf),
                                data->d_size);
    }
  for (size_t i = 1; i < count; i++)
    if (const GElf_Shdr &header = headers[i]; header.sh_type == SHT_SYMTAB)
      read_symbols (elf, elf_getscn (elf, i), header.sh_link, file);
    else if ((header.sh_type == SHT_REL || header.sh_type == SHT_RELA)
             && file.type == ET_REL && header.sh_info < count
             && file.sections[header.sh_info].takes_flash ())
      read_relocations (elf_getscn (elf, i), header.sh_type == SHT_RELA,
                        file.sections[header.sh_info]);
  for (const elf_section &section : file.sections)
    for (const elf_relocation &relocation : section.relocations)
      if (relocation.symbol >= file.symbols.size ())
        return std::nullopt;
  return file;
}

archive::archive (std::string contents) : bytes (std::move (contents))
{
  const elf_handle whole = open_elf (bytes);
  if (elf_kind (whole.get ()) != ELF_K_AR)
    return;
  for (Elf_Cmd next = ELF_C_READ_MMAP; next != ELF_C_NULL;)
    {
      const elf_handle part (elf_begin (-1, next, whole.get ()), elf_end);
      const Elf_Arhdr *header = elf_getarhdr (part.get ());
      if (!header)
        break;
      by_name.emplace (header->ar_name, entries.size ());
      entries.push_back ({ header->ar_name, size_t (elf_getaroff (part.get ())),
                           size_t (header->ar_size) });
      next = elf_next (part.get ());
    }
  has_wide_index = by_name.count ("/SYM64/");
}

std::optional<std::string_view>
archive::member (const std::string &name) const
{
  if (by_name.count (name) != 1)
    return std::nullopt;
  const entry &found = entries[by_name.find (name)->second];
  return std::string_view (bytes).substr (found.offset + sizeof (ar_hdr),
                                          found.size);
}

std::string
archive::with (const std::map<std::string, std::string> &contents) const
{
  std::string out = ARMAG;
  std::map<uint32_t, uint32_t> new_offsets;
  for (const auto &[name, offset, size] : entries)
    {
      const auto other = contents.find (name);
      const std::string_view member = other == contents.end ()
                                          ? std::string_view (bytes).substr (
                                              offset + sizeof (ar_hdr), size)
                                          : other->second;
      std::string header = bytes.substr (offset, sizeof (ar_hdr)),
                  digits = std::to_string (member.size ());
      digits.resize (sizeof (ar_hdr::ar_size), ' ');
      header.replace (offsetof (ar_hdr, ar_size), digits.size (), digits);
      new_offsets[offset] = out.size ();
      ((out += header) += member).append (member.size () % 2, '\n');
    }
  if (entries.empty () || entries.front ().name != "/")
    return out;
  /* The index has a count, and then the member's offset for each symbol.  */
  auto *index = reinterpret_cast<uint32_t *> (&out[SARMAG + sizeof (ar_hdr)]);
  for (uint32_t i = 1; i <= ntohl (index[0]); i++)
    index[i] = htonl (new_offsets.at (ntohl (index[i])));
  return out;
}

} // namespace peepx::link
