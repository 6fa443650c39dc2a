/* A register tile stores a guarded minimum only where it has changed.  */
/* { dg-options "-O3" } */
/* { dg-require-hosted "" } */

#include <sys/mman.h>

enum { N = 70 };

__attribute__ ((noipa)) void
shorten (int n, int a[n][n], int best[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        if (a[i][k] + a[k][j] < best[i][j])
          best[i][j] = a[i][k] + a[k][j];
}

int
main (void)
{
  static int a[N][N], best[N][N];
  void *zeros = mmap (0, sizeof best, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (zeros == MAP_FAILED)
    return 1;
  shorten (N, a, zeros);
  a[3][5] = -1;
  shorten (N, a, best);
  return best[3][N - 1] != -1 || best[0][5] != -1 || best[4][4] != 0;
}

/* { dg-final { scan-remark "register tiles" } } */
