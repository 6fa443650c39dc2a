#include "emit/plugin.h"

#include "emit/cxx.h"
#include "peepx-config.h"
#include "policy/policy.h"
#include "support/process.h"

#include <algorithm>
#include <filesystem>

namespace peepx
{
namespace
{

namespace fs = std::filesystem;

// The run time's sources: beside the program in a build folder, and otherwise
// where `make install' put them, even if the whole prefix has moved since.
std::optional<fs::path>
find_run_time ()
{
  std::error_code ignored;
  const fs::path here
      = fs::read_symlink ("/proc/self/exe", ignored).parent_path ();
  for (const fs::path &folder :
       { here / "run-time", here / "../share/peepx/run-time",
         fs::path (PEEPX_RUN_TIME_DIR) })
    if (fs::exists (folder / "rules/user-plugin.cc", ignored))
      return folder;
  return std::nullopt;
}

// A compiler installs the headers of its own back end alone.
void
check_back_ends (const std::vector<rule_file> &files, const fs::path &headers,
                 const std::string &driver, diagnostics &errors)
{
  std::error_code ignored;
  for (const rule_file &file : files)
    if (const std::string &name = file.target.name;
        !file.target.is_gimple ()
        && !fs::exists (headers / "config" / name / (name + ".h"), ignored))
      errors.error (file.path, "these rules are for " + in_quotes (name)
                                   + ", which is not the back end of "
                                   + in_quotes (driver)
                                   + "; choose another with --gcc=DRIVER");
}

// A user's rules run where the shipped ones do, and at the same levels.
output_file
write_placement (const fs::path &run_time, diagnostics &errors)
{
  std::vector<std::unique_ptr<source_file>> sources;
  policy placement;
  for (const char *name : { "passes.rules", "rules.rules" })
    if (sources.emplace_back (source_file::read (run_time / name, errors)))
      read_policy (*sources.back (), placement, errors);
  return { "placement.cc", write_placement (placement) };
}

// A fact that GCC's own back end may have, under some option, is only false for
// now.  Any other cannot be true of this compiler.
void
report_false_facts (const rule_file &file, const std::string &false_facts,
                    const std::string &compiler, diagnostics &errors)
{
  const std::vector<std::string> &optional = file.target.narrowings;
  for (const declared_fact &fact : file.target.declared)
    {
      if (("\n" + false_facts).find ("\n" + fact_text (fact) + "\n")
          == std::string::npos)
        continue;
      const std::string message = in_quotes (fact_text (fact))
                                  + " is not true of " + in_quotes (compiler);
      if (!fact.where.file)
        errors.error (file.path, "the built-in fact " + message);
      else if (std::count (optional.begin (), optional.end (), fact.test))
        errors.warning (fact.where, message
                                        + "; these rules fire only under "
                                          "options that make it so");
      else
        errors.error (fact.where, message);
    }
}

// A plugin in the making, in a folder of its own.
class plugin_build
{
public:
  plugin_build (const std::string &driver, const std::string &output,
                diagnostics &errors)
      : m_driver (driver), m_output (output), m_errors (errors)
  {
  }

  bool compile (std::vector<output_file> sources, const fs::path &headers);

  // Loads it into the compiler, and gives the facts that are false there.
  std::optional<std::string> load (const process_words &flags);

  bool deliver ()
  {
    return write_files ({ { m_output, contents_of (m_plugin) } }, m_errors);
  }

private:
  bool fail (const std::string &message)
  {
    m_errors.error (m_output, message);
    return false;
  }

