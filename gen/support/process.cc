#include "support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

namespace peepx
{

namespace fs = std::filesystem;

temporary_folder::temporary_folder ()
{
  std::error_code ignored;
  std::string name = fs::temp_directory_path (ignored) / "peepx-XXXXXX";
  if (mkdtemp (name.data ()))
    path = fs::absolute (name, ignored);
}

temporary_folder::~temporary_folder ()
{
  std::error_code ignored;
  fs::remove_all (path, ignored);
}

bool
run_process (process_words words, const fs::path &output,
             const process_setting &setting)
{
  std::vector<char *> argv;
  for (std::string &word : words)
    argv.push_back (word.data ());
  argv.push_back (nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init (&actions);
  posix_spawn_file_actions_addopen (&actions, STDOUT_FILENO, output.c_str (),
                                    O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (setting.messages == standard_error::to_output)
    posix_spawn_file_actions_adddup2 (&actions, STDOUT_FILENO, STDERR_FILENO);
  if (!setting.folder.empty ())
    posix_spawn_file_actions_addchdir_np (&actions, setting.folder.c_str ());
  pid_t child;
  const int fault = posix_spawnp (&child, argv[0], &actions, nullptr,
                                  argv.data (), environ);
  posix_spawn_file_actions_destroy (&actions);
  int status;
  return fault == 0 && waitpid (child, &status, 0) == child && status == 0;
}

std::string
contents_of (const fs::path &path)
{
  std::ostringstream text;
  text << std::ifstream (path, std::ios::binary).rdbuf ();
  return text.str ();
}

void
append_words (process_words &words, const char *variable, const char *otherwise)
{
  const char *value = getenv (variable);
  std::istringstream text (value && *value ? value : otherwise);
  for (std::string word; text >> word;)
    words.push_back (word);
}

} // namespace peepx
