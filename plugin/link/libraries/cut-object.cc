#include "link/libraries/cut-object.h"

#include <cstring>
#include <memory>

#include <libelf.h>

#include "link/libraries/cut-debug.h"

namespace peepx::link
{
namespace
{

template <typename Result>
Result *
checked (Result *result)
{
  if (!result)
    throw refusal (elf_errmsg (-1));
  return result;
}

/* The entries of a section, which may be changed and made fewer.  */
template <typename Entry>
class table
{
public:
  explicit table (Elf_Scn *section)
      : data (checked (elf_getdata (section, nullptr)))
  {
  }

  Entry *begin () const { return static_cast<Entry *> (data->d_buf); }
  Entry *end () const { return begin () + data->d_size / sizeof (Entry); }
  void end_at (Entry *last)
  {
    data->d_size = (last - begin ()) * sizeof (Entry);
  }
  Entry &at (size_t index) const
  {
    if (index >= size_t (end () - begin ()))
      throw refusal ("it is damaged");
    return begin ()[index];
  }

private:
  Elf_Data *const data;
};

class cutter
{
public:
  cutter (Elf *elf, const division &code, const std::vector<bool> &stay);

  void run ();

private:
  Elf_Scn *section (size_t index) const
  {
    return checked (elf_getscn (elf, index));
  }
  const Elf32_Shdr &header (size_t index) const
  {
    return *checked (elf32_getshdr (section (index)));
  }
  bool stays (uint32_t offset) const { return stay[code.part_at (offset)]; }
  std::map<size_t, editable_section> find_addresses ();
  void move_relocations (Elf_Scn *relocations);
  void move_symbols (Elf_Scn *symbols, size_t unused);
  void close_up ();
  size_t add_unused_section ();

