/* A pass cannot know what it saves: GCC's optimizers, the later passes and the
   assembler all have their say.  So the compiler is forked before the first
   pass, once with all passes and then with one fewer each time, and `size' is
   asked about each copy's object:

     rules + outline-late + outline-machine    8200
     rules + outline-late                      8900    outline-machine: 700
     rules                                     9100    outline-late:    200
     none                                      9150    rules:            50

   The real compilation only waits, so a report changes nothing in its code.  */

#include "support/trials.h"

#include "peepx-config.h"
#include "support/compiler-copy.h"
#include "support/options.h"
#include "support/remarks.h"

namespace peepx
{
namespace
{

const tuning measure{ "report-measure", 1, 0, 1,
                      "at -Os and -Oz, measure a report's savings by compiling "
                      "again for each pass" };

/* Reads assembly.  Prints the object's size, then that of each symbol.  */
constexpr char sizing_script[] = R"(
  object=$(mktemp) || exit
  trap 'rm -f "$object"' EXIT
  "$COLLECT_GCC" "$@" -x assembler - -o "$object" &&
    size "$object" | sed 1d && nm -P -t d "$object")";

bool
worth_measuring ()
{
  const bool writes_code = !flag_wpa && (!flag_lto || flag_fat_lto_objects);
  /* A trial would count other changes against `limit', and would delete a
     coverage file that it cannot write.  */
  return options ().report_folder && measure.get () && optimize_size
         && writes_code && !options ().limit && !flag_test_coverage;
}

std::vector<const char *>
sizing_command ()
{
  std::vector<const char *> words = { "sh", "-c", sizing_script, "sh" };
  for (unsigned i = 1; i < save_decoded_options_count; i++)
    if (const char *word = save_decoded_options[i].canonical_option[0];
        startswith (word, "-m"))
      words.push_back (word);
  /* A RISC-V call has its final length only once it is linked.  */
  if (strcmp (PEEPX_BACKEND, "riscv") == 0)
    words.insert (words.end (), { "-nostdlib", "-static",
                                  "-Wl,-e0,--unresolved-symbols=ignore-all" });
  else
    words.push_back ("-c");
  words.push_back (nullptr);
  return words;
}

[[noreturn]] void
become_sizing_script (int assembly, int figures)
{
  dup2 (assembly, STDIN_FILENO);
  dup2 (figures, STDOUT_FILENO);
  discard_output (STDERR_FILENO);
  execv ("/bin/sh", const_cast<char **> (sizing_command ().data ()));
  _exit (EXIT_FAILURE);
}

void
disable (const pass_set &passes)
{
  for (size_t i = 0; i < passes.size (); i++)
    if (passes[i])
      {
        std::string key = "disable", value = pass_names[i];
        plugin_argument argument = { key.data (), value.data () };
        plugin_name_args plugin{};
        plugin.argc = 1;
        plugin.argv = &argument;
        read_options (plugin);
      }
}

/* Tells the real compilation, through VERDICT, which passes made changes.  */
[[noreturn]] void
end_trial (int verdict)
{
  pass_set fired;
  for (const remark &entry : current_report ().remarks)
    if (entry.kind == remark::outcome::done)
      fired.set (static_cast<size_t> (entry.where.pass));
  const std::string bits = fired.to_string ();
  const bool succeeded = fflush (asm_out_file) == 0
                         && write (verdict, bits.data (), bits.size ())
                                == ssize_t (bits.size ());
  _exit (succeeded ? EXIT_SUCCESS : EXIT_FAILURE);
}

std::string
read_to_end (int descriptor)
{
  std::string text;
  char block[BUFSIZ];
  for (ssize_t count; (count = read (descriptor, block, sizeof block)) > 0;)
    text.append (block, count);
  close (descriptor);
  return text;
}

std::optional<int>
exit_status (pid_t child)
{
  int status;
  if (child < 0 || waitpid (child, &status, 0) != child || !WIFEXITED (status))
    return std::nullopt;
  return WEXITSTATUS (status);
}

object_size
parse_sizes (const std::string &figures)
{
  std::istringstream lines (figures);
  long text = 0, data = 0;
  lines >> text >> data;
  object_size size{ text + data, {} };
  std::string line;
  std::getline (lines, line);
  while (std::getline (lines, line))
    {
      std::string name, type, address;
      if (long bytes;
          std::istringstream (line) >> name >> type >> address >> bytes)
        size.symbols[name] = bytes;
    }
  return size;
}

} // namespace

/* Returns nothing if the trial fails, and in the trial itself.  */
std::optional<size_trials::outcome>
size_trials::run_one (const pass_set &passes)
{
  int assembly[2], figures[2], verdict[2];
  if (pipe2 (assembly, O_CLOEXEC) != 0 || pipe2 (figures, O_CLOEXEC) != 0
      || pipe2 (verdict, O_CLOEXEC) != 0)
    return std::nullopt;
  fflush (nullptr);
  const pid_t script = fork ();
  if (script == 0)
    become_sizing_script (assembly[0], figures[1]);
  close (assembly[0]);
  close (figures[1]);
  const pid_t compiler = fork_compiler (assembly[1]);
  if (compiler == 0)
    {
      m_verdict = verdict[1];
      disable (~passes);
      targetm.asm_out.file_start ();
      return std::nullopt;
    }
  close (assembly[1]);
  close (verdict[1]);
  const object_size size = parse_sizes (read_to_end (figures[0]));
  /* A trial that stops early, as after an error, writes nothing.  */
  const std::string fired = read_to_end (verdict[0]);
  const bool compiled = exit_status (compiler) == EXIT_SUCCESS;
  if (exit_status (script) != EXIT_SUCCESS || !compiled
      || fired.size () != pass_names.size ())
    return std::nullopt;
  return outcome{ pass_set (fired), size };
}

void
size_trials::run ()
{
  if (!worth_measuring ())
    return;
  const std::optional<outcome> whole = run_one (pass_set ().set ());
  if (!whole)
    return;
  measurements found{ whole->size, {} };
  pass_set left = whole->fired;
  for (size_t i = left.size (); i-- > 0;)
    if (left[i])
      {
        const std::optional<outcome> fewer = run_one (left.reset (i));
        if (!fewer)
          return;
        found.without.emplace_back (static_cast<pass_id> (i), fewer->size);
      }
  m_measured = found;
}

void
size_trials::finish () const
{
  if (m_verdict)
    end_trial (*m_verdict);
  if (m_measured)
    correct_savings (current_report (), *m_measured);
}

} // namespace peepx
