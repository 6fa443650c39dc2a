// N=160 TYPE=double ELEMENTS=4096000
#define STEP(to, from) \
  for (int z = 1; z < n - 1; z++) \
    for (int y = 1; y < n - 1; y++) \
      for (int x = 1; x < n - 1; x++) \
        to[z][y][x] = 0.25 * from[z][y][x] + 0.125 * (from[z - 1][y][x] + from[z + 1][y][x] \
          + from[z][y - 1][x] + from[z][y + 1][x] + from[z][y][x - 1] + from[z][y][x + 1]);
void kernel(int n, double u[n][n][n], double v[n][n][n], double *unused) {
  for (int step = 0; step < n / 10; step++) {
    STEP(v, u)
    STEP(u, v)
  }
}