  Elf *const elf;
  const division &code;
  const std::vector<bool> &stay;
  size_t count = 0, names = 0;
  cuts lost;
};

cutter::cutter (Elf *elf, const division &code, const std::vector<bool> &stay)
    : elf (elf), code (code), stay (stay)
{
  elf_getshdrnum (elf, &count);
  elf_getshdrstrndx (elf, &names);
  for (size_t i = 0; i < stay.size (); i++)
    if (!stay[i] && i > 0 && !stay[i - 1])
      lost.removed.back ().end = code.parts[i].end;
    else if (!stay[i])
      lost.removed.push_back (code.parts[i]);
  for (stretch &each : lost.removed)
    if (each.end != code.parts.back ().end)
      each.begin += (each.end - each.begin)
                    % std::max (header (code.section).sh_addralign, 2u);
}

/* Each section by its index, with the words in it that hold offsets into the
   code.  */
std::map<size_t, editable_section>
cutter::find_addresses ()
{
  std::map<size_t, editable_section> all;
  for (size_t index = 1; index < count; index++)
    {
      if (header (index).sh_flags & SHF_COMPRESSED)
        elf_compress (section (index), 0, 0);
      /* All are read, since libelf is to write over the file.  */
      const Elf_Data *data = elf_getdata (section (index), nullptr);
      if (data && data->d_buf)
        all[index]
            = { checked (elf_strptr (elf, names, header (index).sh_name)),
                static_cast<unsigned char *> (data->d_buf),
                data->d_size,
                {} };
    }
  for (size_t index = 1; index < count; index++)
    if (header (index).sh_type == SHT_REL)
      {
        const table<Elf32_Sym> symbols (section (header (index).sh_link));
        for (const Elf32_Rel &each : table<Elf32_Rel> (section (index)))
          if (const Elf32_Sym &symbol = symbols.at (ELF32_R_SYM (each.r_info));
              symbol.st_shndx != code.section)
            continue;
          else if (ELF32_ST_TYPE (symbol.st_info) == STT_SECTION
                   && ELF32_R_TYPE (each.r_info) == R_ARM_ABS32)
            all[header (index).sh_info].addresses.insert (each.r_offset);
          else if (!(header (header (index).sh_info).sh_flags & SHF_ALLOC)
                   && all[header (index).sh_info].name != ".debug_info")
            throw refusal ("its debug information names code in a new way");
      }
  return all;
}

void
cutter::move_relocations (Elf_Scn *relocations)
{
  table<Elf32_Rel> all (relocations);
  all.end_at (
      std::remove_if (all.begin (), all.end (), [&] (const Elf32_Rel &each) {
        return !stays (each.r_offset);
      }));
  for (Elf32_Rel &each : all)
    each.r_offset = lost.moved (each.r_offset);
}

void
cutter::move_symbols (Elf_Scn *symbols, size_t unused)
{
  /* Among the marks of code and data, one holds until the next.  The last mark
     before a function that stays must stay too.  */
  std::multimap<uint32_t, Elf32_Sym *> marks;
  for (Elf32_Sym &symbol : table<Elf32_Sym> (symbols))
    if (symbol.st_shndx != code.section)
      continue;
    else if (ELF32_ST_TYPE (symbol.st_info) == STT_NOTYPE)
      marks.emplace (symbol.st_value, &symbol);
    else if (ELF32_ST_TYPE (symbol.st_info) == STT_SECTION)
      continue;
    else if (stays (symbol.st_value))
      symbol.st_value = lost.moved (symbol.st_value - 1) + 1;
    else
      symbol = { symbol.st_name,        1, 0, symbol.st_info, symbol.st_other,
                 Elf32_Section (unused) };
  for (auto at = marks.begin (); at != marks.end ();)
    {
      const auto [offset, mark] = *at++;
      const uint32_t end
          = at == marks.end () ? code.parts.back ().end : at->first;
      const bool is_needed = lost.length (offset, end - offset) > 0;
      mark->st_value = is_needed ? lost.moved (offset) : 0;
      mark->st_shndx = is_needed ? code.section : unused;
    }
}

void
cutter::close_up ()
{
  table<unsigned char> bytes (section (code.section));
  for (const thumb_reference &call : code.crossings)
    if (stays (call.at))
      aim (&bytes.at (call.at),
           lost.moved (call.target) - lost.moved (call.at));
  for (auto each = lost.removed.rbegin (); each != lost.removed.rend (); ++each)
    bytes.end_at (std::move (bytes.begin () + each->end, bytes.end (),
                             bytes.begin () + each->begin));
}

size_t
cutter::add_unused_section ()
{
  static const unsigned char trap[] = { 0xff, 0xde };
  Elf_Scn *added = checked (elf_newscn (elf));
  Elf32_Shdr &own = *checked (elf32_getshdr (added));
  own = header (code.section);
  *checked (elf_newdata (added)) = { const_cast<unsigned char *> (trap),
                                     ELF_T_BYTE,
                                     EV_CURRENT,
                                     sizeof trap,
                                     0,
                                     1 };
  return elf_ndxscn (added);
}

void
cutter::run ()
{
  std::vector<editable_section> sections;
  for (auto &[index, each] : find_addresses ())
    sections.push_back (std::move (each));
  cut_debug_lengths (elf, sections, lost);
  for (const editable_section &each : sections)
    for (size_t offset : each.addresses)
      {
        cursor word (each, offset);
        word.rewrite (lost.moved (word.fixed (4)));
      }
  close_up ();
  const size_t unused = add_unused_section ();
  for (size_t index = 1; index < count; index++)
    if (header (index).sh_type == SHT_SYMTAB)
      move_symbols (section (index), unused);
    else if (header (index).sh_type == SHT_REL
             && header (index).sh_info == code.section)
      move_relocations (section (index));
  elf_flagelf (elf, ELF_C_SET, ELF_F_DIRTY);
  if (elf_update (elf, ELF_C_WRITE) < 0)
    throw refusal (elf_errmsg (-1));
}

} // namespace

void
cut_object (const fs::path &path, const division &code,
            const std::vector<bool> &stay)
{
  const std::unique_ptr<FILE, int (*) (FILE *)> file (
      fopen (path.c_str (), "r+e"), fclose);
  if (!file)
    throw refusal (strerror (errno));
  const std::unique_ptr<Elf, decltype (&elf_end)> elf (
      checked (elf_begin (fileno (file.get ()), ELF_C_RDWR, nullptr)), elf_end);
  cutter (elf.get (), code, stay).run ();
}

} // namespace peepx::link
