#include "support/compiler-copy.h"

#include <sys/resource.h>

namespace peepx
{
namespace
{

const pid_t real_compiler = getpid ();

} // namespace

bool
is_compiler_copy ()
{
  return getpid () != real_compiler;
}

std::optional<std::string>
output_of_child (pid_t child, int pipe)
{
  std::string text;
  char block[BUFSIZ];
  for (ssize_t count; (count = read (pipe, block, sizeof block)) > 0;)
    text.append (block, count);
  close (pipe);
  int status;
  if (child < 0 || waitpid (child, &status, 0) != child || status != 0)
    return std::nullopt;
  return text;
}

bool
discard_output (int descriptor)
{
  return dup2 (open ("/dev/null", O_WRONLY), descriptor) >= 0;
}

pid_t
fork_compiler (std::optional<int> assembly)
{
  fflush (nullptr);
  if (const pid_t copy = fork (); copy != 0)
    return copy;
  /* Dumps and reports are open already, in streams that GCC does not expose, so
     a limit of no bytes silences them.  */
  const rlimit no_bytes = { 0, 0 };
  signal (SIGXFSZ, SIG_IGN);
  asm_out_file = fdopen (assembly.value_or (STDOUT_FILENO), "w");
  if (!discard_output (STDOUT_FILENO) || !discard_output (STDERR_FILENO)
      || !asm_out_file || setrlimit (RLIMIT_FSIZE, &no_bytes) != 0)
    _exit (EXIT_FAILURE);
  /* GCC would stop when it could not write this file of -fcompare-debug's.  */
  flag_dump_final_insns = nullptr;
  /* Both processes share their position in the source file, and to quote a line
     of it would move that.  */
  flag_verbose_asm = 0;
  return 0;
}

} // namespace peepx
