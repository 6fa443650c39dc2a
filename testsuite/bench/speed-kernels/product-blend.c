// N=900 TYPE=float ELEMENTS=810000 BLAS=NT
void kernel(int n, const float *a, const float *b, float *c) {
  for (unsigned long i = 0; i < n; i++)
    for (unsigned long j = 0; j < n; j++) {
      float dot = 0;
      for (unsigned long k = 0; k < n; k++)
        dot += a[i * n + k] * b[j * n + k];
      c[i * n + j] = 0.5f * c[i * n + j] + 2 * dot;
    }
}
