/* What the step knows of processors: how they call, and which forms of a call,
   a jump or a load need their target to be near.  What only Thumb needs is in
   thumb-text.h and ../libraries/.  */

#pragma once

#include "link/system/elf-file.h"
#include "outline/machine/code/target.h"

namespace peepx::link
{

/* Whether a relocation of this TYPE is only ever that of a call or a jump.  */
bool is_call (uint16_t machine, uint32_t type);

/* Whether RELOCATION is that of a call or a jump that the linker itself gives a
   short form, if it can.  */
bool is_relaxed_call (uint16_t machine, const elf_section &,
                      const elf_relocation &relocation);

/* Whether anything is gained by the order of the code.  */
bool has_short_forms (const elf_file &image, bool has_eh_frame);

/* Whether SYMBOL is code that a short form may enter.  */
bool takes_short_forms (uint16_t machine, const elf_symbol &symbol);

/* The offset in its section at which SYMBOL lies.  */
uint64_t offset_of (uint16_t machine, const elf_symbol &symbol);

/* Other ways to write a call or a jump.  Each has the name mark for its target,
   and is empty if there is no such way.  */
struct transfer_forms
{
  static constexpr int near_bytes = 2, near_reach = 2044;
  static constexpr int middle_bytes = 4, middle_reach = 900000;

  std::string near = {};
  /* What the linker would relax it to, given in advance so that the assembler
     knows how far the branches across it go.  */
  std::string middle = {};
  /* A plain jump of the same reach, which several near ones can share.  */
  std::string relay = {};
  /* Of a jump: no bytes, for a target that comes next.  */
  std::string run_on = {};
  /* How much longer the assembler takes the given form to be than it is.  */
  int unrelaxed_bytes = 0;
};

/* For CODE, one line.  LEAVES says that it never returns.  */
transfer_forms forms_of (uint16_t machine, const machine::target &,
                         const machine::snippet &code, bool leaves);

/* The load of a literal, from a word that lies up to REACH bytes ahead in
   another section.  */
struct far_load
{
  std::string text;
  int bytes, reach;
};
std::optional<far_load> far_load_for (uint16_t machine,
                                      const machine::snippet &load);

/* The distances that a relocation can span, from its own place.  */
struct short_reach
{
  int least, most;
};
/* Nothing if this TYPE is for any distance in a zone, or the linker chooses. */
std::optional<short_reach> reach_of (uint16_t machine, uint32_t type);

/* Whether a relocation of this TYPE is that of such a load, which the linker
   gets wrong without a word if it is out of reach; and whether it is in reach.
 */
bool is_unchecked_load (uint16_t machine, uint32_t type);
bool short_load_reaches (uint64_t load, uint64_t word);

} // namespace peepx::link
