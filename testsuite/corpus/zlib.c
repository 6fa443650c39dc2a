/* Compresses a file at each level and strategy, and expands it again.  */
#include "digest.h"
#include "zlib.h"

int
main (int argc, char **argv)
{
  size_t size;
  unsigned char *text = read_whole (argv[1], &size);
  unsigned char *packed = malloc (2 * size + 99), *back = malloc (size);
  for (int level = 0; level <= 9; level++)
    {
      z_stream in = { text, size, 0, packed, 2 * size + 99 };
      deflateInit2 (&in, level, Z_DEFLATED, level & 1 ? 31 : 15, 8, level % 5);
      if (deflate (&in, Z_FINISH) != Z_STREAM_END)
        return 1;
      z_stream out = { packed, in.total_out, 0, back, size };
      inflateInit2 (&out, 47);
      if (inflate (&out, Z_FINISH) != Z_STREAM_END || memcmp (text, back, size))
        return 1;
      printf ("%lu %08x\n", in.total_out, digest (packed, in.total_out));
      deflateEnd (&in);
      inflateEnd (&out);
    }
  return 0;
}
