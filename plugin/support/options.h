/* The -fplugin-arg-peepx-* options.  */

#pragma once

#include "support/gcc.h"
#include "support/pass-id.h"

namespace peepx
{

struct plugin_options
{
  pass_set enabled;
  pass_set disabled;
  pass_set dumped;
  std::vector<std::string> excluded;
  std::optional<long> limit;
  /* The ids of the units that may make one change more than LIMIT.  */
  std::vector<std::string> units_past_limit;
  std::optional<std::string> report_folder;
  /* Have the program count how the checks of its loop nests end.  */
  bool count = false;
  bool scalarize_all = false;
  /* Unset where the user left the choice to the pass.  */
  std::optional<bool> scalarize_load_store;
  std::optional<bool> scalarize_variable_insert_extract;
  bool parallel = false;
  /* Make every change that is safe, whether or not it pays.  */
  bool stress = false;
  bool help = false;
};

const plugin_options &options ();

/* A number that users may set.  Defining one at namespace scope adds the
   option and its line of help.  */
class tuning
{
public:
  tuning (const char *name, long preset, long least, long most,
          const char *help);
  tuning (const tuning &) = delete;

  long get () const { return value; }

  const char *const name;
  const long preset, least, most;
  const char *const help;

private:
  friend bool set_tuning (const tuning &, std::string_view);
  mutable long value;
};

/* Reads the plugin's arguments, then those that peepx-bisect puts in the
   environment.  Reports each bad one as an error, and then
   returns false.  */
bool read_options (const plugin_name_args &);

/* For a trial, or as its result, before any pass has run.  */
void disable_passes (const pass_set &);
void lift_limit ();

void print_help (FILE *);

} // namespace peepx
