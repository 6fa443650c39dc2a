/* peepx-redirect.so, which the step preloads into the user's linker.

   Scripts match files by their names, and maps and messages show them.  So the
   linker must see the user's own command and names, and yet read our objects,
   archives and script.  When it opens a file to read, and the folder that
   PEEPX_SUBSTITUTES names has one called DEVICE-INODE, it gets that instead. */

/* Otherwise the C library's headers define these functions inline.  */
#undef _FORTIFY_SOURCE

#include <climits>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace
{

/* PATH, or BUFFER with the name of its substitute.  */
const char *
substitute (const char *path, char (&buffer)[PATH_MAX])
{
  const char *folder = getenv ("PEEPX_SUBSTITUTES");
  struct stat file;
  if (!folder || stat (path, &file) != 0)
    return path;
  snprintf (buffer, sizeof buffer, "%s/%ju-%ju", folder,
            uintmax_t (file.st_dev), uintmax_t (file.st_ino));
  if (access (buffer, F_OK) != 0)
    return path;
  /* This tells the step that the linker can be redirected.  */
  char witness[PATH_MAX];
  snprintf (witness, sizeof witness, "%s/unused", folder);
  unlink (witness);
  return buffer;
}

FILE *
open_stream (const char *function, const char *path, const char *mode)
{
  char buffer[PATH_MAX];
  const bool reads = mode[0] == 'r' && !strchr (mode, '+');
  return reinterpret_cast<decltype (&fopen)> (dlsym (RTLD_NEXT, function)) (
      reads ? substitute (path, buffer) : path, mode);
}

int
open_file (const char *function, const char *path, int flags, va_list rest)
{
  char buffer[PATH_MAX];
  const bool reads = (flags & O_ACCMODE) == O_RDONLY;
  const bool creates = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
  return reinterpret_cast<decltype (&open)> (dlsym (RTLD_NEXT, function)) (
      reads ? substitute (path, buffer) : path, flags,
      creates ? va_arg (rest, mode_t) : 0);
}

} // namespace

FILE *
fopen (const char *path, const char *mode)
{
  return open_stream ("fopen", path, mode);
}

FILE *
fopen64 (const char *path, const char *mode)
{
  return open_stream ("fopen64", path, mode);
}

int
open (const char *path, int flags, ...)
{
  va_list rest;
  va_start (rest, flags);
  const int descriptor = open_file ("open", path, flags, rest);
  va_end (rest);
  return descriptor;
}

int
open64 (const char *path, int flags, ...)
{
  va_list rest;
  va_start (rest, flags);
  const int descriptor = open_file ("open64", path, flags, rest);
  va_end (rest);
  return descriptor;
}
