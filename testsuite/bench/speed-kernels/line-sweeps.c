// N=1000 TYPE=double ELEMENTS=1000000
void kernel(int n, double u[n][n], double p[n][n], double *unused) {
  for (int step = 0; step < n / 100; step++) {
    for (int x = 0; x < n; x++)
      for (int y = 1; y < n; y++)
        u[y][x] = (u[y][x] + p[y][x]) / (2 + u[y - 1][x]);
    for (int y = 0; y < n; y++)
      for (int x = n - 2; x >= 0; x--)
        u[y][x] = (u[y][x] + p[y][x]) / (2 + u[y][x + 1]);
  }
}
