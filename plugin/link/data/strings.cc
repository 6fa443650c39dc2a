#include "link/data/strings.h"

#include "link/data/constants.h"
#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

using machine::begins_with;

bool
holds_strings (const elf_section &section)
{
  return section.flags == (SHF_ALLOC | SHF_MERGE | SHF_STRINGS)
         && section.entry_size == 1 && section.alignment <= 4;
}

/* The output section of SECTION, if that is used where it is flashed.  */
const output_section *
output_in_place (const trial_link &link, const input_section &section)
{
  const std::string &name = link.map.statement_of (section).output_section;
  const elf_section *loaded = link.image.section_named (name);
  for (const output_section &output : link.map.outputs)
    if (output.name == name && loaded && loaded->takes_flash ()
        && !(loaded->flags & SHF_WRITE)
        && output.load_address.value_or (output.address) == output.address)
      return &output;
  return nullptr;
}

} // namespace

string_finder::string_finder (const image &whole, const trial_link &first,
                              const script_editor &scripts)
    : m_whole (whole), m_first (first), m_scripts (scripts),
      m_labels (whole.files.objects.size ())
{
  if (whole.processor != EM_ARM)
    return;
  for (object_id id = 0; id < whole.files.objects.size (); id++)
    {
      const object_file &object = whole.files.objects[id];
      for (uint32_t index = 0; index < object.elf.sections.size (); index++)
        if (holds_strings (object.elf.sections[index]) && object.keeps (index))
          add_strings (object.elf.sections[index]);
      m_labels[id] = constant_labels (object.code.assembly);
    }
  find_landmarks ();
}

void
string_finder::add_strings (const elf_section &section)
{
  for (size_t at = 0; at < section.bytes.size ();)
    {
      const std::string_view text = section.bytes.c_str () + at;
      if (!text.empty ())
        m_reversed[{ text.rbegin (), text.rend () }]++;
      at += text.size () + 1;
    }
}

/* By these a program can ask whether a pointer leads to constant data.  */
void
string_finder::find_landmarks ()
{
  std::unordered_set<std::string_view> wanted;
  for (const bool is_defined : { false, true })
    for (const object_file &object : m_whole.files.objects)
      for (const elf_symbol &symbol : object.elf.symbols)
        if (symbol.binding == STB_LOCAL || symbol.is_defined != is_defined)
          continue;
        else if (is_defined)
          wanted.erase (symbol.name);
        else
          wanted.insert (symbol.name);
  for (const elf_symbol &symbol : m_first.image.symbols)
    if (symbol.is_defined && wanted.count (symbol.name))
      m_landmarks.insert (symbol.value);
}

/* Whether the linker merges TEXT with another string, or with the end of one.
 */
bool
string_finder::shares_bytes (std::string_view text) const
{
  std::string key (text.rbegin (), text.rend ());
  const auto own = m_reversed.find (key);
  if (own == m_reversed.end () || own->second > 1
      || (std::next (own) != m_reversed.end ()
          && begins_with (std::next (own)->first, key)))
    return true;
  for (key.pop_back (); !key.empty (); key.pop_back ())
    if (m_reversed.count (key))
      return true;
  return false;
}

bool
string_finder::is_same_memory (const input_section &one,
                               const input_section &other) const
{
  /* Scripts without regions put other memories far away.  */
  constexpr uint64_t most_padding = 1 << 16;
  const auto [low, high] = std::minmax (one.address, other.address);
  const auto landmark = m_landmarks.upper_bound (low);
  const auto parts_them
      = [&, low = low, high = high] (const memory_region &region) {
          return (low - region.origin < region.length)
                 != (high - region.origin < region.length);
        };
  /* What overflows a region still belongs to it.  */
  return output_in_place (m_first, one) && output_in_place (m_first, other)
         && high - low <= m_first.image.flash_bytes () + most_padding
         && (landmark == m_landmarks.end () || *landmark > high)
         && std::none_of (m_first.map.regions.begin (),
                          m_first.map.regions.end (),
                          [&] (memory_region region) {
                            region.length += overflow_of (region, m_first);
                            return parts_them (region);
                          });
}

std::optional<movable_string>
string_finder::find (routine_id user, const std::string &literal) const
{
  const object_id id = image::object_of (m_whole.code.routines[user]);
  const object_file &object = m_whole.files.objects[id];
  const auto label = m_labels[id].find (literal);
  const elf_symbol *symbol = m_whole.symbols.find (id, literal);
  if (label == m_labels[id].end () || !symbol)
    return std::nullopt;
  const elf_section &section = object.elf.sections[symbol->section];
  const input_section *place = object.place_of (symbol->section);
  if (!holds_strings (section) || !place
      || !m_scripts.may_order (m_first.map.statement_of (*place))
      || symbol->value >= section.bytes.size ())
    return std::nullopt;
  const std::string_view text = section.bytes.c_str () + symbol->value;
  if (shares_bytes (text)
      || !is_same_memory (*place,
                          *m_whole.zones[m_whole.zone_of (user)].sample))
    return std::nullopt;
  const std::string_view all = object.code.assembly;
  size_t end = all.find ('\n', label->second) + 1;
  while (begins_with (all.substr (end), "\t.ascii\t"))
    end = all.find ('\n', end) + 1;
  const std::string_view lines
      = all.substr (label->second, end - label->second);
  constexpr std::string_view ending = "\\000\"\n";
  if (lines.size () < ending.size ()
      || lines.substr (lines.size () - ending.size ()) != ending)
    return std::nullopt;
  return movable_string{ id, lines, int (text.size ()) + 1 };
}

} // namespace peepx::link
