// N=600 TYPE=int ELEMENTS=360000
void kernel(int n, int path[n][n], int *unused1, int *unused2) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        path[i][j] = path[i][j] < path[i][k] + path[k][j] ? path[i][j] : path[i][k] + path[k][j];
}
