/* What a name in the text of one object stands for in the image.  */

#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "link/objects/objects.h"

namespace peepx::link
{

/* A place in a section that is in the image.  */
struct definition
{
  object_id object;
  uint32_t section;
  uint64_t offset;
  const elf_symbol *symbol;

  auto key () const { return std::tie (object, section, offset); }
  bool operator<(const definition &other) const
  {
    return key () < other.key ();
  }
};

class symbol_table
{
public:
  /* LINK is that of all the objects, as they now are.  */
  symbol_table (const inputs &, const trial_link &link);

  /* OBJECT's own entry for NAME, or null.  */
  const elf_symbol *find (object_id object, std::string_view name) const;

  /* Whether SYMBOL of OBJECT means what its name does in any other object.  */
  bool is_universal (const elf_symbol &symbol) const;

  /* Where OBJECT itself defines SYMBOL, if that is in the image.  */
  std::optional<definition> own_definition (object_id object,
                                            const elf_symbol &symbol) const;

  /* Where a reference to it is sure to lead, if that is known.  */
  std::optional<definition> resolve (object_id object,
                                     const elf_symbol &symbol) const;

  /* Equal for words of assembly that have one value, in whichever objects.  */
  std::string identity (object_id object, std::string_view word) const;

private:
  void add_definitions (object_id object);

  const inputs &m_files;
  std::vector<std::unordered_map<std::string_view, const elf_symbol *>> m_names;
  std::unordered_map<std::string_view, definition> m_globals;
  /* --wrap makes these mean one thing where they are defined, and another
     elsewhere.  */
  std::unordered_set<std::string> m_wrapped;
  /* Those that have a definition which is not weak.  */
  std::unordered_set<std::string_view> m_strong;
  /* The values of the image's symbols.  */
  std::unordered_multimap<std::string_view, uint64_t> m_values;
};

/* The words of TEXT that could be symbols, as views into it.  */
std::vector<std::string_view> words_in (std::string_view text);

/* The symbol that OP calls or jumps to, as a view into its text.  */
std::optional<std::string_view> named_callee (const machine::operation &op);

} // namespace peepx::link
