/* Where the variables that literals name lie in a link.  The step moves no
   variable, so their distances are the same in the next.  */

#pragma once

#include "link/image/symbols.h"

namespace peepx::link
{

/* The address that a literal such as "x+4" gives.  */
struct variable_address
{
  object_id object;
  const elf_symbol *symbol;
  int64_t addend;

  /* As its own object would write it.  */
  std::string text () const;
};

/* Nothing unless LITERAL, of the object ID, is a symbol and an addend.  */
std::optional<variable_address>
read_address (const symbol_table &, object_id id, const std::string &literal);

class variable_map
{
public:
  variable_map (const inputs &, const trial_link &);

  /* The text of a statement of the script, and an address.  */
  using place = std::pair<std::string_view, int64_t>;

  /* Nothing unless it is that of writable data from some object.  */
  std::optional<place> find (const variable_address &) const;

private:
  const inputs &m_files;
  const trial_link &m_link;
  std::unordered_map<std::string_view, const elf_symbol *> m_globals;
  /* By output section and address.  */
  std::map<std::pair<std::string_view, uint64_t>, const input_section *>
      m_sections;
};

} // namespace peepx::link
