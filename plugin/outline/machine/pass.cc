/* The machine outliner keeps one copy of each run of instructions that a unit
   repeats, and calls it or jumps to it from where the copies were:

     f:  mov  rdi, rbx          f:  call body       body:  mov  rdi, rbx
         mov  esi, 10               ...                    mov  esi, 10
         call put          =>   g:  call body              jmp  put
     g:  mov  rdi, rbx              ...
         mov  esi, 10
         call put

   It sees what the GIMPLE outliner cannot: prologues, spills, and the moves
   that set up arguments.  But by the time that those exist, GCC writes each
   function out before it compiles the next.  So the text is held back until the
   last is done, and the outliner works on text.  Its stages are folders:

     for each function
       rename/    before debug information is made: exchange registers, so that
                  the function repeats earlier ones
       record/    once GCC has written it: pair each instruction's text, which
                  is its identity, with its RTL, which tells what it does
     for the unit
       arrange/   reorder instructions, so that more of them repeat
       search/    choose bodies
       write/     name and place them, and write the text with the changes
       shorten/   before that is written: give branches and last calls shorter
                  forms, now that distances are known

   Each includes only those above it, and code/ and targets/, which hold their
   data and what they know of processors.  This file ties them to GCC.  */

#include "support/gcc.h"

#include <debug.h>

#include "outline/machine/carrier.h"
#include "outline/machine/gcc-host.h"
#include "outline/machine/record/record.h"
#include "outline/machine/refusal.h"
#include "outline/machine/rename/rename.h"
#include "outline/machine/search/search.h"
#include "outline/machine/shorten/distances.h"
#include "outline/machine/shorten/near-branches.h"
#include "outline/machine/write/savings.h"
#include "outline/machine/write/stack-growth.h"
#include "outline/machine/write/write.h"
#include "outline/sharing/held-output.h"
#include "outline/sharing/range-checks.h"
#include "outline/sharing/sections.h"
#include "outline/sharing/stack-usage.h"
#include "outline/sharing/survival.h"
#include "support/options.h"
#include "support/pass.h"
#include "support/remarks.h"

