// N=2000 TYPE=double ELEMENTS=4000000
void kernel(int n, double *u, double *v, double *unused) {
  for (int step = 0; step < n / 60; step++) {
    for (int y = 1; y < n - 1; y++)
      for (int x = 1; x < n - 1; x++)
        v[y * n + x] = 0.25 * (u[y * n + x - 1] + u[y * n + x + 1] + u[(y + 1) * n + x] + u[(y - 1) * n + x]);
    double *old = u;
    u = v;
    v = old;
  }
}
