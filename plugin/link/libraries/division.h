/* Divides the code of an object that was compiled without -ffunction-sections
   into its functions, if that can be shown to be sound.  */

#pragma once

#include "link/libraries/thumb-code.h"
#include "link/system/elf-file.h"

namespace peepx::link
{

struct division
{
  /* The object's only section of code.  */
  uint32_t section;
  /* The functions, each with the padding after it.  They fill the section.  */
  std::vector<stretch> parts;
  /* The calls and jumps from one to another that have no relocation.  */
  std::vector<thumb_reference> crossings;
  /* Those that may run on into the next.  */
  std::vector<size_t> open_ended;

  /* The section's end counts to the last.  */
  size_t part_at (uint32_t offset) const;
};

std::optional<division> divide (const elf_file &);

/* The offset in its symbol's section that a relocation of SECTION leads to, in
   an object that has a division.  */
uint32_t target_offset (const elf_file &, const elf_section &section,
                        const elf_relocation &);

} // namespace peepx::link
