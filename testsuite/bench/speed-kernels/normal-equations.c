// N=2000 TYPE=double ELEMENTS=4000000 CALLS=10
void kernel(int n, double a[n][n], double x[n], double out[2][n]) {
  for (int i = 0; i < n; i++) {
    out[0][i] = 0;
    for (int j = 0; j < n; j++)
      out[0][i] += a[i][j] * x[j];
    for (int j = 0; j < n; j++)
      out[1][j] += a[i][j] * out[0][i];
  }
}
