#include "mine/compiler.h"

#include "check/scope.h"
#include "emit/cxx.h"
#include "emit/plugin.h"
#include "peepx-config.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace peepx::mine
{
namespace
{

namespace fs = std::filesystem;

std::string
name_for (const std::string &content, const char *ending)
{
  std::ostringstream name;
  name << 'p' << std::hex << std::hash<std::string> () (content) << ending;
  return name.str ();
}

// Flags of other kinds would add to the functions that are measured, or are for
// another language.
bool
chooses_instructions (const std::string &flag)
{
  for (const char *start : { "-m", "-O", "-fpic", "-fPIC", "-fpie", "-fPIE",
                             "-fno-pi", "-fno-PI", "-ffixed-" })
    if (flag.rfind (start, 0) == 0)
      return true;
  return false;
}

// The functions that the probe fills.  Each `nop' keeps a branch from going
// to the next instruction or straight to a return.
std::string
empty_functions (std::size_t count)
{
  std::string text;
  for (std::size_t i = 0; i < count; i++)
    text += "void q" + std::to_string (i) + R"( (void) {
  __asm__ __volatile__ ("" :); __asm__ __volatile__ ("" :);
  __asm__ __volatile__ ("" :); __asm__ goto ("" :::: out);
  __asm__ __volatile__ ("nop" :); out: __asm__ __volatile__ ("nop" :);
}
)";
  return text;
}

// From what `readelf -s' prints.
std::map<std::size_t, int>
sizes_of_functions (const std::string &symbols)
{
  std::map<std::size_t, int> sizes;
  std::istringstream lines (symbols);
  for (std::string line; std::getline (lines, line);)
    {
      std::istringstream fields (line);
      std::string index, address, kind;
      int size = 0;
      if (fields >> index >> address >> size >> kind && kind == "FUNC")
        sizes[std::atoi (&line[line.rfind ('q') + 1])] = size;
    }
  return sizes;
}

} // namespace

compiler::compiler (const compile_unit &model, fs::path folder,
                    diagnostics &faults)
    : m_driver (model.driver), m_folder (std::move (folder)), m_faults (faults)
{
  std::copy_if (model.arguments.begin (), model.arguments.end (),
                std::back_inserter (m_flags), chooses_instructions);
}

std::optional<std::string>
compiler::output_of (const process_words &words,
                     const process_setting &setting) const
{
  if (!run_process (words, m_scratch.path / "printed", setting))
    return std::nullopt;
  return contents_of (m_scratch.path / "printed");
}

// Of two plugins that add a pass at one place, that of the first runs last.  So
// the probe sees what the user's rules have left.
process_words
compiler::command (const std::string &driver, const process_words &flags) const
{
  process_words words
      = { driver, "-Os", "-fplugin=" + m_probe.string (),
          "-fplugin-arg-" + m_probe.stem ().string () + "-enable=rules" };
  words.insert (words.end (), flags.begin (), flags.end ());
  words.insert (words.end (), { "-fno-lto", "-g0", "-w" });
  return words;
}

bool
compiler::build_probe ()
{
  const std::optional<fs::path> headers = find_gcc_headers (m_driver, m_faults);
  if (!headers)
    return false;
  std::error_code ignored;
  for (const std::string &name : target_names ())
    if (fs::exists (*headers / "config" / name / (name + ".h"), ignored))
      m_back_end = name;
  if (m_back_end.empty ())
    return m_faults.error (m_driver, "this back end is not one of GCC's own"),
           false;

  m_probe = m_folder
            / name_for (headers->string ()
                            + contents_of (*headers / "plugin-version.h")
                            + PEEPX_VERSION,
                        ".so");
  std::vector<output_file> matchers = emit_cxx ({}, m_faults);
  for (output_file &file : matchers)
    if (file.path == "rtl-matchers.cc")
      file.text = "#include \"rules/probe/probe.cc\"\n";
  if (!fs::exists (m_probe, ignored)
      && !build_plugin (matchers, m_driver, m_probe, m_faults))
    return false;
  if (try_to_measure ({}))
    return true;
  m_faults.error (m_driver, "cannot measure code with these flags:\n"
                                + contents_of (m_scratch.path / "printed"));
  return false;
}

