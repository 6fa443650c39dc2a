#include "link/data/variables.h"

#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

bool
holds_variables (const elf_section &section)
{
  return (section.flags & (SHF_ALLOC | SHF_WRITE | SHF_TLS | SHF_MERGE))
         == (SHF_ALLOC | SHF_WRITE);
}

} // namespace

std::string
variable_address::text () const
{
  return symbol->name + (addend > 0 ? "+" : "")
         + (addend ? std::to_string (addend) : "");
}

std::optional<variable_address>
read_address (const symbol_table &symbols, object_id id,
              const std::string &literal)
{
  const size_t sign = std::min (literal.find_first_of ("+-"), literal.size ());
  const elf_symbol *symbol = symbols.find (id, literal.substr (0, sign));
  const std::optional<long> addend = sign == literal.size ()
                                         ? 0
                                         : machine::number_in (literal.substr (
                                             sign + (literal[sign] == '+')));
  if (!symbol || !addend
      || (symbol->binding != STB_LOCAL && !symbols.is_universal (*symbol)))
    return std::nullopt;
  return variable_address{ id, symbol, *addend };
}

variable_map::variable_map (const inputs &files, const trial_link &link)
    : m_files (files), m_link (link)
{
  /* A hidden symbol may have become local, and two may then share a name.  */
  for (const elf_symbol &symbol : link.image.symbols)
    if (symbol.type == STT_OBJECT && symbol.binding != STB_LOCAL)
      m_globals.emplace (symbol.name, &symbol);
  for (const input_section &section : link.map.sections)
    if (section.size > 0)
      m_sections[{ link.map.statement_of (section).output_section,
                   section.address }]
          = &section;
}

std::optional<variable_map::place>
variable_map::find (const variable_address &address) const
{
  const object_file &object = m_files.objects[address.object];
  if (address.symbol->binding == STB_LOCAL)
    {
      const elf_section &own = object.elf.sections[address.symbol->section];
      const input_section *section = m_link.map.find (object.name, own.name);
      if (!section || !holds_variables (own))
        return std::nullopt;
      return place (m_link.map.statement_of (*section).text,
                    section->address + address.symbol->value + address.addend);
    }
  const auto global = m_globals.find (address.symbol->name);
  if (global == m_globals.end ())
    return std::nullopt;
  const uint64_t value = global->second->value;
  const elf_section &output = m_link.image.sections[global->second->section];
  const auto next = m_sections.upper_bound ({ output.name, value });
  if (!holds_variables (output) || next == m_sections.begin ())
    return std::nullopt;
  const auto &[key, section] = *std::prev (next);
  if (key.first != output.name || value - section->address >= section->size)
    return std::nullopt;
  return place (m_link.map.statement_of (*section).text,
                value + address.addend);
}

} // namespace peepx::link
