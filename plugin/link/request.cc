#include "link/request.h"

#include <iostream>
#include <sstream>

#include <fnmatch.h>
#include <wordexp.h>

#include "outline/machine/code/assembly.h"

namespace peepx::link
{

using machine::begins_with;
using machine::has;

request::request (const words &arguments)
{
  for (size_t i = 0; i < arguments.size (); i++)
    if (arguments[i] == "-o" && i + 1 < arguments.size ())
      output = arguments[++i];
    else
      lists_dependencies |= has (arguments[i], "-dependency-file");
  const char *name = getenv ("COLLECT_GCC"),
             *options = getenv ("COLLECT_GCC_OPTIONS");
  /* The driver quotes each option as for a shell.  */
  wordexp_t split;
  is_off = !name || !options || wordexp (options, &split, WRDE_NOCMD) != 0;
  if (is_off)
    return;
  driver = name;
  for (size_t i = 0; i < split.we_wordc; i++)
    read_option (split.we_wordv[i]);
  wordfree (&split);
}

/* The plugin has checked these options, if it has seen them.  */
void
request::read_option (const std::string &word)
{
  constexpr std::string_view ours = "-fplugin-arg-peepx-";
  if (begins_with (word, "-fopt-info") && !has (word, "="))
    {
      prints_missed |= has (word, "-missed") || has (word, "-all");
      prints_done |= !has (word, "-missed") || has (word, "-optimized");
    }
  if (!begins_with (word, ours))
    return;
  const size_t sign = std::min (word.find ('='), word.size ());
  const std::string key = word.substr (ours.size (), sign - ours.size ()),
                    value = word.substr (std::min (sign + 1, word.size ()));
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
  else if (key == "effort")
    effort = std::clamp<long> (machine::number_in (value).value_or (1), 0, 9);
  stress |= key == "stress";
}

bool
request::excludes (const std::string &name) const
{
  return std::any_of (excluded.begin (), excluded.end (), [&] (auto &glob) {
    return fnmatch (glob.c_str (), name.c_str (), 0) == 0;
  });
}

void
request::remark_done (const std::string &text)
{
  remarks.push_back (text);
  if (prints_done)
    std::cerr << output << ": optimized: peepx: link: " << text << '\n';
}

void
request::remark_missed (const std::string &text)
{
  remarks.push_back (text);
  if (prints_missed)
    std::cerr << output << ": missed: peepx: link: " << text << '\n';
}

} // namespace peepx::link
