// N=128 TYPE=double ELEMENTS=2097152
void kernel(int n, double a[n][n][n], double factor[n][n], double row[n]) {
  for (int r = 0; r < n; r++)
    for (int q = 0; q < n; q++) {
      for (int p = 0; p < n; p++) {
        row[p] = 0;
        for (int s = 0; s < n; s++)
          row[p] += a[r][q][s] * factor[s][p];
      }
      for (int p = 0; p < n; p++)
        a[r][q][p] = row[p];
    }
}
