/* Nests whose original loops GCC vectorizes, unrolls or versions, each behind a
   check of several tests.  The program calls them with small sizes.  */

#define NEST __attribute__ ((noipa)) void

NEST
product (int n, int m, int p, const float *a, const float *b, float *c)
{
  for (int i = 0; i < n; i++)
    for (int k = 0; k < p; k++)
      for (int j = 0; j < m; j++)
        c[i * m + j] += a[i * p + k] * b[k * m + j];
}

/* With one test alone, GCC would know that N is small in these loops.  */
NEST
separate (long n, int (*restrict a)[512], int *restrict sums)
{
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++)
      sums[j] += a[i][j];
}

/* Nests that share a function compete for its profile.  */
NEST
cases (int kind, int m, int n, int step, const double *a, const double *x, double *y)
{
  if (m == 0 || n == 0)
    return;
  if (kind == 0 && step == 1)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++)
        y[i] += x[j] * a[j * m + i];
  else if (kind == 1)
    for (int l = 0; l < step; l++)
      for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++)
          y[l * m + i] += x[l * n + j] * a[j * m + i];
}

struct table { double *cells; };

/* If WORK escaped into the call, the last loop would need a test for overlap.  */
NEST
private_work (int n, struct table *in, struct table *out)
{
  double work[512] = { 0 };
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      work[j] += in->cells[i * n + j];
  __asm__ volatile ("");
  for (int j = 0; j < n; j++)
    out->cells[j] += work[j];
}

static float a[4096], b[4096], c[4096];
static int grid[512][512], sums[512];
static double x[4096], y[512];

int
main (void)
{
  for (int round = 0; round < 1000; round++)
    {
      product (3, 40, 3, a, b, c);
      cases (round % 2, 20, 3, 1, x, x, y);
      separate (40, grid, sums);
      private_work (40, &(struct table){ x }, &(struct table){ y });
    }
}
