/* A product of the same size by OpenBLAS, as a kernel for the driver.  */

#include <cblas.h>

void
kernel (int n, TYPE *a, TYPE *b, TYPE *c)
{
  _Generic (*a, float: cblas_sgemm, double: cblas_dgemm) (
    CblasRowMajor, CblasNoTrans, B_IS_TRANSPOSED ? CblasTrans : CblasNoTrans, n,
    n, n, 1, a, n, b, n, 1, c, n);
}
