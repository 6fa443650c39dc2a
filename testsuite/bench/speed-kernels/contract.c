// N=28 TYPE=double ELEMENTS=614656
void kernel(int n, double a[n][n][n][n], double b[n][n][n][n], double c[n][n][n][n]) {
  for (int p = 0; p < n; p++)
    for (int q = 0; q < n; q++)
      for (int r = 0; r < n; r++)
        for (int s = 0; s < n; s++)
          for (int k = 0; k < n; k++)
            for (int l = 0; l < n; l++)
              c[p][q][r][s] += a[p][k][q][l] * b[l][r][k][s];
}
