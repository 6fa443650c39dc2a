// N=900 TYPE=double ELEMENTS=810000 BLAS=NN
void kernel(int n, double a[n][n], double b[n][n], double c[n][n]) {
  double alpha = b[0][0], beta = b[0][1];
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      c[i][j] *= beta;
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i][j] += alpha * a[i][k] * b[k][j];
  }
}
