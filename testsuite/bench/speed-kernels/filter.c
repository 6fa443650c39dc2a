// N=1000 TYPE=float ELEMENTS=1000000
void kernel(int n, float image[n][n], const float *weights, float out[n][n]) {
  int size = n / 90;
  for (int y = 0; y <= n - size; y++)
    for (int x = 0; x <= n - size; x++) {
      float sum = 0;
      for (int dy = 0; dy < size; dy++)
        for (int dx = 0; dx < size; dx++)
          sum += image[y + dy][x + dx] * weights[dy * size + dx];
      out[y][x] = sum;
    }
}
