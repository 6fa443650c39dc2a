/* Shared by the drivers, which print digests of what they compute.  */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline unsigned
digest (const void *data, size_t size)
{
  unsigned hash = 2166136261u;
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const unsigned char *) data)[i]) * 16777619u;
  return hash;
}

static inline unsigned char *
read_whole (const char *path, size_t *size)
{
  FILE *file = fopen (path, "rb");
  if (!file || fseek (file, 0, SEEK_END))
    exit (2);
  *size = ftell (file);
  rewind (file);
  unsigned char *bytes = calloc (*size + 1, 1);
  if (fread (bytes, 1, *size, file) != *size)
    exit (2);
  fclose (file);
  return bytes;
}
