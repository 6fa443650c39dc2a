// N=900 TYPE=float ELEMENTS=810000 BLAS=NN
#include <string.h>
void kernel(int n, const float *a, const float *b, float *c) {
  for (int i = 0; i < n; i++) {
    memset(c + i * n, 0, n * sizeof *c);
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
  }
}
