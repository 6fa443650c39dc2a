/* The machine outliner keeps one copy of each run of instructions that a unit
   repeats, and calls it or jumps to it from where the copies were:

     f:  mov  rdi, rbx          f:  call body       body:  mov  rdi, rbx
         mov  esi, 10               ...                    mov  esi, 10
         call put          =>   g:  call body              jmp  put
     g:  mov  rdi, rbx              ...
         mov  esi, 10
         call put

   GCC writes each function out before it compiles the next, so the text is
   held back until the last is done.  Meanwhile each function is recorded
   (record.h): the text of an instruction is its identity, and its RTL tells
   what it does.  The search (search.h) then works on the whole unit, and the
   text is written with the changes (write.h).  */

#include "outline/machine/record.h"
#include "outline/machine/rename.h"
#include "outline/machine/savings.h"
#include "outline/machine/search.h"
#include "outline/machine/stack-usage.h"
#include "outline/machine/write.h"
#include "outline/sharing/eligibility.h"
#include "outline/sharing/held-output.h"
#include "outline/sharing/sections.h"
#include "outline/sharing/stack-usage.h"
#include "outline/sharing/survival.h"
#include "support/pass.h"
#include "support/remarks.h"

#include <debug.h>

namespace peepx::machine
{
namespace
{

constexpr pass_id this_pass = pass_id::outline_machine;

/* GCC's hooks take no argument that could carry this.  */
struct unit_state
{
  program unit;
  line_reader lines;
  std::map<std::tuple<tree, bool, bool, int, std::string>, unsigned>
      domain_numbers;
  std::optional<held_output> assembly;
  /* Set while GCC writes a function that is to be recorded.  */
  std::optional<written_function> current;
  decltype (targetm.asm_out) original_hooks;
  const opt_pass *reporting_pass = nullptr;
};

/* Never destroyed: after an error GCC itself closes the streams.  */
unit_state &state = *new unit_state;

/* Keeps the declarations and target options of recorded functions alive.  */
tree kept_trees;
const ggc_root_tab roots[] = { { &kept_trees, 1, sizeof (tree),
                                 &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node },
                               LAST_GGC_ROOT_TAB };

bool
has_attribute (const char *name)
{
  return lookup_attribute (name, DECL_ATTRIBUTES (current_function_decl))
         || lookup_attribute (
             name, TYPE_ATTRIBUTES (TREE_TYPE (current_function_decl)));
}

/* Why the current function must stay as it is, or null.  */
const char *
objection ()
{
  const cgraph_node *node = cgraph_node::get (current_function_decl);
  if (node->get_section () && !node->implicit_section)
    return "it has a section of its own, and must run from there";
  if (const char *reason = sharing::refusal_to_share (node->decl))
    return reason;
  if (optimize_size < 2 && has_attribute ("hot"))
    return "it is marked hot";
  if (cfun->calls_setjmp || cfun->has_nonlocal_label || crtl->calls_eh_return)
    return "control may enter or leave it by a nonlocal jump";
  if (crtl->profile)
    return "its profile tells callers by their return address";
  if (const char *reason = target_objection ())
    return reason;
  if (!unwind_notes_available ())
    return "it has no unwind tables, and other functions of the unit do";
  if (flag_split_stack)
    return "it runs on a split stack";
  if (!flag_dwarf2_cfi_asm
      || (dwarf2out_do_eh_frame () && !dwarf2out_do_cfi_asm ()))
    return "bodies need the assembler's unwind directives";
  if (flag_live_patching || crtl->patch_area_size)
    return "it may be patched while it runs";
  if (flag_zero_call_used_regs > zero_regs_flags::SKIP)
    return "it clears registers when it returns";
  return nullptr;
}

/* The tests hold these figures against the assembler's.  */
void
dump_lengths (const program &unit)
{
  for (const operation &op : unit.operations)
    if (op.kind == flow::plain)
      fprintf (dump_file, "length %d\n%s", op.code.bytes,
               op.code.text.c_str ());
}

void
finish_assembly ()
{
  const pass_timer timer (this_pass);
  const remark_scope scope (*state.reporting_pass);
  FILE *out = state.assembly->release ();
  state.unit.has_eh_frame |= dwarf2out_do_eh_frame ();
  if (dump_file)
    dump_lengths (state.unit);
  outline_repeats (state.unit);
  const layout places (state.unit);
  write_assembly (out, state.assembly->text (), state.unit, places,
                  state.lines.files);
  state.assembly.reset ();
  const std::vector<int> growth = stack_growth (state.unit);
  for (routine_id id = 0; id < growth.size (); id++)
    if (const auto &origin = state.unit.routines[id].origin)
      sharing::add_stack_usage (origin->decl, growth[id]);
  if (remarks_wanted ())
    report_savings (state.unit, places);
}

void
hold_assembly ()
{
  state.assembly.emplace (asm_out_file);
  /* The assembler would check claims about line views that hold only for the
     instructions that GCC wrote.  */
  debug_internal_reset_location_views = 0;
  state.original_hooks = targetm.asm_out;
  targetm.asm_out.function_prologue = [] (FILE *file) {
    state.original_hooks.function_prologue (file);
    if (state.current)
      state.current->start = state.assembly->size ();
  };
  targetm.asm_out.final_postscan_insn = [] (FILE *file, rtx_insn *insn,
                                            rtx *operands, int count) {
    if (state.original_hooks.final_postscan_insn)
      state.original_hooks.final_postscan_insn (file, insn, operands, count);
    if (state.current)
      state.current->ends[insn] = state.assembly->size ();
  };
  /* This comes before the debug information, which need not be held.  */
  targetm.asm_out.code_end = [] {
    finish_assembly ();
    state.original_hooks.code_end ();
  };
}

unsigned
rename_in_function (function *fn)
{
  if (objection ())
    return 0;
  if (const unsigned exchanges = rename_registers ())
    remark_done (this_pass, fn->decl, UNKNOWN_LOCATION,
                 "renamed registers in " + std::to_string (exchanges)
                     + " places, to match other code");
  return TODO_df_finish;
}

unsigned
current_domain ()
{
  tree options = DECL_FUNCTION_SPECIFIC_TARGET (current_function_decl);
  const auto [entry, is_new] = state.domain_numbers.try_emplace (
      { options ? options : target_option_default_node, flag_exceptions,
        flag_unwind_tables, flag_omit_frame_pointer,
        sharing::section_family (cgraph_node::get (current_function_decl)) },
      state.unit.domains.size ());
  if (is_new)
    state.unit.domains.push_back ({ describe_target () });
  return entry->second;
}

unsigned
prepare_function (function *fn)
{
  if (const char *reason = objection ())
    {
      remark_missed (this_pass, fn->decl, UNKNOWN_LOCATION,
                     std::string ("function left alone: ") + reason);
      return 0;
    }
  if (!state.assembly)
    hold_assembly ();
  const target &machine = *state.unit.domains[current_domain ()].machine;
  state.current.emplace ().tables = read_unwind_notes (state.unit, machine);
  return 0;
}

stack_room
room_below_current_function ()
{
  /* -Wstack-usage has passed the function by now, on its frame as it is.  */
  if (uses_red_zone () || warn_stack_usage < HOST_WIDE_INT_MAX)
    return stack_room::none;
  return sharing::has_stack_allowance (current_function_decl)
             ? stack_room::one_level
             : stack_room::any;
}

unsigned
record_written_function (function *fn)
{
  if (!state.current)
    return 0;
  routine function;
  function.domain = current_domain ();
  state.unit.domains[function.domain].last_function
      = state.unit.routines.size ();
  function.comdat = DECL_ONE_ONLY (fn->decl);
  function.group = DECL_COMDAT_GROUP (fn->decl);
  function.survival_percent = survival_percent (fn->decl);
  function.separable = function.may_lie_apart
      = sharing::has_own_section (cgraph_node::get (fn->decl));
  function.room = room_below_current_function ();
  state.unit.has_eh_frame |= dwarf2out_do_eh_frame ();
  state.current->output = state.assembly->text ();
  if (record_function (state.unit, function, *state.current, state.lines) > 0)
    remark_missed (this_pass, fn->decl, UNKNOWN_LOCATION,
                   "code that the profile marks hot was left alone",
                   "-Oz outlines it too");
  if (remarks_wanted ())
    function.origin->layout_bytes = layout_bytes (state.unit, function);
  state.unit.routines.push_back (std::move (function));
  kept_trees = tree_cons (NULL_TREE, fn->decl, kept_trees);
  state.current.reset ();
  return 0;
}

} // namespace
} // namespace peepx::machine

namespace peepx
{

opt_pass *
make_machine_rename_pass (gcc::context *context)
{
  return make_function_pass (context, machine::this_pass, RTL_PASS,
                             "peepx-machine-rename",
                             machine::rename_in_function);
}

opt_pass *
make_machine_prepare_pass (gcc::context *context)
{
  return make_function_pass (context, machine::this_pass, RTL_PASS,
                             "peepx-machine-prepare",
                             machine::prepare_function);
}

opt_pass *
make_machine_record_pass (gcc::context *context)
{
  using namespace machine;
  register_callback (plugin_name, PLUGIN_REGISTER_GGC_ROOTS, nullptr,
                     const_cast<ggc_root_tab *> (roots));
  opt_pass *pass
      = make_function_pass (context, this_pass, RTL_PASS,
                            "peepx-outline-machine", record_written_function);
  state.reporting_pass = pass;
  return pass;
}

} // namespace peepx
