// N=1200 TYPE=double ELEMENTS=1440000
#include <math.h>
void kernel(int n, double a[n][n], double *unused1, double *unused2) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++)
        a[i][j] -= a[i][k] * a[j][k];
      a[i][j] /= a[j][j];
    }
    for (int k = 0; k < i; k++)
      a[i][i] -= a[i][k] * a[i][k];
    a[i][i] = sqrt(2 + a[i][i]);
  }
}
