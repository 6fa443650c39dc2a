/* A copy of a whole std::complex, or of a record like it, keeps every bit.  */
/* { dg-options "-O3" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#include <complex>
#include "twice.h"

using number = std::complex<double>;
struct pixel { short red, green, blue; };
struct padded { char tag; int value; };

#define NEST for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)

TWICE (transpose, (int n, number *b, number *a), NEST b[j * n + i] = a[i * n + j];)
TWICE (mirror, (int n, number *b, number *),
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      std::swap (b[j * n + i], b[i * n + j]);)
TWICE (move, (int n, pixel *b, pixel *a),
  NEST b[j * n + i] = a[j * n + i], a[j * n + i] = {};)
TWICE (tagged, (int n, padded *b, padded *a), NEST b[j * n + i] = a[j * n + i];)

/* All the cells start as bits, with many signaling NaNs among them.  */
template <typename Cell>
static void
compare (void (*f) (int, Cell *, Cell *), void (*plain) (int, Cell *, Cell *))
{
  static Cell got[3400], want[3400];
  for (int n = 0; n <= 40; n += 10)
    for (int gap : { 0, 3, 1700 })
      {
        for (size_t i = 0; i < sizeof got; i++)
          ((char *) got)[i] = i % 8 == 7 ? 0x7f : next () | (i % 8 == 6) * 0xf0;
        memcpy ((void *) want, got, sizeof got);
        f (n, got, got + gap), plain (n, want, want + gap);
        if (memcmp (got, want, sizeof got))
          abort ();
      }
}

int
main ()
{
  compare (transpose, transpose_ref), compare (mirror, mirror_ref);
  compare (move, move_ref);
}

/* { dg-final { scan-remark-times "nest rescheduled" 3 on i386 aarch64 } } */
/* { dg-final { scan-remark {cc:15:\d+: .*nest rescheduled} } } */
/* { dg-final { scan-remark-times "not to a whole number" 1 } } */
/* { dg-final { same-code-with-debug } } */
