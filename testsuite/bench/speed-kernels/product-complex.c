// N=500 TYPE=double ELEMENTS=500000
struct number { double re, im; };
void kernel(int n, struct number a[n][n], struct number b[n][n], struct number c[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        struct number x = a[i][k], y = b[k][j];
        c[i][j].re += x.re * y.re - x.im * y.im;
        c[i][j].im += x.re * y.im + x.im * y.re;
      }
}
