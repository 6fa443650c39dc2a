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

/* How far the new code may rely on distances.  */
enum class placing
{
  tight,
  loose,
  none
};

/* FIRST is the link of the user's own objects.  Throws if the result is not as
   planned.  */
linked_choice optimize (inputs &, linker &, const trial_link &first,
                        const std::set<std::string> &data_symbols, placing,
                        request &, const fs::path &work_folder);

} // namespace peepx::link