namespace peepx::machine
{
namespace
{

constexpr pass_id this_pass = pass_id::outline_machine;

const tuning reorder_reach{ "machine-reorder-reach", 8, 0, 16,
                            "how many instructions the machine outliner moves "
                            "another past" };
const tuning max_rounds{ "machine-rounds", 5, 1, 20,
                         "how often the machine outliner searches the code "
                         "that its last search left" };
const tuning max_length{ "machine-max-length", 256, 2, 4096,
                         "the most instructions that one search puts into a "
                         "body" };

/* What functions must agree in to share a body: the instructions that they may
   use, the unwind tables that it needs, whether it makes a frame record, and
   the family of its section.  */
using domain_key = std::tuple<tree, bool, bool, int, std::string>;

/* All that the outliner keeps from one function to the next.  */
struct unit_state
{
  program unit;
  /* The declarations of the recorded functions, by routine_id.  */
  std::vector<tree> functions;
  std::map<domain_key, unsigned> domain_numbers;
  /* Those that are written in two sections.  */
  std::set<routine_id> split_functions;
  /* By the number of the domain.  */
  std::vector<std::shared_ptr<const back_end>> back_ends;
  pair_counts pairs;
  unwind_notes notes;
  line_reader lines;
  /* Of the function that is being compiled.  */
  sharing::block_shares shares;
  /* Set from the first function that is recorded.  */
  std::optional<held_output> assembly;
  /* Set while GCC writes a function that is to be recorded.  */
  std::optional<written_function> current;
  decltype (targetm.asm_out) original_hooks;
  const opt_pass *reporting_pass = nullptr;
};

/* GCC's hooks take no argument that could carry this.  It is never destroyed:
   after an error GCC itself closes the streams.  */
unit_state &state = *new unit_state;

/* Keeps the declarations and target options of recorded functions alive.  */
tree kept_trees;
const ggc_root_tab roots[] = { { &kept_trees, 1, sizeof (tree),
                                 &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node },
                               LAST_GGC_ROOT_TAB };

tree
target_options_of (tree fndecl)
{
  tree options = DECL_FUNCTION_SPECIFIC_TARGET (fndecl);
  return options ? options : target_option_default_node;
}

/* The domain of the current function, which it founds if need be.  */
unsigned
current_domain ()
{
  tree options = target_options_of (current_function_decl);
  const auto [entry, is_new] = state.domain_numbers.try_emplace (
      { options, flag_exceptions, flag_unwind_tables, flag_omit_frame_pointer,
        sharing::placement_class (cgraph_node::get (current_function_decl)) },
      state.unit.domains.size ());
  if (is_new)
    {
      state.back_ends.push_back (make_back_end ());
      state.unit.domains.push_back ({ state.back_ends.back () });
      kept_trees = tree_cons (NULL_TREE, options, kept_trees);
    }
  return entry->second;
}

/* Null on a target that the outliner does not know.  */
const back_end *
current_back_end ()
{
  const unsigned domain = current_domain ();
  return state.back_ends[domain].get ();
}

/* Where the instruction INSN of the function ID came from.  */
location_t
location_of (routine_id id, const instruction &insn)
{
  return state.unit.routines[id].origin->slots[insn.slot].location;
}

search_settings
settings_from_options ()
{
  search_settings settings;
  settings.rounds = max_rounds.get ();
  settings.max_length = max_length.get ();
  settings.reorder_reach = reorder_reach.get ();
  settings.prices = { options ().stress, !sharing::bodies_begin_sections (),
                      sharing::range_check_bytes () };
  settings.may_change = [] (routine_id owner, const instruction &first) {
    return state.unit.routines[owner].origin
               ? claim_change (this_pass, state.functions[owner],
                               location_of (owner, first))
               : claim_change (this_pass, NULL_TREE, UNKNOWN_LOCATION);
  };
  return settings;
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
remark_on_sites (const layout &places)
{
  for (const auto &[function, site, bytes] :
       savings_of_sites (state.unit, places))
    {
      const operation &op = state.unit.operation_of (*site);
      change_details details;
      details.bytes_saved = bytes;
      details.body = places.name_of (*op.body);
      remark_done (
          this_pass, state.functions[function], location_of (function, *site),
          "replaced " + std::to_string (site->original_bytes) + " bytes by a "
              + (op.kind == flow::exit ? "jump to " : "call of ") + details.body
              + ", saving " + std::to_string (bytes) + " bytes",
          details);
    }
}

/* To users this is a part of the pass `constants'.  */
void
shorten_jumps (const layout &places)
{
  const reach_test in_reach
      = reach_in_unit (state.assembly->text (), state.unit, places.clusters);
  for (routine_id id = 0; id < state.functions.size (); id++)
    {
      const auto may_change = [&] {
        return claim_change (pass_id::constants, state.functions[id],
                             UNKNOWN_LOCATION);
      };
      const auto remark = [&] (const char *what, int bytes) {
        if (bytes > 0)
          remark_done (
              pass_id::constants, state.functions[id], UNKNOWN_LOCATION,
              what + (", saving " + std::to_string (bytes)) + " bytes");
      };
      remark ("shortened branches to near labels",
              shorten_near_branches (state.unit, id, may_change));
      remark ("made the last call a jump",
              make_tail_calls (state.unit, id, in_reach, may_change));
    }
}

/* What -fstack-usage adds to each function, for the bodies that the link step
   may give it.  */
int
stack_for_link_step (const routine &function)
{
  const target &machine = state.unit.target_of (function);
  return is_carrying () && function.allowance != stack_allowance::none
             ? stack_shift (machine.general_convention (), machine)
             : 0;
}

/* In a copy of the compiler, leaves the search to the link step.  */
void
hand_over_assembly ()
{
  state.unit.has_eh_frame |= dwarf2out_do_eh_frame ();
  stored_code code = store_functions (state.unit);
  code.has_unwind_directives = dwarf2out_do_cfi_asm ();
  for (routine_id id = 0; id < code.functions.size (); id++)
    {
      stack_allowance &allowance = code.functions[id].allowance;
      if ((flag_stack_usage || flag_callgraph_info)
          && allowance == stack_allowance::any)
        allowance = stack_allowance::one_level;
      code.symbols.emplace_back (
          state.split_functions.count (id)
              ? ""
              : targetm.strip_name_encoding (IDENTIFIER_POINTER (
                  DECL_ASSEMBLER_NAME (state.functions[id]))));
    }
  /* Functions for two processors may need two states of the assembler.  */
  std::map<tree, size_t> numbers;
  for (tree decl : state.functions)
    numbers.try_emplace (target_options_of (decl), numbers.size ());
  for (const auto &[key, number] : state.domain_numbers)
    for (size_t part : { numbers[std::get<0> (key)], size_t (std::get<1> (key)),
                         size_t (std::get<2> (key)), size_t (std::get<3> (key)),
                         size_t (code.has_eh_frame) })
      code.domains[number].options += std::to_string (part) + ' ';
  const std::string_view text = state.assembly->text ();
  fwrite (text.data (), 1, text.size (), state.assembly->release ());
  hand_over (std::move (code), text.size ());
}

/* Runs the stages for the whole unit, and lets GCC's text go.  */
void
finish_assembly ()
{
  const pass_timer timer (this_pass);
  const remark_scope scope (*state.reporting_pass);
  FILE *out = state.assembly->release ();
  state.unit.has_eh_frame |= dwarf2out_do_eh_frame ();
  if (dump_file)
    dump_lengths (state.unit);

  {
    const hidden_wrappers spared (
        state.unit, reach_in_unit (state.assembly->text (), state.unit, {}));
    outline_repeats (state.unit, settings_from_options ());
  }
  gcc_host compiler (state.functions);
  const layout places (state.unit, compiler);
  shorten_jumps (places);
  write_assembly (out, state.assembly->text (), state.unit, 0,
                  state.functions.size (), places, compiler);
  state.assembly.reset ();

  const std::vector<int> growth = stack_growth (state.unit);
  for (routine_id id = 0; id < state.functions.size (); id++)
    sharing::add_stack_usage (
        state.functions[id],
        std::max (
            growth[id]
                - (is_carrying ()
                       ? 0
                       : state.unit.routines[id].origin->dropped_frame_bytes),
            stack_for_link_step (state.unit.routines[id])));
  if (remarks_wanted ())
    remark_on_sites (places);
}

/* Sends GCC's output to memory, and hooks into the writing of it to learn where
   each instruction's text lies.  */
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
    if (part_before_search ())
      hand_over_assembly ();
    else
      finish_assembly ();
    state.original_hooks.code_end ();
  };
}

/* The first of the four passes, which runs while there is a flow graph.  */
unsigned
rename_in_function (function *fn)
{
  const back_end *machine = current_back_end ();
  if (is_plain_copy () || refusal (machine, state.notes))
    return 0;
  if (const unsigned exchanges = rename_registers (*machine, state.pairs))
    remark_done (this_pass, fn->decl, UNKNOWN_LOCATION,
                 "renamed registers in " + std::to_string (exchanges)
                     + " places, to match other code");
  return TODO_df_finish;
}

/* The second, once the blocks are final.  */
unsigned
weigh_blocks (function *)
{
  state.shares = sharing::time_shares ();
  return 0;
}

/* The third, just before GCC writes the function.  */
unsigned
prepare_function (function *fn)
{
  const back_end *machine = current_back_end ();
  if (const char *reason = refusal (machine, state.notes))
    {
      remark_missed (this_pass, fn->decl, UNKNOWN_LOCATION,
                     std::string ("function left alone: ") + reason);
      return 0;
    }
  if (!state.assembly)
    hold_assembly ();
  state.current.emplace ().tables = state.notes.read (state.unit, *machine);
  state.current->shares = std::move (state.shares);
  return 0;
}

stack_allowance
allowance_of (tree fndecl, const back_end &machine)
{
  /* -Wstack-usage has passed the function by now, on its frame as it is.  */
  if (machine.uses_red_zone () || warn_stack_usage < HOST_WIDE_INT_MAX)
    return stack_allowance::none;
  return sharing::has_stack_allowance (fndecl) ? stack_allowance::one_level
                                               : stack_allowance::any;
}

/* The routine for FNDECL, still without its code.  */
routine
describe_function (tree fndecl, const back_end &machine)
{
  routine function;
  function.domain = current_domain ();
  function.comdat = DECL_ONE_ONLY (fndecl);
  if (tree group = DECL_COMDAT_GROUP (fndecl))
    function.group = IDENTIFIER_POINTER (group);
  function.survival_percent = survival_percent (fndecl);
  function.separable = function.may_lie_apart
      = sharing::has_own_section (cgraph_node::get (fndecl));
  function.allowance = allowance_of (fndecl, machine);
  function.may_shorten = pass_enabled (pass_id::constants, fndecl)
                         && optimize_function_for_size_p (cfun);
  function.may_make_tail_calls
      = function.may_shorten && flag_optimize_sibling_calls;
  return function;
}

/* The fourth, just after GCC has written it.  */
unsigned
record_written_function (function *fn)
{
  if (!state.current)
    return 0;
  program &unit = state.unit;
  const back_end &machine = *current_back_end ();
  routine function = describe_function (fn->decl, machine);
  unit.domains[function.domain].last_function = unit.routines.size ();
  unit.has_eh_frame |= dwarf2out_do_eh_frame ();
  state.current->output = state.assembly->text ();
  if (record_function (unit, function, machine, *state.current, state.lines))
    remark_missed (this_pass, fn->decl, UNKNOWN_LOCATION,
                   "code that the profile marks hot was left alone",
                   "-Oz outlines it too");
  if (remarks_wanted ())
    function.origin->layout_bytes = layout_bytes (unit, function);
  if (crtl->has_bb_partition)
    state.split_functions.insert (unit.routines.size ());
  unit.routines.push_back (std::move (function));
  state.functions.push_back (fn->decl);
  kept_trees = tree_cons (NULL_TREE, fn->decl, kept_trees);
  state.current.reset ();
  return 0;
}

} // namespace
} // namespace peepx::machine

namespace peepx
{

/* outline-machine.rules says where these go among GCC's passes.  */

opt_pass *
make_machine_rename_pass (gcc::context *context)
{
  return make_function_pass (context, machine::this_pass, RTL_PASS,
                             "peepx-machine-rename",
                             machine::rename_in_function);
}

opt_pass *
make_machine_weigh_pass (gcc::context *context)
{
  return make_function_pass (context, machine::this_pass, RTL_PASS,
                             "peepx-machine-weigh", machine::weigh_blocks);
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
  register_carrier ();
  register_callback (plugin_name, PLUGIN_REGISTER_GGC_ROOTS, nullptr,
                     const_cast<ggc_root_tab *> (roots));
  opt_pass *pass
      = make_function_pass (context, this_pass, RTL_PASS,
                            "peepx-outline-machine", record_written_function);
  state.reporting_pass = pass;
  return pass;
}

} // namespace peepx
