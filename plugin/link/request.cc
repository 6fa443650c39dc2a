#include "link/request.h"

#include <fstream>
#include <iostream>
#include <sstream>

#include <fnmatch.h>
#include <unistd.h>
#include <wordexp.h>

#include "outline/machine/code/assembly.h"
#include "peepx-config.h"

namespace peepx::link
{

using machine::begins_with;
using machine::has;

namespace
{

/* What the driver would have run.  */
words
collect2_command (const words &arguments)
{
  words all = arguments;
  const char *folders = getenv ("COMPILER_PATH");
  std::istringstream list (folders ? folders : "");
  for (std::string folder; std::getline (list, folder, ':');)
    if (const fs::path program = fs::path (folder) / "collect2";
        access (program.c_str (), X_OK) == 0)
      {
        all.insert (all.begin (), program);
        return all;
      }
  throw std::runtime_error (
      "cannot find collect2; this program is run by "
      "gcc --specs=peepx.specs, or as peepx-link --linker=LD");
}

/* The driver quotes each option as for a shell.  */
words
driver_options ()
{
  const char *options = getenv ("COLLECT_GCC_OPTIONS");
  wordexp_t split;
  if (!options || wordexp (options, &split, WRDE_NOCMD) != 0)
    return {};
  words all (split.we_wordv, split.we_wordv + split.we_wordc);
  wordfree (&split);
  return all;
}

} // namespace

request::request (const words &arguments)
{
  constexpr std::string_view direct = "--linker=";
  const auto named
      = std::find_if (arguments.begin (), arguments.end (),
                      [&] (auto &word) { return begins_with (word, direct); });
  const bool is_direct = named != arguments.end ();
  linker_command = is_direct ? words (named, arguments.end ())
                             : collect2_command (arguments);
  if (is_direct)
    linker_command[0].erase (0, direct.size ());
  const char *name = getenv ("COLLECT_GCC");
  driver = name && !is_direct ? name : PEEPX_GCC;
  for (const std::string &word :
       is_direct ? words (arguments.begin (), named) : driver_options ())
    read_option (word);
  for (size_t i = 0; i < linker_command.size (); i++)
    if (linker_command[i] == "-o" && i + 1 < linker_command.size ())
      output = linker_command[++i];
    else
      lists_dependencies |= has (linker_command[i], "-dependency-file");
}

/* The plugin has checked these options, if it has seen them.  */
void
request::read_option (const std::string &word)
{
  constexpr std::string_view ours = "-fplugin-arg-peepx-";
  const size_t sign = std::min (word.find ('='), word.size ());
  const std::string value = word.substr (std::min (sign + 1, word.size ()));
  if (const std::string kinds = word.substr (0, sign);
      begins_with (kinds, "-fopt-info"))
    {
      if (has (kinds, "-missed") || has (kinds, "-all"))
        missed_file = value;
      if (!has (kinds, "-missed") || has (kinds, "-optimized"))
        done_file = value;
    }
  if (!begins_with (word, ours))
    return;
  const std::string key = word.substr (ours.size (), sign - ours.size ());
  words items;
  std::istringstream list (value);
  for (std::string item; std::getline (list, item, ',');)
    items.push_back (item);
  if (key == "link")
    is_off = value == "0";
  else if (key == "disable")
    for (const std::string &pass : items)
      is_off
          |= machine::is_one_of (pass, { "all", "outline", "outline-machine" });
  else if (key == "exclude")
    excluded.insert (excluded.end (), items.begin (), items.end ());
  else if (key == "report")
    report_folder = value;
  stress |= key == "stress";
}

std::optional<std::string>
request::stream_input () const
{
  for (const std::string &word : linker_command)
    {
      /* A file may follow an option, as in -T/dev/stdin.  */
      const std::string path
          = word[0] == '-'
                ? word.substr (std::min (word.find ('/'), word.size ()))
                : word;
      std::error_code ignored;
      if (path != output && path != "/dev/null" && !has (word, "-Map")
          && fs::is_other (path, ignored))
        return path;
    }
  return std::nullopt;
}

bool
request::excludes (const std::string &name) const
{
  return std::any_of (excluded.begin (), excluded.end (), [&] (auto &glob) {
    return fnmatch (glob.c_str (), name.c_str (), 0) == 0;
  });
}

/* GCC too appends to a file of remarks.  */
void
request::remark (const std::optional<std::string> &file, const char *kind,
                 const std::string &text)
{
  remarks.push_back (text);
  const std::string line
      = output + ": " + kind + ": peepx: link: " + text + '\n';
  if (file == "" || file == "stderr")
    std::cerr << line;
  else if (file == "stdout")
    std::cout << line << std::flush;
  else if (file)
    std::ofstream (*file, std::ios::app) << line;
}

void
request::remark_done (const std::string &text)
{
  remark (done_file, "optimized", text);
}

void
request::remark_missed (const std::string &text)
{
  remark (missed_file, "missed", text);
}

} // namespace peepx::link
