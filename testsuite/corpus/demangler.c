/* Demangles each line of a file.  */
#include "digest.h"
#include "demangle.h"

int
main (int argc, char **argv)
{
  int demangled = 0;
  for (int i = 1; i < argc; i++)
    {
      size_t size;
      char *text = (char *) read_whole (argv[i], &size);
      for (char *line = strtok (text, "\n"); line; line = strtok (NULL, "\n"))
        {
          char *name = rust_demangle (line, 0);
          name = name ? name : cplus_demangle_v3 (line, DMGL_PARAMS | DMGL_ANSI);
          name = name ? name : dlang_demangle (line, 0);
          if (name)
            demangled += puts (name) >= 0;
        }
    }
  return demangled < 100;
}

void *xmalloc (size_t size) { return malloc (size); }
void *xrealloc (void *old, size_t size) { return realloc (old, size); }
