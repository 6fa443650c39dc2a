// N=800 TYPE=double ELEMENTS=640000
void kernel(int n, double a[n][n], double b[n][n], double *unused) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      for (int k = i + 1; k < n; k++)
        b[i][j] += a[k][i] * b[k][j];
      b[i][j] *= 1.5;
    }
}
