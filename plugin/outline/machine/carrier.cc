#include "outline/machine/carrier.h"

#include <file-prefix-map.h>

#include "outline/machine/code/assembly.h"
#include "outline/sharing/held-output.h"
#include "outline/sharing/range-checks.h"
#include "support/compiler-copy.h"
#include "support/options.h"
#include "support/pass.h"
#include "support/remarks.h"
#include "support/self-contained.h"

namespace peepx::machine
{
namespace
{

const tuning link_step{ "link", 0, 0, 1,
                        "have objects carry what the link step needs; "
                        "peepx.specs sets this" };

/* A forked copy, as the real compilation sees it.  */
struct running_copy
{
  pid_t process = -1;
  int pipe = -1;
};

/* GCC's hooks take no argument that could carry this.  It is never destroyed:
   after an error GCC itself closes the stream.  */
struct carrier_state
{
  decltype (targetm.asm_out) hooks;
  /* All of the assembly.  Set if the unit is to be carried.  */
  std::optional<held_output> assembly;
  running_copy plain, unsearched;
  std::vector<std::string> anonymous_constants;

  /* In a copy: its pipe, and what it will send.  */
  std::optional<int> result;
  bool is_plain = false;
  stored_code code;
  size_t recorded_bytes = 0, code_end = 0;
};
carrier_state &carrier = *new carrier_state;

/* The options that -Wa has given, but for those that name files, as listings
   do: these must not be written again, and would tie the object to its folder.
   Nothing if there is one whose effect we do not know.  */
std::optional<std::vector<std::string>>
options_passed_to_assembler ()
{
  const char *given = getenv ("COLLECT_AS_OPTIONS");
  const std::unique_ptr<char *, decltype (&freeargv)> all (
      buildargv (given ? given : ""), freeargv);
  std::vector<std::string> kept;
  for (char **word = all.get (); *word && **word; word++)
    {
      const auto is = [&] (std::initializer_list<const char *> starts) {
        return std::any_of (starts.begin (), starts.end (), [&] (auto start) {
          return begins_with (*word, start);
        });
      };
      const bool takes_next = is_one_of (*word, { "--defsym", "--MD", "-I",
                                                  "--debug-prefix-map" })
                              && word[1];
      if (is ({ "-m", "--no", "--defsym" }))
        kept.push_back (std::string ("-Wa,") + *word
                        + (takes_next ? std::string ("=") + word[1] : ""));
      else if (!is ({ "-a", "-I", "-W", "-g", "--g", "--MD", "--warn",
                      "--fatal-warnings", "--debug-prefix-map",
                      "--compress-debug", "--listing" }))
        return std::nullopt;
      word += takes_next;
    }
  return kept;
}

const char *
refusal_to_carry ()
{
  if (dwarf_split_debug_info)
    return "its debug information is in a file of its own";
  /* A copy would delete the notes that it cannot write.  */
  if (flag_test_coverage)
    return "it measures coverage";
  if (!options_passed_to_assembler ())
    return "the assembler has an option that peepx does not know";
  if (options ().limit)
    return "the option limit counts only the changes of a compilation";
  return nullptr;
}

bool
wants_carrying ()
{
  return link_step.get () && optimize_size && !flag_generate_lto
         && !contains (options ().disabled, pass_id::outline_machine);
}

/* Returns true in the copy, which goes on with the assembly so far.  */
bool
start_copy (running_copy &copy)
{
  int ends[2];
  if (pipe2 (ends, O_CLOEXEC) != 0)
    fatal_error (UNKNOWN_LOCATION, "peepx: cannot make a pipe: %m");
  FILE *const held = asm_out_file;
  copy = { fork_compiler (), ends[0] };
  if (copy.process < 0)
    fatal_error (UNKNOWN_LOCATION, "peepx: cannot fork: %m");
  close (ends[copy.process != 0]);
  if (copy.process != 0)
    return false;
  asm_out_file = held;
  carrier.result = ends[1];
  /* To quote a line would move the real compilation's place in the source.  */
  inhibit_warnings = true;
  sharing::drop_range_checks ();
  return true;
}

/* Empty if the copy has failed.  */
std::string
result_of (const running_copy &copy)
{
  return output_of_child (copy.process, copy.pipe).value_or ("");
}

std::string
packed_code ()
{
  set_assembly (carrier.code, std::string (carrier.assembly->text ()),
                carrier.code_end - carrier.recorded_bytes);
  return pack (carrier.code);
}

[[noreturn]] void
end_copy ()
{
  const std::string bytes = packed_code ();
  FILE *out = fdopen (*carrier.result, "w");
  _exit (seen_error ()
         || fwrite (bytes.data (), 1, bytes.size (), out) != bytes.size ()
         || fclose (out) != 0);
}

/* Those that say what the text means.  */
std::vector<std::string>
assembler_options ()
{
  std::vector<std::string> words = *options_passed_to_assembler ();
  for (unsigned i = 1; i < save_decoded_options_count; i++)
    if (const char *word = save_decoded_options[i].canonical_option[0];
        begins_with (word, "-m") || begins_with (word, "-gz"))
      words.emplace_back (word);
  if (debug_info_level > DINFO_LEVEL_NONE && dwarf_debuginfo_p ())
    words.push_back ("-gdwarf-" + std::to_string (dwarf_version));

  return words;
}

void
list_data_symbols (stored_unit &unit)
{
  symtab_node *node;
  FOR_EACH_SYMBOL (node)
  {
    if (!DECL_ASSEMBLER_NAME_SET_P (node->decl))
      continue;
    const bool is_function = is_a<cgraph_node *> (node);
    if (is_function ? may_be_copied (node->decl) : DECL_EXTERNAL (node->decl))
      unit.data_symbols.emplace_back (
          targetm.strip_name_encoding (node->asm_name ()));
    unit.keeps_order
        |= is_function && node->definition
           && (!opt_for_fn (node->decl, flag_toplevel_reorder)
               || lookup_attribute ("no_reorder", DECL_ATTRIBUTES (node->decl)))
           && opt_for_fn (node->decl, optimize);
  }
}

/* A tool may fill in such a part after the link.  */
bool
has_volatile_part (const_tree type)
{
  if (RECORD_OR_UNION_TYPE_P (type))
    for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
      if (TREE_CODE (field) == FIELD_DECL
          && (TREE_THIS_VOLATILE (field)
              || has_volatile_part (TREE_TYPE (field))))
        return true;
  return TYPE_VOLATILE (type)
         || (TREE_CODE (type) == ARRAY_TYPE
             && has_volatile_part (TREE_TYPE (type)));
}

bool
is_only_loaded (symtab_node *node)
{
  ipa_ref *use;
  for (unsigned i = 0; node->iterate_referring (i, use); i++)
    if (use->use != IPA_REF_LOAD)
      return false;
  return true;
}

/* Later passes take addresses only to step through an array.  They also make
   tables of their own for switches, which IS_LATE asks for.  */
void
note_anonymous_constants (bool is_late)
{
  varpool_node *node;
  FOR_EACH_DEFINED_VARIABLE (node)
  {
    const tree decl = node->decl;
    if (TREE_READONLY (decl) && !TREE_THIS_VOLATILE (decl)
        && !has_volatile_part (TREE_TYPE (decl)) && !TREE_PUBLIC (decl)
        && !DECL_PRESERVE_P (decl)
        && !lookup_attribute ("section", DECL_ATTRIBUTES (decl))
        && (is_late ? begins_with (node->name (), "CSWTCH.")
                    : is_only_loaded (node)))
      carrier.anonymous_constants.emplace_back (
          targetm.strip_name_encoding (node->asm_name ()));
  }
}

stored_unit
describe_unit ()
{
  stored_unit unit;
  unit.plain = result_of (carrier.plain);
  unit.own = carrier.unsearched.process < 0 ? packed_code ()
                                            : result_of (carrier.unsearched);
  unit.assembler_options = assembler_options ();
  if (debug_info_level > DINFO_LEVEL_NONE)
    {
      unit.source = in_lto_p ? "<artificial>"
                             : remap_debug_filename (main_input_filename);
      unit.folder = remap_debug_filename (get_src_pwd ());
    }
  list_data_symbols (unit);
  note_anonymous_constants (true);
  unit.anonymous_constants = carrier.anonymous_constants;
  std::sort (unit.anonymous_constants.begin (),
             unit.anonymous_constants.end ());
  unit.reports_stack = flag_stack_usage || flag_callgraph_info
                       || warn_stack_usage < HOST_WIDE_INT_MAX;
  if (options ().report_folder)
    {
      unit.report_folder = *options ().report_folder;
      unit.report_name = report_file_name (current_report ());
      unit.report_text = report_text (current_report ());
    }
  return unit;
}

/* The flag "e" keeps the section out of every image.  */
void
write_section (FILE *out, std::string_view bytes)
{
  constexpr size_t line_bytes = 256;
  fprintf (out, "\t.section\t%s,\"e\",%%progbits\n", stored_unit_section);
  for (size_t start = 0; start < bytes.size (); start += line_bytes)
    {
      std::string line = "\t.ascii\t\"";
      for (unsigned char byte : bytes.substr (start, line_bytes))
        if (ISALNUM (byte))
          line += byte;
        else
          line += { '\\', char ('0' + (byte >> 6)),
                    char ('0' + (byte >> 3 & 7)), char ('0' + (byte & 7)) };
      fputs ((line + "\"\n").c_str (), out);
    }
}

void
start_file ()
{
  if (!is_compiler_copy () && wants_carrying () && !refusal_to_carry ())
    carrier.assembly.emplace (asm_out_file);
  carrier.hooks.file_start ();
}

void
end_code ()
{
  if (carrier.result)
    carrier.code_end = carrier.assembly->size ();
  carrier.hooks.code_end ();
}

void
end_file ()
{
  carrier.hooks.file_end ();
  if (carrier.result)
    end_copy ();
  if (!is_carrying ())
    return;
  FILE *out = carrier.assembly->release ();
  const std::string_view text = carrier.assembly->text ();
  fwrite (text.data (), 1, text.size (), out);
  if (carrier.plain.process < 0)
    return;
  /* Code may be valid only once our passes have simplified it.  */
  if (const stored_unit unit = describe_unit ();
      !unit.own.empty () && !unit.plain.empty ())
    write_section (out, pack (unit));
}

void
part_before_passes (void *, void *)
{
  if (const char *reason = wants_carrying () ? refusal_to_carry () : nullptr)
    remark_missed (pass_id::outline_machine, NULL_TREE, UNKNOWN_LOCATION,
                   std::string ("the link step will leave this unit alone: ")
                       + reason);
  if (is_carrying ())
    note_anonymous_constants (false);
  if (!is_carrying () || !start_copy (carrier.plain))
    return;
  carrier.is_plain = true;
  disable_passes (pass_set ().set ().reset (size_t (pass_id::outline_machine)));
}

} // namespace

void
register_carrier ()
{
  carrier.hooks = targetm.asm_out;
  targetm.asm_out.file_start = start_file;
  targetm.asm_out.code_end = end_code;
  targetm.asm_out.file_end = end_file;
  register_callback (plugin_name, PLUGIN_ALL_IPA_PASSES_START,
                     part_before_passes, nullptr);
}

bool
is_carrying ()
{
  return carrier.assembly && !is_compiler_copy ();
}

bool
is_plain_copy ()
{
  return carrier.is_plain;
}

bool
part_before_search ()
{
  return carrier.is_plain
         || (is_carrying () && start_copy (carrier.unsearched));
}

void
hand_over (stored_code code, size_t bytes)
{
  carrier.code = std::move (code);
  carrier.recorded_bytes = bytes;
}

} // namespace peepx::machine
