#include "link/system/process.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <fstream>
#include <future>
#include <sstream>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace peepx::link
{
namespace
{

/* A handler can tell the program in no other way.  */
std::atomic<int> deferred_signal;
std::atomic<pid_t> latest_child;

void
defer (int number)
{
  deferred_signal = number;
  if (const pid_t child = latest_child)
    kill (child, number);
}

std::vector<char *>
pointers_to (const words &texts)
{
  std::vector<char *> pointers;
  for (const std::string &text : texts)
    pointers.push_back (const_cast<char *> (text.c_str ()));
  pointers.push_back (nullptr);
  return pointers;
}

words
environment_with (words entries)
{
  const size_t added = entries.size ();
  for (char **entry = environ; *entry; entry++)
    if (const std::string name (*entry, strcspn (*entry, "=") + 1);
        std::none_of (entries.begin (), entries.begin () + added,
                      [&] (auto &other) { return other.rfind (name, 0) == 0; }))
      entries.emplace_back (*entry);
  return entries;
}

void
stop_if_signalled ()
{
  if (deferred_signal)
    throw std::runtime_error (strsignal (deferred_signal));
}

} // namespace

std::string
read_file (const fs::path &path)
{
  std::ifstream in (path, std::ios::binary);
  if (!in)
    throw refusal ("cannot read " + path.string () + ": " + strerror (errno));
  std::ostringstream bytes;
  bytes << in.rdbuf ();
  return bytes.str ();
}

void
write_file (const fs::path &path, std::string_view bytes)
{
  std::ofstream out (path, std::ios::binary);
  out << bytes;
  out.close ();
  if (!out)
    throw refusal ("cannot write " + path.string () + ": " + strerror (errno));
}

int
run (const command &given)
{
  stop_if_signalled ();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init (&actions);
  for (const auto &[stream, file] :
       { std::pair (STDOUT_FILENO, &given.output),
         std::pair (STDERR_FILENO, &given.errors) })
    if (!file->empty ())
      posix_spawn_file_actions_addopen (&actions, stream, file->c_str (),
                                        O_WRONLY | O_CREAT | O_TRUNC, 0600);
  const words environment = environment_with (given.environment);
  pid_t child;
  const int fault = posix_spawnp (
      &child, given.arguments[0].c_str (), &actions, nullptr,
      pointers_to (given.arguments).data (), pointers_to (environment).data ());
  posix_spawn_file_actions_destroy (&actions);
  if (fault)
    throw refusal ("cannot run " + given.arguments[0] + ": "
                   + strerror (fault));
  latest_child = child;
  int status = 0;
  while (waitpid (child, &status, 0) < 0 && errno == EINTR)
    ;
  latest_child = 0;
  stop_if_signalled ();
  return WIFEXITED (status) ? WEXITSTATUS (status) : 128 + WTERMSIG (status);
}

void
defer_signals ()
{
  for (int number : { SIGINT, SIGTERM, SIGHUP, SIGPIPE })
    if (signal (number, defer) == SIG_IGN)
      signal (number, SIG_IGN);
}

void
raise_deferred_signal ()
{
  if (!deferred_signal)
    return;
  signal (deferred_signal, SIG_DFL);
  raise (deferred_signal);
}

void
in_parallel (size_t count, const std::function<void (size_t)> &work)
{
  /* More would take much memory, under a make that is parallel itself.  */
  constexpr unsigned most_threads = 8;
  std::atomic<size_t> next = 0;
  std::vector<std::future<void>> threads (
      std::clamp (std::thread::hardware_concurrency (), 1u, most_threads));
  for (std::future<void> &thread : threads)
    thread = std::async (std::launch::async, [&] {
      for (size_t index; (index = next++) < count;)
        work (index);
    });
  for (std::future<void> &thread : threads)
    thread.get ();
}

temporary_folder::temporary_folder ()
{
  std::error_code fault;
  const fs::path chosen = fs::temp_directory_path (fault);
  std::string name = fs::absolute (fault ? "/tmp" : chosen) / "peepx-XXXXXX";
  if (!mkdtemp (name.data ()))
    throw refusal ("cannot make " + name + ": " + strerror (errno));
  path = name;
}

temporary_folder::~temporary_folder ()
{
  std::error_code ignored;
  fs::remove_all (path, ignored);
}

} // namespace peepx::link
