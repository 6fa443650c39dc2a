#include "support/options.h"

#include <spellcheck.h>

#include "peepx-config.h"

namespace peepx
{
namespace
{

/* There is one command line for the whole run.  This is written while the
   plugin loads, and in a size trial before any pass runs.  */
plugin_options settings;

/* Each tuning adds itself while the plugin is loaded, in no known order, so the
   list has to be made on first use.  */
std::vector<const tuning *> &
tunings ()
{
  static std::vector<const tuning *> all;
  return all;
}

std::optional<long>
read_number (std::string_view text, long least, long most)
{
  long number;
  const char *end = text.data () + text.size ();
  auto [stop, fault] = std::from_chars (text.data (), end, number);
  if (fault != std::errc () || stop != end || number < least || number > most)
    return std::nullopt;
  return number;
}

std::vector<std::string>
split (std::string_view text, char separator)
{
  std::vector<std::string> items;
  std::istringstream stream{ std::string (text) };
  for (std::string item; std::getline (stream, item, separator);)
    items.push_back (item);
  return items;
}

/* Adds the passes that NAMES lists to INTO and takes them from OUT_OF, so
   that the last of two options wins.  */
bool
move_passes (std::string_view names, pass_set &into, pass_set *out_of)
{
  for (const std::string &name : split (names, ','))
    {
      std::optional<pass_set> passes = passes_named (name);
      if (!passes)
        return false;
      into |= *passes;
      if (out_of)
        *out_of &= ~*passes;
    }
  return !names.empty ();
}

/* A bare option means 1.  */
template <typename Flag>
bool
read_switch (std::string_view text, Flag &flag)
{
  flag = text != "0";
  return text.empty () || text == "0" || text == "1";
}

struct option
{
  const char *name;
  const char *values;
  const char *help;
  /* Returns false if the value is not one of VALUES.  */
  bool (*read) (std::string_view);
};

using text = std::string_view;

const option known_options[] = {
  { "enable", "PASS,...", "turn passes on, at any level from -O1",
    [] (text v) {
      return move_passes (v, settings.enabled, &settings.disabled);
    } },
  { "disable", "PASS,...", "turn passes off",
    [] (text v) {
      return move_passes (v, settings.disabled, &settings.enabled);
    } },
  { "exclude", "GLOB,...",
    "leave alone the functions and source files that match",
    [] (text v) {
      for (const std::string &glob : split (v, ','))
        settings.excluded.push_back (glob);
      return !v.empty ();
    } },
  { "scalarize", "auto|all", "scalarize where it pays, or wherever possible",
    [] (text v) {
      settings.scalarize_all = v == "all";
      return v == "all" || v == "auto";
    } },
  { "scalarize-load-store", "0|1", "split vector loads and stores",
    [] (text v) { return read_switch (v, settings.scalarize_load_store); } },
  { "scalarize-variable-insert-extract", "0|1",
    "turn a variable lane index into selects",
    [] (text v) {
      return read_switch (v, settings.scalarize_variable_insert_extract);
    } },
  { "parallel", "0|1", "run parallel outer loops on libgomp's threads",
    [] (text v) { return read_switch (v, settings.parallel); } },
  { "limit", "N", "make only the first N changes in each unit",
    [] (text v) {
      settings.limit = read_number (v, 0, LONG_MAX);
      return settings.limit.has_value ();
    } },
  { "limit-plus-one", "ID,...",
    "allow one more change in the units whose reports have these ids",
    [] (text v) {
      settings.units_past_limit = split (v, ',');
      return !v.empty ();
    } },
  { "report", "DIR", "write one JSON file a unit into DIR",
    [] (text v) {
      settings.report_folder = v;
      return !v.empty ();
    } },
  { "count", "0|1",
    "with report: make the program count which loops run, and why",
    [] (text v) { return read_switch (v, settings.count); } },
  { "dump", "PASS,...", "write the dump files of these passes",
    [] (text v) { return move_passes (v, settings.dumped, nullptr); } },
  { "stress", "0|1", "ignore the cost models, for testing",
    [] (text v) { return read_switch (v, settings.stress); } },
  { "help", "0|1", "print this list",
    [] (text v) { return read_switch (v, settings.help); } },
};

std::string
list_of_passes ()
{
  std::string list;
  for (const char *name : pass_names)
    list += std::string (name) + ", ";
  return list + "outline, all";
}

void
refuse_unknown_option (const char *name)
{
  auto_vec<const char *> names;
  for (const option &known : known_options)
    names.safe_push (known.name);
  for (const tuning *known : tunings ())
    names.safe_push (known->name);
  if (const char *closest = find_closest_string (name, &names))
    error ("peepx: unknown option %qs; did you mean %qs?", name, closest);
  else
    error ("peepx: unknown option %qs; %<-fplugin-arg-peepx-help%> lists them",
           name);
}

bool
read_option (const char *name, const char *value)
{
  // These come first, as a user's rules may give one any name.
  for (const tuning *known : tunings ())
    if (strcmp (name, known->name) == 0)
      {
        if (set_tuning (*known, value))
          return true;
        error ("peepx: option %qs takes a number from %ld to %ld, not %qs",
               name, known->least, known->most, value);
        return false;
      }
  for (const option &known : known_options)
    if (strcmp (name, known.name) == 0)
      {
        if (known.read (value))
          return true;
        error ("peepx: option %qs takes %s, not %qs", name, known.values,
               value);
        if (startswith (known.values, "PASS"))
          inform (UNKNOWN_LOCATION, "the passes are %s",
                  list_of_passes ().c_str ());
        return false;
      }
  refuse_unknown_option (name);
  return false;
}

} // namespace

tuning::tuning (const char *name, long preset, long least, long most,
                const char *help)
    : name (name), preset (preset), least (least), most (most), help (help),
      value (preset)
{
  tunings ().push_back (this);
}

bool
set_tuning (const tuning &parameter, std::string_view value)
{
  std::optional<long> number
      = read_number (value, parameter.least, parameter.most);
  parameter.value = number.value_or (parameter.preset);
  return number.has_value ();
}

const plugin_options &
options ()
{
  return settings;
}

bool
read_options (const plugin_name_args &plugin)
{
  bool all_good = true;
  for (int i = 0; i < plugin.argc; i++)
    {
      const plugin_argument &argument = plugin.argv[i];
      all_good
          &= read_option (argument.key, argument.value ? argument.value : "");
    }
  // A plugin of a user's rules is no part of the search.
  if (const char *lines = getenv ("PEEPX_BISECT_OPTIONS");
      lines && !strcmp (plugin.base_name, "peepx"))
    for (const std::string &line : split (lines, '\n'))
      {
        const std::string name = line.substr (0, line.find ('='));
        const size_t value = std::min (name.size () + 1, line.size ());
        all_good &= read_option (name.c_str (), line.c_str () + value);
      }
  if (settings.count && !settings.report_folder)
    {
      error ("peepx: option %qs needs %<-fplugin-arg-peepx-report=DIR%>, the "
             "folder in which the program counts",
             "count");
      return false;
    }
  return all_good;
}

void
disable_passes (const pass_set &passes)
{
  settings.disabled |= passes;
}

void
lift_limit ()
{
  settings.limit.reset ();
}

void
print_help (FILE *out)
{
  fprintf (out, "peepx " PEEPX_VERSION
                " options, each as -fplugin-arg-peepx-NAME[=VALUE]:\n");
  for (const option &known : known_options)
    fprintf (out, "  %s=%s\n      %s\n", known.name, known.values, known.help);
  fprintf (out, "Passes: %s\nTuning parameters:\n", list_of_passes ().c_str ());
  std::map<std::string_view, const tuning *> by_name;
  for (const tuning *known : tunings ())
    by_name[known->name] = known;
  for (auto [name, known] : by_name)
    fprintf (out, "  %s=%ld (%ld to %ld)\n      %s\n", known->name,
             known->preset, known->least, known->most, known->help);
}

} // namespace peepx
