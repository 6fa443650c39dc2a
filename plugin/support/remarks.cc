#include "support/remarks.h"

#include <version.h>

#include "support/compiler-copy.h"
#include "support/options.h"

namespace peepx
{
namespace
{

/* A compiler process handles one unit, and GCC hands a pass nothing through
   which it could reach a record of that.  */
unit_report report;
long changes_made;
unsigned count_files_made;

location_t
known_location (tree fndecl, location_t where)
{
  if (LOCATION_LOCUS (where) > BUILTINS_LOCATION)
    return LOCATION_LOCUS (where);
  return fndecl ? DECL_SOURCE_LOCATION (fndecl) : UNKNOWN_LOCATION;
}

site
site_of (pass_id pass, tree fndecl, location_t where)
{
  const expanded_location place
      = expand_location (known_location (fndecl, where));
  site found{ pass,       {},          {}, place.file ? place.file : "",
              place.line, place.column };
  if (fndecl)
    {
      found.function = lang_hooks.decl_printable_name (fndecl, 1);
      found.symbol = targetm.strip_name_encoding (
          IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (fndecl)));
    }
  return found;
}

void
print (dump_flags_t kind, pass_id pass, tree fndecl, location_t where,
       const std::string &text)
{
  if (!dump_enabled_p ())
    return;
  const auto place
      = dump_user_location_t::from_location_t (known_location (fndecl, where));
  dump_printf_loc (kind | MSG_PRIORITY_USER_FACING, place, "peepx: %s: %s\n",
                   pass_name (pass), text.c_str ());
}

/* At link time the names of the inputs are those of temporary files, but the
   dump name of a partition is the same from run to run.  */
void
name_unit ()
{
  report.output = dump_base_name ? dump_base_name : "";
  report.source
      = in_lto_p ? lbasename (report.output.c_str ()) : main_input_filename;
  report.folder = getpwd ();
  report.compiler = lang_hooks.name + std::string (" ") + version_string;
}

bool
may_pass_limit ()
{
  const std::vector<std::string> &ids = options ().units_past_limit;
  if (ids.empty ())
    return false;
  name_unit ();
  return std::find (ids.begin (), ids.end (), report.id ()) != ids.end ();
}

} // namespace

bool
claim_change (pass_id pass, tree fndecl, location_t where)
{
  if (options ().limit && changes_made - may_pass_limit () >= *options ().limit)
    return false;
  changes_made++;
  if (options ().report_folder)
    report.changes.push_back (site_of (pass, fndecl, where));
  return true;
}

bool
remarks_wanted ()
{
  return dump_enabled_p () || options ().report_folder;
}

void
remark_done (pass_id pass, tree fndecl, location_t where,
             const std::string &text, const change_details &details)
{
  print (MSG_OPTIMIZED_LOCATIONS, pass, fndecl, where, text);
  if (options ().report_folder)
    report.remarks.push_back ({ remark::outcome::done,
                                site_of (pass, fndecl, where),
                                text,
                                {},
                                details });
}

void
remark_missed (pass_id pass, tree fndecl, location_t where,
               const std::string &text, const std::string &advice)
{
  print (MSG_MISSED_OPTIMIZATION, pass, fndecl, where,
         advice.empty () ? text : text + "; " + advice);
  if (options ().report_folder)
    report.remarks.push_back ({ remark::outcome::missed,
                                site_of (pass, fndecl, where),
                                text,
                                advice,
                                {} });
}

count_file
new_count_file (std::vector<check_outcome> outcomes)
{
  name_unit ();
  std::string meaning = IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (cfun->decl));
  for (const auto &[version, failed] : outcomes)
    meaning += '\n' + std::to_string (version) + failed;
  /* Any reader of JSON holds 32 bits exactly.  */
  const uint32_t stamp = std::hash<std::string> () (meaning);
  return { count_path (report, options ().report_folder.value_or (""),
                       count_files_made++),
           stamp, bool (BYTES_BIG_ENDIAN), std::move (outcomes) };
}

remark_scope::remark_scope (const opt_pass &pass)
    : dump_number (pass.static_pass_number)
{
  g->get_dumps ()->dump_start (dump_number, &dump_flags);
}

remark_scope::~remark_scope ()
{
  g->get_dumps ()->dump_finish (dump_number);
}

unit_report &
current_report ()
{
  return report;
}

void
finish_report ()
{
  const std::optional<std::string> &folder = options ().report_folder;
  if (!folder || seen_error () || is_compiler_copy ())
    return;
  name_unit ();
  if (std::optional<std::string> fault = write_report (report, *folder))
    error_at (UNKNOWN_LOCATION, "peepx: cannot write a report into %qs: %s",
              folder->c_str (), fault->c_str ());
}

} // namespace peepx
