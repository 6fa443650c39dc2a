// N=1024 TYPE=double ELEMENTS=1048576 BLAS=NN RESIZE=no
enum { SIZE = 1024 };
void kernel(int n, double a[SIZE][SIZE], double b[SIZE][SIZE], double c[SIZE][SIZE]) {
  for (int i = 0; i < SIZE; i++)
    for (int k = 0; k < SIZE; k++)
      for (int j = 0; j < SIZE; j++)
        c[i][j] += a[i][k] * b[k][j];
}
