#include "outline/machine/refusal.h"

#include <debug.h>

#include "outline/sharing/eligibility.h"

namespace peepx::machine
{

const char *
refusal (const back_end *machine, unwind_notes &notes)
{
  const cgraph_node *node = cgraph_node::get (current_function_decl);
  if (node->get_section () && !node->implicit_section)
    return "it has a section of its own, and must run from there";
  if (const char *reason = sharing::refusal_to_share (node->decl))
    return reason;
  if (optimize_size < 2
      && lookup_attribute ("hot", DECL_ATTRIBUTES (node->decl)))
    return "it is marked hot";
  /* Our liveness knows nothing of such edges.  */
  if (cfun->calls_setjmp || cfun->has_nonlocal_label || crtl->calls_eh_return)
    return "control may enter or leave it by a nonlocal jump";
  if (crtl->profile)
    return "its profile tells callers by their return address";
  if (!machine)
    return "the machine outliner does not know this target";
  if (const char *reason = machine->refusal ())
    return reason;
  if (!notes.are_available ())
    return "it has no unwind tables, and other functions of the unit do";
  if (flag_split_stack)
    return "it runs on a split stack";
  /* Otherwise GCC writes the tables itself, from notes that know of no
     body.  */
  if (!flag_dwarf2_cfi_asm
      || (dwarf2out_do_eh_frame () && !dwarf2out_do_cfi_asm ()))
    return "bodies need the assembler's unwind directives";
  /* A patch replaces a function, and would miss the part that is in a body.  */
  if (flag_live_patching || crtl->patch_area_size)
    return "it may be patched while it runs";
  /* It would not clear those that a site or a body has used.  */
  if (flag_zero_call_used_regs > zero_regs_flags::SKIP)
    return "it clears registers when it returns";
  return nullptr;
}

} // namespace peepx::machine
