/* usage: leptonica FILTER SIDE
   Filters a generated grey image.  Prints a weighted sum of each hundredth row
   of the result.  */

#include "allheaders.h"
#include "workload.h"

#include <string.h>

static PIX *
filtered (const char *filter, PIX *image)
{
  L_KERNEL *across, *down;
  if (strcmp (filter, "gaussian") == 0)
    return pixConvolve (image, makeGaussianKernel (3, 3, 1.5, 1), 8, 1);
  if (strcmp (filter, "separable") == 0)
    {
      makeGaussianKernelSep (7, 7, 3, 1, &across, &down);
      FPIX *reals = pixConvertToFPix (image, 1);
      return fpixConvertToPix (fpixConvolveSep (reals, across, down, 1), 8,
                               L_CLIP_TO_ZERO, 0);
    }
  if (strcmp (filter, "box") == 0)
    return pixBlockconvGray (image, NULL, 5, 5);
  if (strcmp (filter, "closing") == 0)
    return pixCloseGray (image, 9, 9);
  return NULL;
}

int
main (int argc, char **argv)
{
  const int side = atoi (argv[2]);
  PIX *image = pixCreate (side, side, 8);
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++)
      pixSetPixel (image, x, y, (x / 8 + y / 4) % 192 + 64 * next_random ());

  start_work ();
  PIX *result = filtered (argv[1], image);
  end_work ();

  for (int y = 0; result && y < side; y += 100)
    {
      long sum = 0;
      l_uint32 pixel;
      for (int x = 0; x < side && pixGetPixel (result, x, y, &pixel) == 0; x++)
        sum += pixel * (1 + x % 7);
      printf ("%ld\n", sum);
    }
  return !result;
}
