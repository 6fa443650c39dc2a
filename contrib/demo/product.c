/* Times a plainly written matrix product.  Prints seconds and a checksum.  */
#include <stdio.h>
#include <time.h>

enum { size = 900 };
static double a[size][size], b[size][size], c[size][size];

__attribute__ ((noipa)) void
product (int n, double a[n][n], double b[n][n], double c[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        c[i][j] = 0;
        for (int k = 0; k < n; k++)
          c[i][j] += a[i][k] * b[k][j];
      }
}

int
main (void)
{
  for (int i = 0; i < size; i++)
    for (int j = 0; j < size; j++)
      {
        a[i][j] = 1.0 / (1 + i + j);
        b[i][j] = (i * j % 17) / 3.0;
        c[i][j] = -1;
      }
  clock_t start = clock ();
  product (size, a, b, c);
  double seconds = (double) (clock () - start) / CLOCKS_PER_SEC, sum = 0;
  for (int i = 0; i < size; i++)
    for (int j = 0; j < size; j++)
      sum += c[i][j] * (1 + (i + j) % 7);
  printf ("%f %a\n", seconds, sum);
}
