#include "outline/sharing/names.h"

#include <md5.h>

namespace peepx::sharing
{
namespace
{

std::string
digest (std::string_view text)
{
  std::array<unsigned char, 16> sum;
  md5_buffer (text.data (), text.size (), sum.data ());
  std::string digits;
  for (unsigned char byte : sum)
    for (int nibble : { byte >> 4, byte & 15 })
      digits += "0123456789abcdef"[nibble];
  return digits;
}

/* No two units of an image define the same symbols, unless all are local; the
   name of the file parts those.  Its folder would make builds differ, as would
   the name of an LTO partition and the random part of GCC's own symbols.  */
std::string
unit_digest ()
{
  std::set<std::string> names;
  if (!in_lto_p)
    names.insert (lbasename (main_input_filename));
  symtab_node *node;
  FOR_EACH_DEFINED_SYMBOL (node)
  if (!DECL_ARTIFICIAL (node->decl) && DECL_ASSEMBLER_NAME_SET_P (node->decl)
      && (is_a<cgraph_node *> (node) || TREE_PUBLIC (node->decl)))
    names.insert (node->asm_name ());
  std::string text;
  for (const std::string &name : names)
    text += name + '\n';
  constexpr size_t digits = 8;
  return digest (text).substr (0, digits);
}

} // namespace

std::string
name_prefix (std::string_view kind)
{
  const char dot = symbol_table::symbol_suffix_separator ();
  return std::string ("peepx") + dot + std::string (kind) + dot;
}

std::string
content_name (std::string_view kind, std::string_view content)
{
  return name_prefix (kind) + digest (content);
}

local_namer::local_namer (std::string_view kind)
    : m_prefix (name_prefix (kind)),
      m_suffix (symbol_table::symbol_suffix_separator () + unit_digest ())
{
}

std::string
local_namer::next ()
{
  std::string name;
  do
    name = m_prefix + std::to_string (m_number++) + m_suffix;
  while (is_taken (name));
  return name;
}

bool
is_taken (const std::string &name)
{
  return symtab_node::get_for_asmname (get_identifier (name.c_str ()));
}

bool
is_gimple_body (tree fndecl)
{
  return DECL_NAME (fndecl)
         && startswith (IDENTIFIER_POINTER (DECL_NAME (fndecl)),
                        name_prefix (gimple_body_kind).c_str ());
}

} // namespace peepx::sharing
