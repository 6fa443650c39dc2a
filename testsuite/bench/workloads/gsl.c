/* usage: gsl METHOD N
   Works on a generated matrix.  Prints a weighted sum of each tenth row of the
   result.  */

#include "workload.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <string.h>

/* Leaves the result in A.  Returns 0 for success.  */
static int
work (const char *method, gsl_matrix *a)
{
  const size_t n = a->size1;
  int sign;
  if (strcmp (method, "lu") == 0)
    return gsl_linalg_LU_decomp (a, gsl_permutation_alloc (n), &sign);
  if (strcmp (method, "cholesky") == 0)
    return gsl_linalg_cholesky_decomp1 (a);
  if (strcmp (method, "qr") == 0)
    return gsl_linalg_QR_decomp (a, gsl_vector_alloc (n));
  if (strcmp (method, "product") != 0)
    return 1;
  gsl_matrix *b = gsl_matrix_alloc (n, n);
  gsl_matrix_memcpy (b, a);
  return gsl_blas_dgemm (CblasNoTrans, CblasNoTrans, 1, b, b, 0, a);
}

int
main (int argc, char **argv)
{
  const int n = atoi (argv[2]);
  gsl_matrix *a = gsl_matrix_alloc (n, n);
  for (int i = 0; i < n; i++)
    {
      for (int j = 0; j <= i; j++)
        a->data[i * n + j] = a->data[j * n + i] = next_random () - 0.5;
      if (strcmp (argv[1], "cholesky") == 0)
        a->data[i * n + i] = n;
    }

  start_work ();
  const int status = work (argv[1], a);
  end_work ();

  for (int i = 0; i < n; i += 10)
    {
      double sum = 0;
      for (int j = 0; j < n; j++)
        sum += fabs (a->data[i * n + j]) * (1 + j % 7);
      printf ("%.17g\n", sum);
    }
  return status;
}
