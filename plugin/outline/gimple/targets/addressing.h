/* Which addresses a body and its callers may come to use.

   Outlining turns a callee into a pointer, and constants into a table.  Neither
   may give the linker or the loader work that they did not have: code that
   needed no relocation, no GOT entry and no early binding still needs none.  */

#pragma once

#include "support/gcc.h"

namespace peepx::outline
{

/* What the code model and the options of the current function allow.  A back
   end that says nothing gets neither tables nor callees as parameters.  */
struct addressing
{
  /* Whether code finds a symbol of its own unit without a GOT or a helper, and
     so can find a table, or a callee's address.  */
  bool reaches_local_symbols = false;
  /* Whether data may lie among the instructions, and be read there.  */
  bool may_read_text = false;
  /* Whether a call through a register needs no routine from elsewhere.  */
  bool may_call_indirectly = false;
  /* Whether GCC's own code holds absolute addresses.  If not, a table holds
     distances from its start.  */
  bool is_absolute = false;
  /* The size of an address or a distance in a table; it is signed.  */
  unsigned address_bytes = 0;
  /* Whether the image has neither a dynamic linker nor landing pads, so that a
     symbol of another unit is as good as one of this.  */
  bool is_static_image = false;
  /* Whether it finds even a COMDAT symbol of its own unit in the GOT.  */
  bool has_got_entries_for_comdats = false;
  /* A bit that is set in every valid pointer to a function, or 0.  */
  unsigned code_address_bit = 0;
  /* Whether a far call goes through a veneer that needs a landing pad.  */
  bool veneers_need_landing_pad = false;
  /* The attribute of a function type that lets calls be plain branches, where
     the options make them go through an address; or null.  */
  const char *short_call_attribute = nullptr;
  /* The bit of target_flags by which routines of libgcc save and restore a
     function's registers, if it is set; or 0.  */
  int saves_by_library = 0;
  /* Whether a tool checks where calls stand, as Linux's objtool does.  */
  bool is_kernel_code = false;
};

/* Each back end defines this in its own file in targets/.  */
addressing current_addressing ();

/* Whether the current function may name a table.  */
bool may_have_tables ();

/* Whether the address of OBJECT, a symbol or a string, may stand in a table
   under MODEL.  */
bool has_constant_address (tree object, const addressing &model);

/* Whether calling CALLEE through its address, from the current function, is the
   same to the linker, the loader and the processor as calling it by name.  */
bool may_take_callee_address (tree callee);

} // namespace peepx::outline
