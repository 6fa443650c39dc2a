#include "link/linker/linker.h"

#include <sys/stat.h>

#include "link/linker/lto.h"
#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

/* Reads what `ld --verbose' says of its scripts.  */
void
find_scripts (std::string_view printed, trial_link &trial)
{
  constexpr std::string_view opened = "opened script file ";
  bool is_internal = false, is_inside = false;
  for (std::string_view line : machine::lines_of (printed))
    if (line == "using internal linker script:")
      is_internal = true;
    else if (is_internal && machine::begins_with (line, "====="))
      is_internal = is_inside = !is_inside;
    else if (is_inside)
      (trial.default_script += line) += '\n';
    else if (machine::begins_with (line, opened))
      trial.scripts.emplace_back (line.substr (opened.size ()));
}

} // namespace

/* Scripts assert that an image fits in words of their own, so it is the other
   errors that are recognized.  */
std::optional<std::string>
error_besides_size (const trial_link &link, bool spares_bodies)
{
  if (link.succeeded)
    return std::nullopt;
  for (std::string_view line : machine::lines_of (link.errors))
    for (const char *words :
         { "undefined reference", "multiple definition", "relocation truncated",
           "dangerous relocation", "out of range", "discarded section" })
      if (machine::has (line, words)
          && !(spares_bodies && machine::has (line, "peepx.")))
        return std::string (line);
  return std::nullopt;
}

uint64_t
overflow_of (const memory_region &region, const trial_link &link)
{
  const std::string start = "region `" + region.name + "' overflowed by ";
  const size_t at = link.errors.find (start);
  return at == std::string::npos
             ? 0
             : strtoull (link.errors.c_str () + at + start.size (), nullptr,
                         10);
}

linker::linker (words command, fs::path work_folder)
    : m_command (std::move (command)), m_folder (std::move (work_folder))
{
  m_environment = run_lto_once (m_command, m_folder);
}

command
linker::command_for (const substitution &changes)
{
  restore_lto_objects (m_folder);
  command link = { m_command, m_environment };
  const fs::path folder = m_folder / "substitutes";
  fs::remove_all (folder);
  if (!changes.default_script.empty ())
    link.arguments.push_back ("--default-script="
                              + changes.default_script.string ());
  if (changes.files.empty ())
    return link;
  fs::create_directory (folder);
  write_file (folder / "unused", "");
  for (const auto &[theirs, ours] : changes.files)
    {
      struct stat file;
      if (stat (theirs.c_str (), &file) != 0)
        throw refusal (theirs.string () + " has gone");
      fs::create_symlink (ours, folder
                                    / (std::to_string (file.st_dev) + '-'
                                       + std::to_string (file.st_ino)));
    }
  /* LD_PRELOAD cannot name a file in a folder with spaces.  */
  const auto put_first
      = [&] (const std::string &variable, const std::string &item) {
          const char *others = getenv (variable.c_str ());
          link.environment.push_back (
              variable + '=' + item
              + (others && *others ? ':' + std::string (others) : ""));
        };
  const std::string library = "peepx-redirect.so";
  fs::create_symlink (
      fs::read_symlink ("/proc/self/exe").replace_filename (library),
      folder / library);
  put_first ("LD_LIBRARY_PATH", folder);
  put_first ("LD_PRELOAD", library);
  link.environment.push_back ("PEEPX_SUBSTITUTES=" + folder.string ());
  return link;
}

trial_link
linker::try_with (const substitution &changes)
{
  const fs::path image = m_folder / "image", map = m_folder / "map",
                 output = m_folder / "output", errors = m_folder / "errors";
  /* Of two options, the linker takes the last.  So symbols stay despite -s.  */
  const auto attempt = [&] (words more) {
    command link = command_for (changes);
    more.insert (more.end (),
                 { "-o", image, "-Map=" + map.string (), "--strip-debug" });
    /* It tells only of the scripts that come after it.  */
    link.arguments.insert (link.arguments.begin () + 1, "--verbose");
    link.arguments.insert (link.arguments.end (), more.begin (), more.end ());
    link.environment.emplace_back ("LC_ALL=C");
    link.output = output;
    link.errors = errors;
    fs::remove (image);
    return run (link) == 0;
  };
  trial_link trial{};
  trial.succeeded = attempt ({});
  trial.errors = read_file (errors);
  if (!trial.succeeded)
    attempt ({ "--noinhibit-exec" });
  restore_lto_objects (m_folder);
  if (!fs::exists (image))
    throw refusal ("the linker makes no image");
  if (fs::exists (m_folder / "substitutes/unused"))
    throw refusal ("the linker cannot be given other objects, as it does not "
                   "load shared libraries");
  std::optional<link_map> places = read_map (read_file (map));
  std::optional<elf_file> contents = read_elf (read_file (image));
  if (!places || !contents)
    throw refusal (places ? "the image is not ELF"
                          : "the linker is not GNU ld");
  trial.map = std::move (*places);
  trial.image = std::move (*contents);
  find_scripts (read_file (output), trial);
  return trial;
}

int
linker::link_with (const substitution &changes)
{
  return run (command_for (changes));
}

} // namespace peepx::link
