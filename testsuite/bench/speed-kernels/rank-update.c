// N=800 TYPE=double ELEMENTS=640000
void kernel(int n, double a[n][n], double b[n][n], double c[n][n]) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j <= i; j++)
        c[i][j] += a[j][k] * b[i][k] + b[j][k] * a[i][k];
}
