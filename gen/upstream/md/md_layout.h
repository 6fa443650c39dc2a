// Prints the forms of a machine description, laid out as GCC's own are.

#pragma once

#include "emit/peephole.h"

namespace peepx
{

enum class md_construct
{
  peephole2,
  split,
  insn_and_split
};

// RTX, starting at COLUMN and leaving room for TAIL characters.
std::string laid_out_rtx (const md_node &rtx, std::size_t column,
                          std::size_t tail);

// TEXT as lines that start with ";;".
std::string md_comment (std::string_view text);

// Likewise, but with no line broken and no space changed.
std::string md_comment_as_it_is (const std::string &text);

std::string md_string (std::string_view text);

// "(KEYWORD NAME [ITEMS])", as for an iterator or an attribute.
std::string md_list (const std::string &keyword, const std::string &name,
                     const std::vector<std::string> &items);

// Only a define_insn_and_split has a NAME.
std::string md_pattern_text (md_construct construct, const peephole &parts,
                             const std::string &name);

} // namespace peepx
