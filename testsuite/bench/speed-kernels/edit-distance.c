// N=3000 TYPE=int ELEMENTS=9000000 CALLS=3
void kernel(int n, const int *a, const int *b, int cost[n][n]) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) {
      int change = cost[i - 1][j - 1] + (a[i] != b[j]);
      int gap = 1 + (cost[i - 1][j] < cost[i][j - 1] ? cost[i - 1][j] : cost[i][j - 1]);
      cost[i][j] = change < gap ? change : gap;
    }
}
