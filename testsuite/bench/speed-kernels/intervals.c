// N=900 TYPE=int ELEMENTS=810000
void kernel(int n, int best[n][n], int *unused1, int *unused2) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = i + 1; j < n; j++)
      for (int k = i + 1; k < j; k++) {
        int split = best[i][k] + best[k + 1][j];
        best[i][j] = split > best[i][j] ? split : best[i][j];
      }
}
