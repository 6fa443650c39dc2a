#include "link/linker/lto.h"

#include <iostream>

#include <unistd.h>

#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

constexpr char wrapper_variable[] = "PEEPX_LTO_WRAPPER",
               folder_variable[] = "PEEPX_LTO_FOLDER";

/* Calls VISIT with each object's own name and that of its copy.  */
template <typename Visit>
void
for_each_object (const fs::path &folder, Visit visit)
{
  const std::string names = read_file (folder / "names");
  size_t number = 0;
  for (std::string_view name : machine::lines_of (names))
    visit (fs::path (name), folder / std::to_string (number++));
}

} // namespace

words
run_lto_once (words &arguments, const fs::path &work_folder)
{
  constexpr std::string_view option = "-plugin-opt=";
  for (std::string &word : arguments)
    if (machine::begins_with (word, option)
        && fs::path (word).filename () == "lto-wrapper")
      {
        const std::string real = word.substr (option.size ());
        /* lld passes over this option only if it ends in that name.  */
        const fs::path stand_in = work_folder / "lto-wrapper";
        fs::create_symlink (fs::read_symlink ("/proc/self/exe"), stand_in);
        word = std::string (option) + stand_in.string ();
        return { wrapper_variable + ('=' + real),
                 folder_variable + ('=' + (work_folder / "lto").string ()) };
      }
  return {};
}

void
restore_lto_objects (const fs::path &work_folder)
{
  if (fs::exists (work_folder / "lto/succeeded"))
    for_each_object (
        work_folder / "lto", [] (const fs::path &name, const fs::path &copy) {
          fs::copy_file (copy, name, fs::copy_options::skip_existing);
        });
}

std::optional<int>
act_as_lto_wrapper (words arguments)
{
  if (!getenv (wrapper_variable) || !getenv (folder_variable))
    return std::nullopt;
  const fs::path folder = getenv (folder_variable);
  arguments.insert (arguments.begin (), getenv (wrapper_variable));
  unsetenv (wrapper_variable);
  if (fs::create_directory (folder)
      && run ({ arguments, {}, folder / "names", folder / "errors" }) == 0)
    {
      for_each_object (folder, [] (const fs::path &name, const fs::path &copy) {
        fs::copy_file (name, copy);
      });
      write_file (folder / "succeeded", "");
    }
  std::cerr << read_file (folder / "errors");
  std::cout << read_file (folder / "names") << std::flush;
  return fs::exists (folder / "succeeded") ? EXIT_SUCCESS : EXIT_FAILURE;
}

} // namespace peepx::link
