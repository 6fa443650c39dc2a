// N=600 TYPE=double ELEMENTS=360000
void kernel(int n, double a[n][n], double r[n][n], double q[n][n]) {
  for (int k = 0; k < n; k++) {
    double norm = 1;
    for (int i = 0; i < n; i++)
      norm += a[i][k] * a[i][k];
    r[k][k] = norm;
    for (int i = 0; i < n; i++)
      q[i][k] = a[i][k] / r[k][k];
    for (int j = k + 1; j < n; j++) {
      r[k][j] = 0;
      for (int i = 0; i < n; i++)
        r[k][j] += q[i][k] * a[i][j];
      for (int i = 0; i < n; i++)
        a[i][j] -= q[i][k] * r[k][j];
    }
  }
}
