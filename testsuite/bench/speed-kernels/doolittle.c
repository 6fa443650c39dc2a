// N=900 TYPE=double ELEMENTS=810000
void kernel(int n, double a[n][n], double *unused1, double *unused2) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      double rest = a[i][j];
      for (int k = 0; k < j; k++)
        rest -= a[i][k] * a[k][j];
      a[i][j] = rest / (2 + a[j][j]);
    }
    for (int j = i; j < n; j++) {
      double rest = a[i][j];
      for (int k = 0; k < i; k++)
        rest -= a[i][k] * a[k][j];
      a[i][j] = rest;
    }
  }
}
