#include "link/image/functions.h"

namespace peepx::link
{

std::vector<live_function>
live_functions (const inputs &files, const symbol_table &symbols,
                const std::set<std::string> &data_symbols, request &asked)
{
  std::vector<live_function> found;
  for (object_id id = 0; id < files.objects.size (); id++)
    {
      const object_file &object = files.objects[id];
      if (!object.unit)
        continue;
      /* A function may be copied under the name of an alias.  */
      std::set<definition> copied;
      for (const elf_symbol &symbol : object.elf.symbols)
        if (symbol.binding != STB_LOCAL && data_symbols.count (symbol.name))
          if (const auto place = symbols.own_definition (id, symbol))
            copied.insert (*place);
      for (uint32_t index = 0; index < object.code.symbols.size (); index++)
        {
          const std::string &name = object.code.symbols[index];
          const elf_symbol *symbol = symbols.find (id, name);
          const std::optional<definition> place
              = symbol ? symbols.own_definition (id, *symbol) : std::nullopt;
          if (!place || asked.excludes (name))
            continue;
          if (copied.count (*place))
            asked.remark_missed (name
                                 + " left alone: a file may use its "
                                   "address as that of data, and copy it");
          else
            found.push_back ({ *place, index,
                               &object.linked->map.statement_of (
                                   *object.place_of (place->section)) });
        }
    }
  return found;
}

} // namespace peepx::link