bool
compiler::add_windows (const compile_unit &unit, survey &windows)
{
  const auto fail = [&] {
    return m_faults.error (unit.source, "cannot compile this file"), false;
  };
  process_words words = command (unit.driver, unit.arguments);
  std::string identity;
  for (const std::string &each : words)
    identity += each + '\n';
  words.emplace_back ("-E");
  const std::optional<std::string> text = output_of (words, { unit.folder });
  if (!text)
    return fail ();

  const fs::path kept
      = m_folder
        / name_for (identity + contents_of (unit.folder / unit.source) + *text,
                    ".windows");
  if (std::error_code ignored; !fs::exists (kept, ignored))
    {
      const fs::path written = m_scratch.path / "windows";
      std::ofstream (written).close ();
      unsetenv ("PEEPX_PROBE_QUESTIONS");
      setenv ("PEEPX_PROBE_OUTPUT", written.c_str (), 1);
      words.back () = "-S";
      words.insert (words.end (), { "-o", m_scratch.path / "unit.s" });
      if (!output_of (words, { unit.folder }))
        return fail ();
      if (!write_files ({ { kept, contents_of (written) } }, m_faults))
        return false;
    }
  if (std::ifstream lines (kept); lines && windows.add_unit (lines))
    return true;
  return m_faults.error (kept, "cannot read these windows"), false;
}

// One more function stays empty, and gives the size of what is around the rest.
bool
compiler::try_to_measure (const std::vector<std::string> &questions)
{
  const fs::path asked = m_scratch.path / "asked",
                 refused = m_scratch.path / "refused",
                 source = m_scratch.path / "q.i",
                 object = m_scratch.path / "q.o";
  std::ofstream list (asked);
  for (const std::string &question : questions)
    list << question << '\n';
  list.close ();
  std::ofstream (refused).close ();
  std::ofstream (source) << empty_functions (questions.size () + 1);
  setenv ("PEEPX_PROBE_QUESTIONS", asked.c_str (), 1);
  setenv ("PEEPX_PROBE_OUTPUT", refused.c_str (), 1);

  process_words words = command (m_driver, m_flags);
  words.insert (words.end (),
                { "-fno-ipa-icf", "-fno-dce", "-fno-schedule-insns2",
                  "-fno-reorder-blocks", "-fno-function-sections", "-c",
                  "-xcpp-output", source, "-o", object });
  // A crash on a strange insn is an answer, and not for the user to see.
  const auto symbols = output_of (words, { {}, standard_error::to_output })
                           ? output_of ({ "readelf", "-sW", object })
                           : std::nullopt;
  std::map<std::size_t, int> sizes = sizes_of_functions (symbols.value_or (""));
  if (sizes.size () != questions.size () + 1)
    return false;
  for (std::size_t i = 0; i < questions.size (); i++)
    m_sizes[questions[i]] = sizes[i] - sizes[questions.size ()];
  std::ifstream numbers (refused);
  for (std::size_t i = 0; numbers >> i && i < questions.size ();)
    m_sizes[questions[i]].reset ();
  return true;
}

void
compiler::measure (const std::vector<std::string> &questions)
{
  if (try_to_measure (questions))
    return;
  if (questions.size () == 1)
    return m_sizes[questions[0]].reset ();
  const auto middle = questions.begin () + questions.size () / 2;
  measure ({ questions.begin (), middle });
  measure ({ middle, questions.end () });
}

void
compiler::ask (const std::string &question)
{
  if (!m_sizes.count (question))
    m_open.insert (question);
}

std::optional<int>
compiler::size_of (const std::string &question)
{
  constexpr std::size_t most_at_once = 500;
  if (!m_sizes.count (question))
    for (ask (question); !m_open.empty ();)
      {
        std::vector<std::string> batch;
        while (!m_open.empty () && batch.size () < most_at_once)
          batch.push_back (
              std::move (m_open.extract (m_open.begin ()).value ()));
        measure (batch);
      }
  return m_sizes[question];
}

} // namespace peepx::mine
