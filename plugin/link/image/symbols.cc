#include "link/image/symbols.h"

#include "link/objects/processor.h"
#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

bool
is_part_of_word (char each)
{
  return isalnum (static_cast<unsigned char> (each)) || each == '_'
         || each == '.' || each == '$' || each & 0x80;
}

} // namespace

symbol_table::symbol_table (const inputs &files, const trial_link &link)
    : m_files (files), m_names (files.objects.size ())
{
  constexpr std::string_view wrapper = "__wrap_";
  const auto note_wrapper = [&] (const elf_symbol &symbol) {
    if (machine::begins_with (symbol.name, wrapper))
      m_wrapped.insert (symbol.name.substr (wrapper.size ()));
  };
  for (object_id id = 0; id < files.objects.size (); id++)
    {
      const object_file &object = files.objects[id];
      for (const elf_symbol &symbol : object.elf.symbols)
        if (!symbol.name.empty () && symbol.type != STT_FILE)
          {
            m_names[id].emplace (symbol.name, &symbol);
            if (symbol.is_defined && symbol.binding == STB_GLOBAL)
              m_strong.insert (symbol.name);
            note_wrapper (symbol);
          }
    }
  for (const elf_symbol &symbol : link.image.symbols)
    {
      m_values.emplace (symbol.name, offset_of (link.image.machine, symbol));
      note_wrapper (symbol);
    }
  for (object_id id = 0; id < files.objects.size (); id++)
    add_definitions (id);
}

/* Weak symbols, scripts and --defsym all have a say in which definition counts.
   The image shows which did.  */
void
symbol_table::add_definitions (object_id id)
{
  const object_file &object = m_files.objects[id];
  /* The loader may give a shared library another's definition.  */
  const bool may_be_interposed
      = object.linked->image.type == ET_DYN
        && !object.linked->image.section_named (".interp");
  /* By the value in the image.  Those that are not aliases cannot all be there.
   */
  std::map<uint64_t, std::vector<definition>> claims;
  for (const elf_symbol &symbol : object.elf.symbols)
    {
      const std::optional<definition> own
          = symbol.name.empty () || symbol.name[0] == '$'
                ? std::nullopt
                : own_definition (id, symbol);
      if (!own || symbol.type == STT_SECTION
          || (symbol.binding == STB_WEAK && m_strong.count (symbol.name)))
        continue;
      /* Relaxation and outlining move all but the first of a section.  */
      const input_section &place = *object.place_of (symbol.section);
      const auto [first, end] = m_values.equal_range (symbol.name);
      for (auto entry = first; entry != end; ++entry)
        if (entry->second - place.address < (own->offset == 0 ? 1 : place.size))
          claims[entry->second].push_back (*own);
    }
  for (const auto &[value, all] : claims)
    if (std::all_of (all.begin (), all.end (),
                     [first = all[0]] (const definition &each) {
                       return each.key () == first.key ();
                     }))
      for (const definition &each : all)
        if (each.symbol->binding != STB_LOCAL
            && !(may_be_interposed && each.symbol->visibility == STV_DEFAULT))
          m_globals.emplace (each.symbol->name, each);
}

const elf_symbol *
symbol_table::find (object_id object, std::string_view name) const
{
  /* On x86 a dollar marks a constant.  */
  if (m_files.objects[object].elf.machine == EM_X86_64
      && machine::begins_with (name, "$"))
    name.remove_prefix (1);
  const auto found = m_names[object].find (name);
  return found == m_names[object].end () ? nullptr : found->second;
}

bool
symbol_table::is_universal (const elf_symbol &symbol) const
{
  return symbol.binding != STB_LOCAL && !m_wrapped.count (symbol.name);
}

std::optional<definition>
symbol_table::own_definition (object_id id, const elf_symbol &symbol) const
{
  const object_file &object = m_files.objects[id];
  if (symbol.section == 0 || symbol.type == STT_GNU_IFUNC
      || !object.place_of (symbol.section))
    return std::nullopt;
  return definition{ id, symbol.section, offset_of (object.elf.machine, symbol),
                     &symbol };
}

std::optional<definition>
symbol_table::resolve (object_id id, const elf_symbol &symbol) const
{
  if (symbol.binding == STB_LOCAL)
    return own_definition (id, symbol);
  const auto found = m_globals.find (symbol.name);
  if (found == m_globals.end () || !is_universal (symbol))
    return std::nullopt;
  return found->second;
}

std::string
symbol_table::identity (object_id id, std::string_view word) const
{
  const object_file &object = m_files.objects[id];
  const elf_symbol *symbol = find (id, word);
  /* A word that the object does not list may be a name that `.symver' or
     `.weakref' has made, or a register or a number.  */
  const bool is_private
      = symbol ? !is_universal (*symbol)
               : machine::has (word, ".L") || object.renames_symbols;
  if (!is_private)
    return std::string (word);
  /* The linker makes one of equal strings in one output section anyway.  */
  if (symbol && machine::begins_with (word, ".LC"))
    if (const elf_section &section = object.elf.sections[symbol->section];
        section.flags & SHF_STRINGS && section.entry_size == 1
        && symbol->value < section.bytes.size ())
      if (const input_section *place = object.place_of (symbol->section))
        {
          const std::string text = &section.bytes[symbol->value];
          return object.linked->map.statement_of (*place).output_section + '"'
                 + std::to_string (section.alignment) + '"'
                 + std::to_string (text.size ()) + '"' + text;
        }
  return std::to_string (id) + ':' + std::string (word);
}

std::vector<std::string_view>
words_in (std::string_view text)
{
  std::vector<std::string_view> found;
  for (auto at = text.begin (); at != text.end ();)
    {
      const auto begin = std::find_if (at, text.end (), is_part_of_word);
      at = std::find_if_not (begin, text.end (), is_part_of_word);
      if (at != begin)
        found.push_back (text.substr (begin - text.begin (), at - begin));
    }
  return found;
}

std::optional<std::string_view>
named_callee (const machine::operation &op)
{
  using machine::flow;
  const std::string_view text = op.code.text;
  if ((op.kind != flow::call && op.kind != flow::exit) || !op.names_symbol
      || op.body || text.find ('\n') + 1 != text.size ())
    return std::nullopt;
  /* A mnemonic and a word, with nothing else that could make it indirect.  */
  std::string_view operand = text.substr (text.find_last_of ("\t ") + 1);
  const std::vector<std::string_view> all = words_in (text);
  operand.remove_suffix (1);
  if (all.size () < 2 || operand.data () != all[1].data ()
      || !machine::is_one_of (operand.substr (all[1].size ()),
                              { "", "@PLT", "@plt", "(PLT)" }))
    return std::nullopt;
  return all[1];
}

} // namespace peepx::link
