// N=400000 TYPE=double ELEMENTS=400000
void kernel(int n, double *u, double *v, double *unused) {
  for (int step = 0; step < n / 1000; step++) {
    for (int x = 1; x < n - 1; x++)
      v[x] = 0.33 * (u[x - 1] + u[x] + u[x + 1]);
    for (int x = 1; x < n - 1; x++)
      u[x] = 0.33 * (v[x - 1] + v[x] + v[x + 1]);
  }
}
