// A rule names its types, and a pattern in match.pd asks for them.  Instances
// that differ only in types become one, whose tests allow just the combinations
// that were proved.

#pragma once

#include "upstream/pd/pd_text.h"
#include "upstream/product.h"

#include <functional>

namespace peepx
{

struct pd_row
{
  const rule *owner;
  const instance *first; // Of those that it stands for.
  pd_text text;          // Its only cells are codes.
  std::vector<std::string> type_tests;
};

using pd_rows = std::vector<pd_row>;

// Throws pd_obstacle.
pd_rows pd_rows_of (const rule &r, const rule_file &file);

using pd_cell_visitor
    = std::function<std::string (pd_cell, const std::string &)>;

// Replaces the cells of TEXT, and returns all of it as one string.
std::string replace_cells (pd_text &text, const pd_cell_visitor &visit);

// Calls VISIT on each piece of TEXT.
template <typename Visit>
void
for_each_piece (pd_text &text, Visit visit)
{
  visit (text.pattern);
  for (auto *list : { &text.declarations, &text.statements, &text.conditions })
    std::for_each (list->begin (), list->end (), visit);
  visit (text.result);
}

} // namespace peepx
