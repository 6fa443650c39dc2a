/* A product of the same size by OpenBLAS, as a kernel for the driver.  */

#include <cblas.h>
#include <stdlib.h>

void
kernel (int n, TYPE *a, TYPE *b, TYPE *c)
{
  _Generic (*a, float: cblas_sgemm, double: cblas_dgemm) (
    CblasRowMajor, CblasNoTrans, B_IS_TRANSPOSED ? CblasTrans : CblasNoTrans, n,
    n, n, 1, a, n, b, n, 1, c, n);
}

/* OpenBLAS maps its buffers in its first call, which is not to be timed.  */
__attribute__ ((constructor)) static void
warm_up (void)
{
  size_t cells = (size_t) SIDE * SIDE;
  TYPE *zeros = calloc (2 * cells, sizeof *zeros);
  if (!zeros)
    abort ();
  kernel (SIDE, zeros, zeros, zeros + cells);
  free (zeros);
}
