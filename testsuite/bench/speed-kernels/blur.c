// N=2000 TYPE=float ELEMENTS=4000000 CALLS=4
void kernel(int n, const float *image, const float *weights, float *out) {
  for (int y = 2; y < n - 2; y++)
    for (int x = 2; x < n - 2; x++) {
      float sum = 0;
      for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
          sum += image[(y + dy) * n + x + dx] * weights[(dy + 2) * 5 + dx + 2];
      out[y * n + x] = sum;
    }
}
