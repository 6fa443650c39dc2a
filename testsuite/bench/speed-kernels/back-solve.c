// N=2000 TYPE=double ELEMENTS=4000000 CALLS=10
void kernel(int n, double upper[n][n], double rhs[n], double x[n]) {
  for (int i = n - 1; i >= 0; i--) {
    x[i] = rhs[i];
    for (int j = n - 1; j > i; j--)
      x[i] -= upper[i][j] * x[j];
    x[i] /= 1 + upper[i][i];
  }
}
