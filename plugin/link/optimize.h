/* The stages that make the image smaller, in their order.  */

#pragma once

#include <set>

#include "link/objects/objects.h"

namespace peepx::link
{

struct linked_choice
{
  substitution changes;
  trial_link link;
};

/* FIRST is the link of the user's own objects.  Unless IS_PLACED, the order of
   the sections stays, and nothing relies on distances.  Throws if the result is
   not as planned.  */
linked_choice optimize (inputs &, linker &, const trial_link &first,
                        const std::set<std::string> &data_symbols,
                        bool is_placed, request &, const fs::path &work_folder);

} // namespace peepx::link
