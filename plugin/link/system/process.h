/* Files, other programs and threads.  */

#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace peepx::link
{

namespace fs = std::filesystem;
using words = std::vector<std::string>;

/* Why the step leaves the image alone.  */
struct refusal : std::runtime_error
{
  using runtime_error::runtime_error;
};

/* These throw if they fail.  */
std::string read_file (const fs::path &);
void write_file (const fs::path &, std::string_view bytes);

struct command
{
  words arguments;
  /* NAME=VALUE, on top of our own environment.  */
  words environment = {};
  /* Files for what it prints.  Without one, it prints where we do.  */
  fs::path output = {}, errors = {};
};

/* Returns the exit status, as a shell gives it.  */
int run (const command &);

/* Lets a signal that would end the program end its children instead, and makes
   `run' throw from then on, so that temporary files are removed.  */
void defer_signals ();
/* Ends the program by that signal, if there was one.  */
void raise_deferred_signal ();

/* Calls WORK with each number below COUNT, on all processors.  */
void in_parallel (size_t count, const std::function<void (size_t)> &work);

/* A new folder, which goes with all that is in it.  */
class temporary_folder
{
public:
  temporary_folder ();
  temporary_folder (const temporary_folder &) = delete;
  ~temporary_folder ();

  fs::path path;
};

} // namespace peepx::link
