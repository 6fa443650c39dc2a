// N=3 TYPE=double ELEMENTS=30000 CALLS=1000 RESIZE=no
void kernel(int n, double a[][n], double b[n][n], double c[][n]) {
  for (int i = 0; i < 3000 * n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}
