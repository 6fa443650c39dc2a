// Running other programs: the user's compiler, and the one that builds plugins.

#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace peepx
{

class temporary_folder
{
public:
  temporary_folder ();
  temporary_folder (const temporary_folder &) = delete;
  ~temporary_folder ();

  std::filesystem::path path; // Empty if it could not be made.
};

using process_words = std::vector<std::string>;

enum class standard_error
{
  shown,
  to_output
};

struct process_setting
{
  std::filesystem::path folder; // Empty for the current one.
  standard_error messages = standard_error::shown;
};

// Runs WORDS, with no shell, and sends what it prints to OUTPUT.
bool run_process (process_words words, const std::filesystem::path &output,
                  const process_setting & = {});

std::string contents_of (const std::filesystem::path &path);

// Adds the words of the environment's VARIABLE, or those of OTHERWISE.
void append_words (process_words &words, const char *variable,
                   const char *otherwise);

} // namespace peepx
