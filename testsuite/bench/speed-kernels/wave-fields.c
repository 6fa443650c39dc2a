// N=1500 TYPE=double ELEMENTS=2250000
void kernel(int n, double ex[n][n], double ey[n][n], double hz[n][n]) {
  for (int step = 0; step < n / 50; step++) {
    for (int x = 0; x < n; x++)
      ey[0][x] = step * 1e-4;
    for (int y = 1; y < n; y++)
      for (int x = 0; x < n; x++)
        ey[y][x] -= 0.5 * (hz[y][x] - hz[y - 1][x]);
    for (int y = 0; y < n; y++)
      for (int x = 1; x < n; x++)
        ex[y][x] -= 0.5 * (hz[y][x] - hz[y][x - 1]);
    for (int y = 0; y < n - 1; y++)
      for (int x = 0; x < n - 1; x++)
        hz[y][x] -= 0.7 * (ex[y][x + 1] - ex[y][x] + ey[y + 1][x] - ey[y][x]);
  }
}
