// N=600 TYPE=double ELEMENTS=360000
void kernel(int n, double a[n][n], double b[n][n], double c[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double below = 0;
      for (int k = 0; k < i; k++) {
        c[k][j] += b[i][j] * a[i][k];
        below += b[k][j] * a[i][k];
      }
      c[i][j] = 0.5 * c[i][j] + b[i][j] * a[i][i] + below;
    }
}