  const std::string &m_driver, &m_output;
  diagnostics &m_errors;
  const temporary_folder m_scratch;
  const fs::path m_plugin = m_scratch.path / "plugin.so",
                 m_printed = m_scratch.path / "printed";
};

bool
plugin_build::compile (std::vector<output_file> sources,
                       const fs::path &headers)
{
  const std::optional<fs::path> run_time = find_run_time ();
  if (!run_time)
    return fail ("the run time is not in " PEEPX_RUN_TIME_DIR);
  if (m_scratch.path.empty ())
    return fail ("cannot make a temporary folder");
  sources.push_back (write_placement (*run_time, m_errors));
  sources.push_back (
      { "peepx-config.h", "#define PEEPX_VERSION \"" PEEPX_VERSION "\"\n" });
  for (output_file &source : sources)
    source.path = m_scratch.path / source.path;
  if (m_errors.error_count () > 0 || !write_files (sources, m_errors))
    return false;

  process_words words;
  append_words (words, "CXX", "g++");
  words.insert (words.end (),
                { "-std=c++17", "-shared", "-fPIC", "-fno-rtti",
                  "-fvisibility=hidden", "-I", m_scratch.path, "-I", *run_time,
                  "-isystem", headers, "-Xlinker",
                  "--version-script=" + (*run_time / "exports.map").string (),
                  *run_time / "rules/user-plugin.cc", "-o", m_plugin });
  append_words (words, "CXXFLAGS", "");
  return run_process (words, m_printed)
         || fail (in_quotes (words[0])
                  + " could not compile the rules; any fault is most likely "
                    "in their backquoted C++");
}

std::optional<std::string>
plugin_build::load (const process_words &flags)
{
  process_words words = flags;
  words.insert (words.begin (), m_driver);
  words.insert (words.end (),
                { "-fplugin=" + m_plugin.string (),
                  "-fplugin-arg-plugin-evidence.facts", "-S", "-o",
                  m_scratch.path / "empty.s", "-xc", "/dev/null" });
  if (run_process (words, m_printed))
    return contents_of (m_printed);
  fail (in_quotes (m_driver) + " cannot load these rules");
  return std::nullopt;
}

} // namespace

std::optional<fs::path>
find_gcc_headers (const std::string &driver, diagnostics &errors)
{
  const temporary_folder scratch;
  if (scratch.path.empty ()
      || !run_process ({ driver, "-print-file-name=plugin" },
                       scratch.path / "answer"))
    {
      errors.error (driver, scratch.path.empty ()
                                ? "cannot make a temporary folder"
                                : "cannot run this compiler");
      return std::nullopt;
    }
  const std::string answer = contents_of (scratch.path / "answer");
  const fs::path headers
      = fs::path (answer.substr (0, answer.find ('\n'))) / "include";
  if (std::error_code ignored; fs::exists (headers / "gcc-plugin.h", ignored))
    return fs::canonical (headers, ignored);
  errors.error (driver, "this compiler's plugin headers are not installed; "
                        "Debian has them in gcc-VERSION-plugin-dev[-TRIPLE]");
  return std::nullopt;
}

bool
build_plugin (const std::vector<rule_file> &files, const std::string &driver,
              const std::string &output, diagnostics &errors,
              const process_words &flags)
{
  const auto headers = find_gcc_headers (driver, errors);
  if (!headers)
    return false;
  check_back_ends (files, *headers, driver, errors);
  plugin_build build (driver, output, errors);
  if (!build.compile (emit_cxx (files, errors), *headers))
    return false;
  const std::optional<std::string> false_facts = build.load (flags);
  if (!false_facts)
    return false;
  std::string compiler = driver;
  for (const std::string &flag : flags)
    compiler += " " + flag;
  for (const rule_file &file : files)
    report_false_facts (file, *false_facts, compiler, errors);
  return errors.error_count () == 0 && build.deliver ();
}

bool
build_plugin (const std::vector<output_file> &matchers,
              const std::string &driver, const std::string &output,
              diagnostics &errors)
{
  const auto headers = find_gcc_headers (driver, errors);
  plugin_build build (driver, output, errors);
  return headers && build.compile (matchers, *headers) && build.load ({})
         && build.deliver ();
}

} // namespace peepx
