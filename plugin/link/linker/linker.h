/* Runs the user's own link, on trial or for good, with some of its files
   replaced.  */

#pragma once

#include "link/linker/link-map.h"
#include "link/system/elf-file.h"
#include "link/system/process.h"

namespace peepx::link
{

/* How a link differs from the user's.  */
struct substitution
{
  /* For a file of the user's, the file to be read in its place.  */
  std::map<fs::path, fs::path> files;
  /* What stands for the linker's built-in script, if anything.  */
  fs::path default_script;
};

struct trial_link
{
  /* False if the linker had to be told to go on after errors.  */
  bool succeeded;
  std::string errors;
  link_map map;
  elf_file image;
  /* The scripts that it read, and the text of its own if it used that.  */
  std::vector<fs::path> scripts;
  std::string default_script;
};

/* The first error of LINK, unless all say that the image is too large.  With
   SPARES_BODIES, those that our own range checks cause are ignored too.  */
std::optional<std::string> error_besides_size (const trial_link &link,
                                               bool spares_bodies = false);

/* By how much LINK overflows REGION, in the linker's own words.  */
uint64_t overflow_of (const memory_region &region, const trial_link &link);

class linker
{
public:
  linker (words command, fs::path work_folder);

  /* Writes and prints nothing of the user's.  Throws if no image results.  */
  trial_link try_with (const substitution &);

  /* Returns the linker's exit status.  */
  int link_with (const substitution &);

private:
  command command_for (const substitution &);

  words m_command;
  const fs::path m_folder;
  words m_environment;
};

} // namespace peepx::link
