#include "emit/plugin.h"

#include "emit/cxx.h"
#include "peepx-config.h"
#include "policy/policy.h"
#include "support/process.h"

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

std::optional<fs::path>
find_gcc_headers (const std::string &driver, const fs::path &scratch,
                  diagnostics &errors)
{
  if (!run_process ({ driver, "-print-file-name=plugin" }, scratch / "answer"))
    {
      errors.error (driver, "cannot run this compiler");
      return std::nullopt;
    }
  const std::string answer = contents_of (scratch / "answer");
  const fs::path headers
      = fs::path (answer.substr (0, answer.find ('\n'))) / "include";
  if (std::error_code ignored; fs::exists (headers / "gcc-plugin.h", ignored))
    return headers;
  errors.error (driver, "this compiler's plugin headers are not installed; "
                        "Debian has them in gcc-VERSION-plugin-dev[-TRIPLE]");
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

} // namespace

bool
build_plugin (const std::vector<rule_file> &files, const std::string &driver,
              const std::string &output, diagnostics &errors)
{
  const std::optional<fs::path> run_time = find_run_time ();
  const temporary_folder scratch;
  if (!run_time || scratch.path.empty ())
    {
      errors.error (output, run_time
                                ? "cannot make a temporary folder"
                                : "the run time is not in " PEEPX_RUN_TIME_DIR);
      return false;
    }
  const auto headers = find_gcc_headers (driver, scratch.path, errors);
  if (!headers)
    return false;
  check_back_ends (files, *headers, driver, errors);

  std::vector<output_file> sources = emit_cxx (files, errors);
  sources.push_back (write_placement (*run_time, errors));
  sources.push_back (
      { "peepx-config.h", "#define PEEPX_VERSION \"" PEEPX_VERSION "\"\n" });
  for (output_file &source : sources)
    source.path = scratch.path / source.path;
  if (errors.error_count () > 0 || !write_files (sources, errors))
    return false;

  const fs::path plugin = scratch.path / "plugin.so";
  process_words compile;
  append_words (compile, "CXX", "g++");
  compile.insert (compile.end (),
                  { "-std=c++17", "-shared", "-fPIC", "-fno-rtti",
                    "-fvisibility=hidden", "-I", scratch.path, "-I", *run_time,
                    "-isystem", *headers, "-Xlinker",
                    "--version-script=" + (*run_time / "exports.map").string (),
                    *run_time / "rules/user-plugin.cc", "-o", plugin });
  append_words (compile, "CXXFLAGS", "");
  if (!run_process (compile, scratch.path / "printed"))
    {
      errors.error (output, in_quotes (compile[0])
                                + " could not compile the rules; any fault is "
                                  "most likely in their backquoted C++");
      return false;
    }
  if (!run_process ({ driver, "-fplugin=" + plugin.string (), "-fsyntax-only",
                      "-xc", "/dev/null" },
                    scratch.path / "printed"))
    {
      errors.error (output, in_quotes (driver) + " cannot load these rules");
      return false;
    }
  return write_files ({ { output, contents_of (plugin) } }, errors);
}

} // namespace peepx
